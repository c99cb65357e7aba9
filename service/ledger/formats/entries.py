"""What the ledger says of a game. docs/record.md specifies it."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, Any, NamedTuple

import msgspec
import orjson

from ninelives.events import game as ev
from ninelives.events.canonical import canonical
from ninelives.events.chain import Entry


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


class _Fields(msgspec.Struct, forbid_unknown_fields=True):
    """What an entry that is read must hold."""

    kind: Kind
    game_id: Annotated[str, msgspec.Meta(pattern=r"\A[\x00-\x7f]*\Z")]
    seq: Annotated[int, msgspec.Meta(ge=1, lt=2**53)]
    hash: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    at_ms: Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
    late: bool


_KINDS = frozenset(Kind)
_MILESTONES = {
    ev.GameCreated.TYPE: Kind.CREATED,
    ev.PileDealt.TYPE: Kind.DEALT,
    ev.GameFinished.TYPE: Kind.OVER,
    ev.GameCancelled.TYPE: Kind.OVER,
}


def entry_from(value: Any) -> LedgerEntry | None:
    """Reads an entry, or gives None for a kind that a later release has added. Raises ValueError."""
    if type(value) is not dict or type(value.get("kind")) is not str:
        raise ValueError("it is not a JSON object with a `kind`")
    if value["kind"] not in _KINDS:
        return None
    return LedgerEntry(*msgspec.structs.astuple(msgspec.convert(value, _Fields)))


def entry_in(leaf: bytes) -> LedgerEntry | None:
    return entry_from(orjson.loads(leaf))


def entries_for(game_id: str, events: Sequence[Entry], annex: Sequence[Entry]) -> Iterator[LedgerEntry]:
    """Gives a game's entries. A running game's annex has none: its length would tell of refused actions."""
    kind = None
    for event in events:
        if kind := _MILESTONES.get(event["type"]):
            yield LedgerEntry(kind, game_id, event["seq"], event["hash"], event["at_ms"])
    if kind is Kind.OVER and annex:
        yield LedgerEntry(Kind.ANNEX, game_id, annex[-1]["seq"], annex[-1]["hash"], annex[-1]["at_ms"])
