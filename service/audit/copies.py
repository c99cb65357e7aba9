"""Tells a second copy of a game from a second history of it, among any number of records."""

import sqlite3
from typing import NamedTuple

import orjson

from ninelives.events.record import Record
from ninelives.service.audit.faults import Fault, Place
from ninelives.service.audit.terminal import visible
from ninelives.service.ledger.formats.entries import entries_for

# Enough of each hash to find where two chains part. Whether they do is told by the ledger's leaves.
_KEPT_DIGITS = 8


class Outline(NamedTuple):
    """What it takes to hold a faultless record against others and against the ledger."""

    game_id: str
    # The leaves that the ledger should have for its log, the last being for its ending.
    leaves: list[str]
    ended_ms: int
    # The start of each event's hash.
    events: list[str]
    # The whole hash and the time of each, since any of them may be the head of another copy's annex.
    annex: list[str]


class Repeat(NamedTuple):
    """A record of a game that was met before. With no fault, it is the same history."""

    first: str
    fault: Fault | None = None
    # How many more events its annex has than the longest before it. An annex grows after its game.
    annex_ahead: int = 0


def outline_of(record: Record) -> Outline:
    game_id, log = record["game_id"], record["events"]
    return Outline(
        game_id,
        [entry.leaf.decode() for entry in entries_for(game_id, log, ())],
        log[-1]["at_ms"],
        [entry["hash"][:_KEPT_DIGITS] for entry in log],
        [f"{entry['hash']} {entry['at_ms']}" for entry in record["annex"]["events"]],
    )


def scratch_database() -> sqlite3.Connection:
    """Opens a database in a temporary file that goes when it is closed, so that memory stays flat."""
    database = sqlite3.connect("")
    database.execute("PRAGMA journal_mode = OFF")
    return database


class Copies:
    def __init__(self) -> None:
        self._database = scratch_database()
        self._database.execute("CREATE TABLE copies (game_id TEXT PRIMARY KEY, place, outline)")

    def __contains__(self, game_id: str) -> bool:
        return self._known(game_id) is not None

    def meet(self, outline: Outline, where: str) -> Repeat | None:
        """Notes a record, and compares it with the game's earlier one if there is one."""
        known = self._known(outline.game_id)
        repeat = known and _compared(*known, outline)
        if repeat is None or repeat.annex_ahead > 0:
            row = outline.game_id, visible(where), orjson.dumps(tuple(outline))
            self._database.execute("REPLACE INTO copies VALUES (?, ?, ?)", row)
        return repeat

    def close(self) -> None:
        self._database.close()

    def _known(self, game_id: str) -> tuple[str, Outline] | None:
        found = self._database.execute("SELECT place, outline FROM copies WHERE game_id = ?", (game_id,))
        return next(((where, Outline(*orjson.loads(outline))) for where, outline in found), None)


def _shared(one: list[str], other: list[str]) -> int:
    differences = (place for place, pair in enumerate(zip(one, other, strict=False)) if len(set(pair)) > 1)
    return next(differences, min(len(one), len(other)))


def _compared(where: str, known: Outline, met: Outline) -> Repeat:
    reason = f"the game has two histories: the record at {where} parts from this one here"
    if known.leaves != met.leaves:
        return Repeat(where, Fault(Place.GAME, _shared(known.events, met.events) + 1, reason))
    shared = _shared(known.annex, met.annex)
    if shared < min(len(known.annex), len(met.annex)):
        return Repeat(where, Fault(Place.ANNEX, shared + 1, reason))
    return Repeat(where, annex_ahead=len(met.annex) - len(known.annex))
