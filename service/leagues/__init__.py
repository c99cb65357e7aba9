"""Leagues: ratings and tournaments."""
