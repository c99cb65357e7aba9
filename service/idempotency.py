"""What makes a request that creates something safe to send again."""

from collections.abc import Iterable

from ninelives.events.store.claims import REPLAYABLE_MS, Claims
from ninelives.service.refusals import Refusal, invalid


class Reservation:
    """The id of what a request creates. Requests with one Idempotency-Key all get the same id.

    Creating a thing under an id that exists changes nothing, so two that arrive at once need no lock.
    """

    def __init__(self, claims: Claims, name: str | None, fingerprint: str = "") -> None:
        self._claims = claims
        self.name = name
        self._fingerprint = fingerprint
        self.replayed = False

    def id(self, fresh: str, alike: Iterable[str] = ()) -> str:
        """Gives `fresh`, unless this is a repeat. With no key it is one if `alike` holds an id, the first."""
        if self.name is None:
            reserved = next(iter(alike), fresh)
            self.replayed = reserved != fresh
            return reserved
        earlier = self._claims.earlier_than(self.name, self._value(fresh), REPLAYABLE_MS)
        # A quick match may propose the very table that it reserved before.
        self.replayed = earlier is not None
        return fresh if earlier is None else self._id_in(earlier)

    def instead_of(self, old: str, fresh: str) -> str:
        """Reserves another id, when the reserved one has turned out to be of no use."""
        if self.name is None:
            return fresh
        standing = self._claims.swap(self.name, self._value(old), self._value(fresh), REPLAYABLE_MS)
        self.replayed = standing != self._value(fresh)
        return self._id_in(standing)

    def misused(self) -> Refusal:
        return invalid("/Idempotency-Key", "This key was used for a different request in the last 24 hours.")

    def _value(self, reserved: str) -> str:
        return f"{self._fingerprint} {reserved}"

    def _id_in(self, standing: str) -> str:
        fingerprint, _, reserved = standing.partition(" ")
        if fingerprint != self._fingerprint:
            raise self.misused()
        return reserved
