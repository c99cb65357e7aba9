"""Ratings: openskill, folded over the rated games in the order in which the ledger has their endings."""
