"""The growing end of the ledger, and the writes that add entries to it."""

from collections.abc import Sequence

import orjson

from ninelives.service.ledger.formats.entries import entry_in
from ninelives.service.ledger.formats.merkle import Frontier, leaf_hash, root_of
from ninelives.service.ledger.formats.tiles import WIDTH, bundled
from ninelives.service.ledger.stored import PROGRESS, StoredLedger, Write, tile_key
from ninelives.service.ledger.write_ahead import Run


class LedgerHead:
    def __init__(self, stored: StoredLedger, origin: str, size: int) -> None:
        self._stored, self._origin = stored, origin
        self._tree = Frontier.of(stored.tree(origin), size)
        # The tile that holds the last entry.
        self.tail = stored.bundle(origin, (size - 1) // WIDTH)[: (size - 1) % WIDTH + 1] if size else []

    @property
    def size(self) -> int:
        return self._tree.size

    @property
    def room(self) -> int:
        """How many entries can be added at once."""
        return WIDTH - self.size % WIDTH

    def root(self) -> bytes:
        return self._tree.root()

    def last_tile(self) -> tuple[int, Run]:
        """Where the tile that holds the last entry starts, and what it has so far."""
        start = self.size - len(self.tail)
        return start, Run(self._stored.tree(self._origin)(0, start), self.tail)

    def add(self, leaves: Sequence[bytes]) -> list[Write]:
        """Adds entries, and gives the writes that store them. If those fail, this head must be dropped."""
        assert 0 < len(leaves) <= self.room
        writes = [_growing(None, self.size, bundled(leaves)), *self._progress(leaves)]
        self.tail = [*(self.tail if self.size % WIDTH else ()), *leaves]
        self._tree.add_entries(leaves)
        level, count = 0, self.size
        full = [leaf_hash(leaf) for leaf in self.tail] if self.room == WIDTH else []
        while full:
            level, count, node = level + 1, count // WIDTH, root_of(full)
            writes.append(_growing(level, count - 1, node))
            full = (
                [] if count % WIDTH else [*self._stored.hashes(self._origin, level, count // WIDTH - 1), node]
            )
        return writes

    def _progress(self, leaves: Sequence[bytes]) -> list[Write]:
        entries = [
            (place, entry) for place, leaf in enumerate(leaves, self.size) if (entry := entry_in(leaf))
        ]
        games = self._stored.progress({entry.game_id for _, entry in entries})
        for place, entry in entries:
            games[entry.game_id] = games[entry.game_id].after(entry, place)
        fields = [part for game_id, each in games.items() for part in (game_id, orjson.dumps(tuple(each)))]
        return [("HSET", PROGRESS, *fields)] if fields else []


def _growing(level: int | None, place: int, content: bytes) -> Write:
    # A tile starts afresh, since a ledger that was replaced may have left one behind.
    return "APPEND" if place % WIDTH else "SET", tile_key(level, place // WIDTH), content
