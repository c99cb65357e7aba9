"""The disputes of a game, folded from its annex."""

from collections.abc import Iterable
from typing import NamedTuple

from ninelives.events.annex import DisputeRuled, Opening
from ninelives.events.chain import Entry
from ninelives.events.codec import ANNEX


class Dispute(NamedTuple):
    opened: Opening
    opened_ms: int
    ruling: DisputeRuled | None = None
    ruled_ms: int | None = None


def disputes_in(annex: Iterable[Entry]) -> dict[str, Dispute]:
    """By id, oldest first."""
    disputes: dict[str, Dispute] = {}
    for entry in annex:
        event = ANNEX.decode(entry)
        if isinstance(event, Opening):
            disputes[event.dispute_id] = Dispute(event, entry["at_ms"])
        elif isinstance(event, DisputeRuled):
            dispute = disputes[event.dispute_id]
            disputes[event.dispute_id] = dispute._replace(ruling=event, ruled_ms=entry["at_ms"])
    return disputes
