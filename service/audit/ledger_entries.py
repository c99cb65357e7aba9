"""What the ledger says of a game. docs/record.md specifies it."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import orjson

from ninelives.events import game as ev
from ninelives.events.canonical import canonical
from ninelives.events.chain import Entry
from ninelives.service.audit.shapes import RECEIPT, Shape, misfit


class Kind(StrEnum):
    CREATED = "created"
    DEALT = "dealt"
    OVER = "over"
    ANNEX = "annex"


class LedgerEntry(NamedTuple):
    """The head of a game's log, or of its annex, at the event `seq`."""

    kind: Kind
    game_id: str
    seq: int
    hash: str
    at_ms: int
    # It was not entered as it happened, so until it was, only the server vouched for it.
    late: bool = False

    @property
    def leaf(self) -> bytes:
        return canonical(self._asdict())


_KINDS = {kind.value: kind for kind in Kind}
_MILESTONES = {
    ev.GameCreated.TYPE: Kind.CREATED,
    ev.PileDealt.TYPE: Kind.DEALT,
    ev.GameFinished.TYPE: Kind.OVER,
    ev.GameCancelled.TYPE: Kind.OVER,
}
_SHAPE: Shape = {
    "kind": (lambda value: value in _KINDS, "a kind"),
    **{name: RECEIPT[name] for name in ("game_id", "seq", "hash")},
    "at_ms": (lambda value: type(value) is int and 0 <= value < 2**53, "a time in milliseconds"),
    "late": (lambda value: type(value) is bool, "true or false"),
}


def entry_from(value: Any) -> LedgerEntry | None:
    """None for a kind that a later release has added. Raises ValueError."""
    if type(value) is not dict or type(value.get("kind")) is not str:
        raise ValueError("it is not a JSON object with a `kind`")
    if value["kind"] not in _KINDS:
        return None
    if reason := misfit(value, _SHAPE, "it"):
        raise ValueError(reason)
    return LedgerEntry(**{**value, "kind": _KINDS[value["kind"]]})


def entry_in(leaf: bytes) -> LedgerEntry | None:
    return entry_from(orjson.loads(leaf))


def entries_for(game_id: str, events: Sequence[Entry], annex: Sequence[Entry]) -> Iterator[LedgerEntry]:
    """The annex of a running game is left out: its length would tell of refused actions."""
    kind = None
    for event in events:
        if kind := _MILESTONES.get(event["type"]):
            yield LedgerEntry(kind, game_id, event["seq"], event["hash"], event["at_ms"])
    if kind is Kind.OVER and annex:
        yield LedgerEntry(Kind.ANNEX, game_id, annex[-1]["seq"], annex[-1]["hash"], annex[-1]["at_ms"])
