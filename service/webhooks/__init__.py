"""Telling apps of their games."""
