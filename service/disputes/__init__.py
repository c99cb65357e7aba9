"""Complaints, their evidence and their rulings."""
