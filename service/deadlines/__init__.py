"""The whole life of a timeout: when it is due, its lease, its job, outages; and bots' turns."""
