"""Ratings: openskill, folded over the rated games in the order of their endings."""
