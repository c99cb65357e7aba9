"""The partition feeds: a stream for each partition, with an entry for each append to one of its games."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ninelives.events.store import keys
from ninelives.events.store.client import Store

START = "0-0"


class FeedEntry(NamedTuple):
    position: str
    game_id: str
    # The game's packed summary. None if only its annex has grown, in a way that no list shows.
    payload: bytes | None

    @property
    def at_ms(self) -> int:
        return order_of(self.position)[0]


class FeedCursor(NamedTuple):
    """How far someone has read one feed."""

    partition: int
    position: str


class FeedPage(NamedTuple):
    entries: list[FeedEntry]
    # The cursor's own entry is gone, so others after it may have been trimmed, or lost in a failover.
    after_gap: bool


def order_of(position: str) -> tuple[int, int]:
    at_ms, _, count = position.partition("-")
    return int(at_ms), int(count)


def has_reached(positions: Mapping[int, str], ends: Mapping[int, str]) -> bool:
    return all(order_of(positions.get(each, START)) >= order_of(end) for each, end in ends.items())


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store = store

    def after(self, cursors: Iterable[FeedCursor], most_each: int) -> dict[FeedCursor, FeedPage]:
        """Reads what follows each cursor. One that has no news, or whose server is away, is left out."""
        starts, pages = list(cursors), {}
        commands = [("XRANGE", keys.feed(each), at, "+", "COUNT", most_each + 1) for each, at in starts]
        for start, found in zip(starts, self._store.batch(commands, partial=True), strict=True):
            follows = bool(found) and found[0][0].decode() == start.position
            if new := found and found[follows:]:
                pages[start] = FeedPage([_entry_from(*each) for each in new], after_gap=not follows)
        return pages

    def ends(self, partitions: range) -> dict[int, str]:
        commands = [("XREVRANGE", keys.feed(partition), "+", "-", "COUNT", 1) for partition in partitions]
        lasts = zip(partitions, self._store.batch(commands), strict=True)
        return {partition: last[0][0].decode() if last else START for partition, last in lasts}

    def trim(self, positions: Mapping[int, str]) -> None:
        """Deletes the entries before these. The ones at them stay, so that a reader can tell a gap."""
        commands = [("XTRIM", keys.feed(each), "MINID", at) for each, at in positions.items()]
        self._store.batch(commands, partial=True)


def _entry_from(position: bytes, fields: list[bytes]) -> FeedEntry:
    """The fields are `game ID facts PAYLOAD`, or `annex ID`."""
    payload = None if fields[0] == b"annex" else fields[3] if len(fields) > 3 else b""
    return FeedEntry(position.decode(), fields[1].decode(errors="replace"), payload)
