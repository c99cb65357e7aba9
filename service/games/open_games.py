"""The games that count against a player's bound. Some may have ended: they are weeded out at the bound."""

from collections.abc import Sequence

from ninelives.events.store.bounded_sets import BoundedSets
from ninelives.events.store.client import Store


class OpenGames(BoundedSets):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "open-games")

    def of_all(self, player_ids: Sequence[str]) -> list[str]:
        """The games of any of these players, in one round trip."""
        found = self._store.batch([("ZRANGE", self.key(each), 0, -1) for each in player_ids])
        return sorted({game_id.decode() for each in found for game_id in each})
