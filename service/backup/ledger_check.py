"""Checks that the ledger's entries in a backup are those that its checkpoint vouches for."""

from ninelives.service.ledger.formats.merkle import Frontier, leaf_hash
from ninelives.service.ledger.formats.notes import Checkpoint


class LedgerCheck:
    """Takes the entries in order and then their checkpoint, and raises ValueError if they do not match."""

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
