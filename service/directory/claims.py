"""Names that the first to ask gets: invite codes, idempotency keys, stream tickets, quick-match tables."""

from ninelives.events.canonical import digest
from ninelives.events.store.client import Script, Store
from ninelives.service.refusals import Refusal, invalid

REPLAYABLE_MS = 24 * 3_600_000
_SWAP = Script(__package__, "swap")


class Claims:
    """A name is stored hashed, so it may be a secret, or a user's text of any length."""

    def __init__(self, store: Store, kind: str) -> None:
        self._store = store
        self._kind = kind

    def claim(self, name: str, value: str, for_ms: int | None) -> str:
        """Gives the value that stands: this one, or an earlier."""
        lifetime = ("PX", for_ms) if for_ms else ()
        earlier: bytes | None = self._store.write("SET", self._key(name), value, "NX", "GET", *lifetime)
        return value if earlier is None else earlier.decode()

    def swap(self, name: str, old: str, new: str, for_ms: int) -> str:
        standing: bytes = self._store.write(*_SWAP([self._key(name)], old, new, for_ms))
        return standing.decode()

    def get(self, name: str) -> str | None:
        found: bytes | None = self._store.call("GET", self._key(name))
        return None if found is None else found.decode()

    def drop(self, name: str) -> None:
        self._store.write("DEL", self._key(name))

    def _key(self, name: str) -> str:
        return f"nl:{self._kind}:{{{digest(name)[:32]}}}"


class Reservation:
    """The id of what a request creates. Requests with one Idempotency-Key all get the same id.

    Creating a thing under an id that exists changes nothing, so two that arrive at once need no lock.
    """

    def __init__(self, claims: Claims, name: str | None, fingerprint: str = "") -> None:
        self._claims = claims
        self.name = name
        self._fingerprint = fingerprint
        self.replayed = False

    def id(self, fresh: str) -> str:
        if self.name is None:
            return fresh
        return self._settle(self._claims.claim(self.name, self._value(fresh), REPLAYABLE_MS), fresh)

    def instead_of(self, old: str, fresh: str) -> str:
        """For when the reserved id turned out to be of no use."""
        if self.name is None:
            return fresh
        standing = self._claims.swap(self.name, self._value(old), self._value(fresh), REPLAYABLE_MS)
        return self._settle(standing, fresh)

    def misused(self) -> Refusal:
        return invalid("/Idempotency-Key", "This key was used for a different request in the last 24 hours.")

    def _value(self, reserved: str) -> str:
        return f"{self._fingerprint} {reserved}"

    def _settle(self, standing: str, fresh: str) -> str:
        fingerprint, _, reserved = standing.partition(" ")
        if fingerprint != self._fingerprint:
            raise self.misused()
        self.replayed = reserved != fresh
        return reserved
