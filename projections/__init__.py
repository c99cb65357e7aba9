"""Folds over events: the game state, what each seat may see, and the stored read models."""
