"""The hash chain: entries as they are stored, served and exported."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict

from ninelives.events.canonical import digest

Json = dict[str, Any]


class Secret(TypedDict):
    seen_by: list[int]
    salt: str
    data: Json


class Entry(TypedDict):
    seq: int
    type: str
    v: int
    at_ms: int
    data: Json
    secret: Secret | None
    sealed: str | None
    hash: str


class Head(NamedTuple):
    """The end of a chain."""

    seq: int
    hash: str | None


EMPTY = Head(0, None)


class BrokenChain(ValueError):
    def __init__(self, seq: int, reason: str) -> None:
        super().__init__(f"event {seq}: {reason}")
        self.seq = seq
        self.reason = reason


def entry_hash(game_id: str, prev: str | None, entry: Entry) -> str:
    """Covers the seal and not the secret, so that a player can check the chain during play."""
    return digest(
        {
            "game_id": game_id,
            "prev": prev,
            "seq": entry["seq"],
            "type": entry["type"],
            "v": entry["v"],
            "at_ms": entry["at_ms"],
            "data": entry["data"],
            "sealed": entry["sealed"],
        }
    )


def follow(game_id: str, head: Head, entries: Iterable[Entry]) -> Head:
    """Check that unfiltered `entries` carry on from `head`, and give the new head."""
    seq, prev = head
    for entry in entries:
        seq += 1
        if entry["seq"] != seq:
            raise BrokenChain(seq, f"it is missing or out of order: event {entry['seq']} is in its place")
        if entry["sealed"] != (entry["secret"] and digest(entry["secret"])):
            raise BrokenChain(seq, "its secret does not match its seal")
        if entry["hash"] != entry_hash(game_id, prev, entry):
            raise BrokenChain(seq, "its hash does not match its content and the event before it")
        prev = entry["hash"]
    return Head(seq, prev)
