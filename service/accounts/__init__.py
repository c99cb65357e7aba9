"""Players, their tokens, the keys of staff and apps, and rate limits."""
