"""Reports, suspensions and locked names."""
