"""Checkpoints as signed notes: c2sp.org/signed-note, tlog-checkpoint and tlog-cosignature."""

import hashlib
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PublicKey

from ninelives.events.signing import Signer, is_signature
from ninelives.service.ledger.formats.merkle import Frontier

# Go's reader takes 100 signatures, and a rotation of our key adds one.
MAX_SIGNATURES = 100
MAX_WITNESSES = 64
ORIGIN = re.compile(r"(?!.*://)[A-Za-z0-9][A-Za-z0-9._:/~-]{0,199}")
_LOG, _WITNESS, _ML_DSA_WITNESS = b"\x01", b"\x04", b"\x06"
_KEY_BYTES = {_LOG: 32, _WITNESS: 32, _ML_DSA_WITNESS: 1_312}
_BODY = re.compile(r"([^\x00-\x1f]+)\n(0|[1-9][0-9]{0,17})\n([A-Za-z0-9+/]{43}=)\n(?:[^\x00-\x1f]+\n)*")
_SIGNATURE = re.compile(r"— ([^\s+]+) ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?)")
_KEY = re.compile(r"([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44}|[A-Za-z0-9+/]{1751}=)")


class NoteKey(NamedTuple):
    name: str
    algorithm: bytes
    public_key: bytes

    @property
    def id(self) -> bytes:
        return hashlib.sha256(f"{self.name}\n".encode() + self.algorithm + self.public_key).digest()[:4]

    def __str__(self) -> str:
        """A verifier key, as other tools take it."""
        return f"{self.name}+{self.id.hex()}+{b64encode(self.algorithm + self.public_key).decode()}"


class Checkpoint(NamedTuple):
    origin: str
    size: int
    root: bytes
    # The text that is signed, and the lines that sign it.
    body: str
    signatures: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.body + "\n" + "".join(f"{line}\n" for line in self.signatures)

    def signed(self, signer: Signer) -> "Checkpoint":
        key = log_key(self.origin, signer.public_key)
        signature = b64encode(key.id + signer.sign_bytes(self.body.encode())).decode()
        return self.with_signatures([f"— {key.name} {signature}"])

    def with_signatures(self, lines: Iterable[str]) -> "Checkpoint":
        """Adds signature lines. A key that has signed already keeps its line."""
        by_key: dict[tuple[str, bytes], str] = {}
        for line in (*self.signatures, *lines):
            _, name, encoded = line.split(" ")
            by_key.setdefault((name, b64decode(encoded)[:4]), line)
        return self._replace(signatures=tuple(by_key.values())[-MAX_SIGNATURES:])

    def signature_by(self, key: NoteKey) -> str | None:
        """The line with that key's signature or cosignature, if there is a true one."""
        for line in self.signatures:
            _, name, encoded = line.split(" ")
            if name == key.name and (raw := b64decode(encoded))[:4] == key.id and self._holds(key, raw[4:]):
                return line
        return None

    def _holds(self, key: NoteKey, signature: bytes) -> bool:
        if key.algorithm == _LOG:
            return is_signature(signature, self.body.encode(), key.public_key)
        timestamp, signature = signature[:8], signature[8:]
        if key.algorithm == _WITNESS:
            text = f"cosignature/v1\ntime {int.from_bytes(timestamp)}\n{self.body}"
            return is_signature(signature, text.encode(), key.public_key)
        try:
            name, origin = (bytes([len(each)]) + each for each in (key.name.encode(), self.origin.encode()))
            subtree = bytes(8) + self.size.to_bytes(8) + self.root
            message = b"subtree/v1\n\0" + name + timestamp + origin + subtree
            MLDSA44PublicKey.from_public_bytes(key.public_key).verify(signature, message)
        except (InvalidSignature, ValueError):
            return False
        return True

    def require_tree(self, tree: Frontier) -> None:
        """Raises ValueError unless this is the checkpoint of exactly that tree."""
        if (tree.size, tree.root()) != (self.size, self.root):
            raise ValueError("the ledger's entries are not those of its checkpoint")

    def is_signed_by_any(self, public_keys: Iterable[str]) -> bool:
        return any(self.signature_by(log_key(self.origin, each)) for each in public_keys)


def checkpoint_of(origin: str, size: int, root: bytes) -> Checkpoint:
    return Checkpoint(origin, size, root, f"{origin}\n{size}\n{b64encode(root).decode()}\n")


def checkpoint_from(note: object) -> Checkpoint:
    """Parses a note, and checks no signature. Raises ValueError."""
    body, _, rest = note.rpartition("\n\n") if isinstance(note, str) else ("", "", "")
    if not (found := _BODY.fullmatch(body + "\n")) or not body.replace("\n", "").isprintable():
        raise ValueError("it is not a checkpoint: a name, a size, a hash, an empty line and signatures")
    lines = rest.removesuffix("\n").split("\n")
    if len(lines) > MAX_SIGNATURES:
        raise ValueError(f"its checkpoint has over {MAX_SIGNATURES} signatures")
    if not all(line.isprintable() and _SIGNATURE.fullmatch(line) for line in lines):
        raise ValueError("a signature of its checkpoint is not an em dash, a name and base64 on one line")
    return Checkpoint(found[1], int(found[2]), b64decode(found[3]), found[0], tuple(lines))


def log_key(origin: str, public_key: str) -> NoteKey:
    return NoteKey(origin, _LOG, bytes.fromhex(public_key))


def note_key_from(text: str) -> NoteKey | None:
    if not text.isprintable() or not (found := _KEY.fullmatch(text)):
        return None
    raw = b64decode(found[3])
    key = NoteKey(found[1], raw[:1], raw[1:])
    return key if _KEY_BYTES.get(key.algorithm) == len(key.public_key) and key.id.hex() == found[2] else None


def witness_key_from(text: str) -> NoteKey | None:
    """Parses a witness's key. Some publish theirs in the form of a log's, and cosign with it even so."""
    key = note_key_from(text.strip())
    return key._replace(algorithm=_WITNESS) if key and key.algorithm == _LOG else key
