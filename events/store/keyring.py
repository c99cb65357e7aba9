"""Every public key that has signed for this store. None is ever removed, so old receipts stay checkable."""

from ninelives.events.signing import Receipt, is_signed_by, key_id_of
from ninelives.events.store import keys
from ninelives.events.store.client import Store, pairs


class Keyring:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[str, str] = {}

    def add(self, public_key: str) -> None:
        key_id = key_id_of(public_key)
        # Asking first lets a process start while Redis is full.
        if not self._store.call("HEXISTS", keys.SIGNING_KEYS, key_id):
            self._store.write("HSET", keys.SIGNING_KEYS, key_id, public_key)
        self._known[key_id] = public_key

    def public_keys(self) -> dict[str, str]:
        """By key id."""
        stored = pairs(self._store.call("HGETALL", keys.SIGNING_KEYS))
        self._known |= {key_id: key.decode() for key_id, key in stored.items()}
        return dict(self._known)

    def vouches_for(self, receipt: Receipt) -> bool:
        public_key = self._known.get(receipt["key_id"]) or self.public_keys().get(receipt["key_id"])
        return public_key is not None and is_signed_by(receipt, public_key)
