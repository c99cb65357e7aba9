"""Checking and telling records. Nothing here needs Redis."""
