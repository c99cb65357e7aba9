"""Names that the first to ask gets: invite codes, idempotency keys, stream tickets, quick-match tables."""

from ninelives.events.canonical import digest
from ninelives.events.store.client import Store
from ninelives.events.store.write_if import write_if

REPLAYABLE_MS = 24 * 3_600_000


class Claims:
    """Claims of one kind. A name is stored hashed, so it may be a secret, or text of any length."""

    def __init__(self, store: Store, kind: str) -> None:
        self._store = store
        self._kind = kind

    def claim(self, name: str, value: str, for_ms: int | None) -> str:
        """Gives the value that stands: this one, or an earlier."""
        return self.earlier_than(name, value, for_ms) or value

    def earlier_than(self, name: str, value: str, for_ms: int | None) -> str | None:
        """Like `claim`, but None if this is the first."""
        lifetime = ("PX", for_ms) if for_ms else ()
        earlier: bytes | None = self._store.write("SET", self._key(name), value, "NX", "GET", *lifetime)
        return None if earlier is None else earlier.decode()

    def swap(self, name: str, old: str, new: str, for_ms: int) -> str:
        """Replaces a claim if it is still `old`, or has lapsed. Gives the value that stands."""
        key = self._key(name)
        if write_if(self._store, [(("GET", key), old)], [("SET", key, new, "PX", for_ms)]):
            return new
        return self.claim(name, new, for_ms)

    def get(self, name: str) -> str | None:
        found: bytes | None = self._store.call("GET", self._key(name))
        return None if found is None else found.decode()

    def drop(self, name: str) -> None:
        self._store.write("DEL", self._key(name))

    def _key(self, name: str) -> str:
        return f"nl:{self._kind}:{{{digest(name)[:32]}}}"
