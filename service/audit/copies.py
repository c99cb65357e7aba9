"""Tells a second copy of a game from a second history of it, among any number of records."""

import sqlite3
from typing import NamedTuple

from ninelives.events.record import Record
from ninelives.service.audit.faults import Fault, Place

# Enough of each hash to find where two chains part. Whether they do is told by the whole of the last.
_KEPT_DIGITS = 8


class Copy(NamedTuple):
    """What is remembered of a sound record."""

    game_id: str
    where: str
    head: str
    events: str
    # Whole hashes, since any of them may be the head of another copy's annex.
    annex: str


class Repeat(NamedTuple):
    """A record of a game that was met before. With no fault, it is the same history."""

    first: str
    fault: Fault | None = None
    # How many more events its annex has than the longest before it. An annex grows after its game.
    annex_ahead: int = 0


def copy_of(record: Record, where: str) -> Copy:
    """`record` must be sound. `where` names its place in the files."""
    events = "".join(entry["hash"][:_KEPT_DIGITS] for entry in record["events"])
    annex = "".join(entry["hash"] for entry in record["annex"]["events"])
    return Copy(record["game_id"], ascii(where)[1:-1], record["receipt"]["hash"], events, annex)


def scratch_database() -> sqlite3.Connection:
    """In a temporary file that goes when it is closed, so that memory stays flat."""
    database = sqlite3.connect("")
    database.execute("PRAGMA journal_mode = OFF")
    return database


class Copies:
    def __init__(self) -> None:
        self._database = scratch_database()
        self._database.execute("CREATE TABLE copies (game_id TEXT PRIMARY KEY, place, head, events, annex)")

    def __contains__(self, game_id: str) -> bool:
        return self._known(game_id) is not None

    def meet(self, copy: Copy) -> Repeat | None:
        """None the first time that a game is met."""
        known = self._known(copy.game_id)
        repeat = known and _compared(known, copy)
        if repeat is None or repeat.annex_ahead > 0:
            self._database.execute("REPLACE INTO copies VALUES (?, ?, ?, ?, ?)", copy)
        return repeat

    def close(self) -> None:
        self._database.close()

    def _known(self, game_id: str) -> Copy | None:
        row = self._database.execute("SELECT * FROM copies WHERE game_id = ?", (game_id,)).fetchone()
        return Copy(*row) if row else None


def _shared(one: str, other: str) -> int:
    differences = (place for place, pair in enumerate(zip(one, other, strict=False)) if len(set(pair)) > 1)
    return next(differences, min(len(one), len(other)))


def _compared(known: Copy, copy: Copy) -> Repeat:
    reason = f"the game has two histories: the record at {known.where} parts from this one here"
    if known.head != copy.head:
        shared = _shared(known.events, copy.events) // _KEPT_DIGITS
        return Repeat(known.where, Fault(Place.GAME, shared + 1, reason))
    shared = _shared(known.annex, copy.annex)
    if shared < min(len(known.annex), len(copy.annex)):
        return Repeat(known.where, Fault(Place.ANNEX, shared // 64 + 1, reason))
    return Repeat(known.where, annex_ahead=(len(copy.annex) - len(known.annex)) // 64)
