"""What a caller can do, with no knowledge of HTTP or RQ."""
