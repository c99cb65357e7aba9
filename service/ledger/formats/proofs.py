"""What shows that an entry is in the ledger: the whole ledger, or a proof by c2sp.org/tlog-proof."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ninelives.service.ledger.formats.merkle import leaf_hash, root_from
from ninelives.service.ledger.formats.notes import Checkpoint, checkpoint_from

PROOF_FORMAT = "c2sp.org/tlog-proof@v1"
_HEAD = re.compile(
    re.escape(PROOF_FORMAT)
    + r"\nextra ([A-Za-z0-9+/=]+)\nindex (0|[1-9][0-9]{0,17})\n((?:[A-Za-z0-9+/]{43}=\n){0,63})\n"
)


class LedgerCopy(NamedTuple):
    """A whole ledger, of which nothing has been checked. `leaves` are read as they are needed."""

    checkpoint: Checkpoint
    # The latest checkpoints that witnesses have cosigned, which may be earlier ones.
    witnessed: list[Checkpoint]
    leaves: Iterable[bytes]
    public_keys: Sequence[str] = ()


class Proof(NamedTuple):
    leaf: bytes
    place: int
    hashes: list[bytes]
    checkpoint: Checkpoint

    def __str__(self) -> str:
        lines = [PROOF_FORMAT, f"extra {b64encode(self.leaf).decode()}", f"index {self.place}"]
        return "\n".join(
            [*lines, *(b64encode(each).decode() for each in self.hashes), "", str(self.checkpoint)]
        )

    def holds(self) -> bool:
        """Whether it leads to its checkpoint, whoever signed that."""
        root = root_from(leaf_hash(self.leaf), self.place, self.checkpoint.size, self.hashes)
        return root == self.checkpoint.root


def proof_from(text: object) -> Proof:
    """Parses a proof, whose extra data is its entry. Raises ValueError."""
    if not isinstance(text, str) or not (found := _HEAD.match(text)):
        raise ValueError(f"it is not a {PROOF_FORMAT} with an entry, an index and hashes")
    hashes = [b64decode(line) for line in found[3].split()]
    return Proof(b64decode(found[1]), int(found[2]), hashes, checkpoint_from(text[found.end() :]))
