"""The games that count against a player's bound. Some may have ended: they are weeded out at the bound."""

from ninelives.events.store.bounded_sets import BoundedSets
from ninelives.events.store.client import Store


class OpenGames(BoundedSets):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "open-games")
