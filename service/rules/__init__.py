"""The rules as pure functions: time and randomness are arguments."""
