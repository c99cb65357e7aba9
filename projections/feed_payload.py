"""What a feed's entry says of its game: the summary after the append, and any disputes."""

from typing import NamedTuple

import msgspec
import orjson

from ninelives.events.record import Chain
from ninelives.projections.disputes import disputes_in
from ninelives.projections.state import State
from ninelives.projections.summary import Summary, summary_of

PAYLOAD_VERSION = 1


class DisputeSummary(NamedTuple):
    id: str
    opened_ms: int
    ruled: bool


class FeedPayload(NamedTuple):
    summary: Summary
    disputes: list[DisputeSummary]


def payload_of(state: State, annex: Chain | None = None) -> FeedPayload:
    disputes = disputes_in(annex["events"]) if annex else {}
    return FeedPayload(
        summary_of(state, annex),
        [DisputeSummary(key, each.opened_ms, each.ruling is not None) for key, each in disputes.items()],
    )


def pack_payload(payload: FeedPayload) -> bytes:
    return orjson.dumps((PAYLOAD_VERSION, *payload), default=tuple)


def unpack_payload(packed: bytes) -> FeedPayload | None:
    """Decodes a payload. None if it is damaged or of another version: the log is then read instead."""
    try:
        version, row, disputes = orjson.loads(packed)
        # A later release may add fields at the end.
        payload = msgspec.convert((row[: len(Summary._fields)], disputes), FeedPayload)
    except (ValueError, TypeError, KeyError):
        return None
    return payload if version == PAYLOAD_VERSION and _is_consistent(payload.summary) else None


def _is_consistent(summary: Summary) -> bool:
    """Checks what the fields' types cannot say."""
    seats, named = range(len(summary.player_ids)), summary.bots + summary.conceded + summary.waiting_for
    return (
        set(named).issubset(seats)
        and (summary.winner is None or summary.winner in seats)
        and (summary.places is None or len(summary.places) == len(seats))
        and set(map(type, summary.option_values)) <= {int, bool, str}
    )
