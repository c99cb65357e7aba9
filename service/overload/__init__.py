"""Staying fair when there is more to do than a web process can: who goes first, and who is turned away."""
