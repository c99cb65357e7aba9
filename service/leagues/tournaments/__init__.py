"""Tournaments: a signed chain for each, its pure rules, and the work that runs its rounds."""
