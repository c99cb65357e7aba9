"""The ledger in a backup: its entries, a tile to a line, and then the checkpoint that vouches for them."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ninelives.service.audit.merkle import Frontier, leaf_hash
from ninelives.service.audit.notes import Checkpoint
from ninelives.service.audit.tiles import WIDTH


class LedgerEntries(NamedTuple):
    leaves: list[bytes]


def ledger_items(checkpoint: Checkpoint, leaves: Iterable[bytes]) -> Iterator[LedgerEntries | Checkpoint]:
    """Raises ValueError before the checkpoint if they do not match, so that it is left out."""
    rest, check = iter(leaves), LedgerCheck()
    while some := list(islice(rest, WIDTH)):
        check.add(some)
        yield LedgerEntries(some)
    check.end(checkpoint)
    yield checkpoint


class LedgerCheck:
    """Raises ValueError. Entries with no checkpoint after them are of a ledger that was damaged."""

    def __init__(self) -> None:
        self._tree = Frontier()
        self.checkpoint: Checkpoint | None = None

    def add(self, leaves: list[bytes]) -> None:
        if self.checkpoint:
            raise ValueError("the ledger goes on after its checkpoint")
        for leaf in leaves:
            self._tree.add(leaf_hash(leaf))

    def end(self, checkpoint: Checkpoint) -> None:
        if (self._tree.size, self._tree.root()) != (checkpoint.size, checkpoint.root):
            raise ValueError("the ledger's entries are not those of its checkpoint")
        self.checkpoint = checkpoint
