"""The ledger's files in the archive. Entries go there first, so a store that falls behind can catch up.

A file holds a run of entries within one tile, and is named by the first. Only one writer can create it, so
two cannot put different entries in one place. A tile's first file grows to hold the whole tile.
"""

import gzip
import hashlib
import os
import zlib
from typing import NamedTuple

from ninelives.events.archive import Archive
from ninelives.service.ledger.formats.merkle import HASH_BYTES
from ninelives.service.ledger.formats.tiles import WIDTH, bundled, unbundled

NO_TRACE = "the archive lacks its latest entries, so later ones may have been published and lost"
_OTHER_HISTORY = "the archive holds other entries under its name"


class CannotGoOn(Exception):
    """To sign more might be to sign a fork. The message says why."""


class Run(NamedTuple):
    # Of the tree that these entries carry on from.
    root: bytes
    leaves: list[bytes]


class WriteAhead:
    def __init__(self, archive: Archive, origin: str) -> None:
        self._archive = archive
        self._folder = folder_for(origin)

    def settle(self, size: int, tail: list[bytes], offer: Run) -> list[bytes]:
        """The entries that follow `size`: those offered, unless the archive has others there.

        `tail` is the tile that holds the last entry, up to that one. An empty offer only asks.
        """
        created = bool(offer.leaves) and self._archive.create_file(self._name(size), _packed(offer))
        try:
            # Asked second: the name may have been free only because its tile has been put together.
            if size and (later := self._beyond(size - len(tail), tail)):
                self._withdraw(size, created)
                return later
        except CannotGoOn:
            self._withdraw(size, created)
            raise
        if created:
            return offer.leaves
        found = self.read(size)
        if found and found.root != offer.root:
            raise CannotGoOn(_OTHER_HISTORY)
        return found.leaves if found else []

    def keep(self, start: int, run: Run) -> None:
        """Makes a tile's first file hold at least these entries, and reads it back."""
        name = self._name(start)
        if not self._archive.create_file(name, _packed(run)) and self._beyond(start, run.leaves) is None:
            self._archive.put_file(name, _packed(run))
        if self._beyond(start, run.leaves) is None:
            raise CannotGoOn("the archive gave back something other than what was written")

    def cut(self, size: int, tail: Run) -> None:
        """Sets aside every entry after `size`. `tail` is the last entry's tile, up to that entry."""
        start = size - len(tail.leaves)
        later, runs = self._beyond(start, tail.leaves) or [], {}
        # The tile's first file may have grown past `size` while the runs that it took in are still there.
        for at in {size, size + len(later)}:
            while run := self.read(at):
                runs[at], at = run, at + len(run.leaves)
        aside = f"{self._folder}/set-aside/{os.urandom(4).hex()}"
        # From the end, so that an attempt which is interrupted leaves no gap.
        for at in sorted(runs, reverse=True):
            self._archive.put_file(f"{aside}/{at}.entries", _packed(runs[at]))
            self._archive.delete_file(self._name(at))
            if self.read(at):
                raise CannotGoOn(f"{self._name(at)} cannot be deleted from the archive")
        if later:
            self._archive.put_file(f"{aside}/{start}.entries", _packed(Run(tail.root, tail.leaves + later)))
            self._archive.put_file(self._name(start), _packed(tail))

    def drop(self, start: int) -> None:
        """Deletes a run that its tile's first file now holds."""
        if start % WIDTH:
            self._archive.delete_file(self._name(start))

    def read(self, start: int) -> Run | None:
        if (packed := self._archive.get_file(self._name(start))) is None:
            return None
        try:
            content = gzip.decompress(packed)
            leaves = unbundled(content[HASH_BYTES:])
        except (OSError, EOFError, zlib.error, ValueError):
            leaves = []
        if not 0 < len(leaves) <= WIDTH - start % WIDTH:
            raise CannotGoOn(f"{self._name(start)} in the archive cannot be read")
        return Run(content[:HASH_BYTES], leaves)

    def _beyond(self, start: int, leaves: list[bytes]) -> list[bytes] | None:
        """What a tile's first file holds after `leaves`. None if it holds only some of them."""
        if (first := self.read(start)) is None:
            raise CannotGoOn(NO_TRACE)
        if first.leaves[: len(leaves)] != leaves[: len(first.leaves)]:
            raise CannotGoOn(_OTHER_HISTORY)
        return first.leaves[len(leaves) :] if len(first.leaves) >= len(leaves) else None

    def _withdraw(self, start: int, created: bool) -> None:
        if created:
            self._archive.delete_file(self._name(start))

    def _name(self, start: int) -> str:
        return f"{self._folder}/{start // WIDTH**2}/{start}.entries"


def folder_for(origin: str) -> str:
    return f"ledger/{hashlib.sha256(origin.encode()).hexdigest()[:16]}"


def _packed(run: Run) -> bytes:
    return gzip.compress(run.root + bundled(run.leaves), compresslevel=1, mtime=0)
