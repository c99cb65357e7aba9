"""Whom each player will not play with. Nobody is told that they are blocked."""

from collections.abc import Sequence
from itertools import islice

from ninelives.events.store.bounded_sets import BoundedSets
from ninelives.events.store.client import Store
from ninelives.service.refusals import Code, Refusal

MAX_BLOCKS = 1_000


class Blocks(BoundedSets):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "blocks")

    def block(self, player_id: str, other_id: str, now_ms: int) -> None:
        if not self.hold(player_id, other_id, now_ms, MAX_BLOCKS):
            raise Refusal(Code.LIMIT_REACHED, f"A player may block {MAX_BLOCKS} others. Unblock one first.")
        self._store.replicate(self.key(player_id))

    def unblock(self, player_id: str, other_id: str) -> None:
        self._store.write("ZREM", self.key(player_id), other_id)

    def erase(self, player_id: str) -> None:
        self._store.write("DEL", self.key(player_id))

    def has_blocked(self, player_id: str, other_id: str) -> bool:
        return self._store.call("ZSCORE", self.key(player_id), other_id) is not None

    def between(self, some: Sequence[str], others: Sequence[str]) -> list[tuple[str, str]]:
        """Lists each block, either way, between `some` and `others`, as (blocker, blocked)."""
        ways = sorted(
            {way for one in some for other in others if one != other for way in ((one, other), (other, one))}
        )
        found = self._store.batch([("ZSCORE", self.key(blocker), blocked) for blocker, blocked in ways])
        return [way for way, at_ms in zip(ways, found, strict=True) if at_ms is not None]

    def among(self, player_ids: Sequence[str], most_each: int) -> set[frozenset[str]]:
        """Finds the pairs of which one has blocked the other. Each player's oldest blocks come first."""
        lists = self._store.batch([("ZRANGE", self.key(each), 0, -1) for each in player_ids])
        here = set(map(str.encode, player_ids))
        return {
            frozenset((player_id, other.decode()))
            for player_id, blocked in zip(player_ids, lists, strict=True)
            for other in islice(filter(here.__contains__, blocked), most_each)
        }
