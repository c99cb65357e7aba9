"""Every public key that has signed for this store. None is ever removed, so old receipts stay checkable."""

import os
import re
from pathlib import Path

from ninelives.events.signing import Receipt, is_signed_by, key_id_of
from ninelives.events.store import keys
from ninelives.events.store.client import Store, pairs
from ninelives.events.store.errors import Unavailable

PUBLIC_KEY = re.compile(r"\b[0-9a-f]{64}\b")
# The only keys to trust beside a process's own, or a file of them. None trusts those that Redis lists.
Pins = frozenset[str] | Path | None


class Keyring:
    def __init__(self, store: Store, pins: Pins = None) -> None:
        self._store = store
        self._pins = pins
        self._known: dict[str, str] = {}

    def add(self, public_key: str) -> None:
        """Trust a key that came from outside Redis: this process's own, or a backup's."""
        key_id = key_id_of(public_key)
        if key_id not in self._known and isinstance(self._pins, Path):
            pin(self._pins, {public_key})
        self._known[key_id] = public_key
        # Asking first lets a process start while Redis is full.
        if not self._store.call("HEXISTS", keys.SIGNING_KEYS, key_id):
            self._store.write("HSET", keys.SIGNING_KEYS, key_id, public_key)

    def listed(self) -> set[str]:
        """Gives the keys in Redis, where anyone who can write may have put them."""
        stored = pairs(self._store.call("HGETALL", keys.SIGNING_KEYS)).values()
        return set(PUBLIC_KEY.findall(b" ".join(stored).decode(errors="replace")))

    def public_keys(self) -> dict[str, str]:
        """Gives the keys that are trusted, by key id."""
        trusted = _pinned_in(self._pins) if isinstance(self._pins, Path) else self._pins or self.listed()
        self._known |= {key_id_of(key): key for key in trusted}
        return dict(self._known)

    def vouches_for(self, receipt: Receipt) -> bool:
        public_key = self._known.get(receipt["key_id"]) or self.public_keys().get(receipt["key_id"])
        return public_key is not None and is_signed_by(receipt, public_key)


def pin(file: Path, public_keys: set[str]) -> None:
    """Add keys to a file of pins, which is made if need be."""
    try:
        if new := public_keys - (_pinned_in(file) if file.exists() else set()):
            with file.open("a") as lines:
                lines.write("".join(f"\n{key}\n" for key in sorted(new)))
                lines.flush()
                os.fsync(lines.fileno())
    except OSError as error:
        raise Unavailable(f"a public key cannot be added to {file}: {error.strerror}") from None


def _pinned_in(file: Path) -> set[str]:
    try:
        return set(PUBLIC_KEY.findall(file.read_text(errors="replace").lower()))
    except OSError as error:
        raise Unavailable(f"the public keys in {file} cannot be read: {error.strerror}") from None
