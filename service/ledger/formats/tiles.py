"""The tiles and entry bundles of c2sp.org/tlog-tiles."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from ninelives.service.ledger.formats.merkle import HASH_BYTES, Subtree, node_hash, root_of, split

WIDTH = 256
_PATH = re.compile(r"tile/(entries|[0-9]{1,2})/((?:x[0-9]{3}/){0,5}[0-9]{3})(?:\.p/([0-9]{1,3}))?")


class Tile(NamedTuple):
    """A bundle of entries has no level."""

    level: int | None
    number: int
    width: int = WIDTH

    @property
    def path(self) -> str:
        *upper, last = (f"{int(group):03}" for group in f"{self.number:,}".split(","))
        partial = f".p/{self.width}" if self.width < WIDTH else ""
        level = "entries" if self.level is None else self.level
        return f"tile/{level}/{''.join(f'x{group}/' for group in upper)}{last}{partial}"

    def is_within(self, size: int) -> bool:
        return self.number * WIDTH + self.width <= size >> 8 * (self.level or 0)


def tile_at(path: str) -> Tile | None:
    if not (found := _PATH.fullmatch(path)):
        return None
    level = None if found[1] == "entries" else int(found[1])
    tile = Tile(level, int(re.sub("[x/]", "", found[2])), int(found[3] or WIDTH))
    # Each tile has one spelling.
    return tile if tile.width and tile.path == path else None


def bundles_of(size: int, start: int = 0) -> Iterable[Tile]:
    """Lists the bundles that hold the entries from `start` up to `size`."""
    return (
        Tile(None, at // WIDTH, min(size - at, WIDTH)) for at in range(start - start % WIDTH, size, WIDTH)
    )


def bundled(entries: Iterable[bytes]) -> bytes:
    return b"".join(len(entry).to_bytes(2) + entry for entry in entries)


def unbundled(bundle: bytes) -> list[bytes]:
    """Splits a bundle into its entries. Raises ValueError if it is cut short."""
    entries, at = [], 0
    while at < len(bundle):
        start, at = at + 2, at + 2 + int.from_bytes(bundle[at : at + 2])
        entries.append(bundle[start:at])
    if at != len(bundle):
        raise ValueError("a bundle of entries is cut short")
    return entries


def hashes_in(tile: bytes) -> list[bytes]:
    return [tile[at : at + HASH_BYTES] for at in range(0, len(tile), HASH_BYTES)]


def tiled_tree(read: Callable[[int, int], list[bytes]]) -> Subtree:
    """Makes a tree from tiles. `read` gives a tile's hashes from its level and number, and is asked once."""
    tile = cache(read)

    def subtree(start: int, end: int) -> bytes:
        if not (count := end - start):
            return root_of(())
        if count & (count - 1):
            return node_hash(subtree(start, split(start, end)), subtree(split(start, end), end))
        level = (count.bit_length() - 1) // 8
        number, first = divmod(start >> 8 * level, WIDTH)
        return root_of(tile(level, number)[first : first + (count >> 8 * level)])

    return subtree
