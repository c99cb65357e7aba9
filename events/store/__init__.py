"""The Redis side of the log: connections, key names and the atomic scripts."""
