"""Read models kept in Redis. They can be thrown away and rebuilt from the log."""
