"""Ledgers made by hand, as an honest or a dishonest server would."""

import hashlib
from base64 import b64encode

from ninelives.events.signing import Signer
from ninelives.service.audit import merkle, notes, tiles


def tree_of(leaves):
    levels = [[merkle.leaf_hash(leaf) for leaf in leaves]]
    while len(below := levels[-1]) >= 256:
        levels.append([merkle.root_of(below[at - 256 : at]) for at in range(256, len(below) + 1, 256)])
    return tiles.tiled_tree(lambda level, number: levels[level][number * 256 :][:256])


class Cosigning:
    """A witness's key."""

    def __init__(self, name):
        self._signer = Signer(hashlib.sha256(name.encode()).hexdigest())
        self.key = notes.NoteKey(name, b"\x04", bytes.fromhex(self._signer.public_key))

    def line(self, checkpoint, time_s=1_798_166_400):
        signature = self._signer.sign_bytes(f"cosignature/v1\ntime {time_s}\n{checkpoint.body}".encode())
        return f"— {self.key.name} {b64encode(self.key.id + time_s.to_bytes(8) + signature).decode()}"

    def cosigned(self, checkpoint):
        return checkpoint.with_signatures([self.line(checkpoint)])
