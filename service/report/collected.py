"""The games of some files: each verified, counted once, and boiled down to what the report needs."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import msgspec

from ninelives.events.record import Record
from ninelives.service.audit.audit import examine
from ninelives.service.audit.copies import Copies, Outline, scratch_database
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.findings import finding
from ninelives.service.audit.ledger_check import Trust
from ninelives.service.audit.saved_files import records_in
from ninelives.service.audit.verifier import Verdict
from ninelives.service.report.luck import Sample, samples_of
from ninelives.service.report.pairs import Choice, choices_of
from ninelives.service.report.seats import SeatRow, rows_of
from ninelives.service.report.steps import steps_of

MAX_OMISSIONS_LISTED = 100


class Cause(StrEnum):
    UNSOUND = "unsound"
    TWO_HISTORIES = "two_histories"
    UNKNOWN_VERSION = "unknown_version"
    UNREADABLE = "unreadable"
    # Only an audit can tell these.
    MISSING = "missing"
    NOT_PROVED = "not_proved"


@dataclass(frozen=True)
class Omission:
    cause: Cause
    file: str | None
    line: int | None
    game_id: str | None
    reason: str


class Game(NamedTuple):
    id: str
    ended_ms: int
    dealt: bool
    voided: bool
    # Why, and by whose key.
    cancelled: tuple[str, str | None] | None
    cancelled_in_check: bool
    failed_checks: int
    checks_missed_by: tuple[str, ...]
    # The server's keys. With none, its signature is unchecked.
    signed_by: tuple[str, ...]
    rows: list[SeatRow]
    samples: list[Sample]
    choices: list[Choice]


def game_of(record: Record, verdict: Verdict) -> Game:
    steps = steps_of(record)
    end = steps[-1].after
    return Game(
        id=end.id,
        ended_ms=end.at_ms,
        dealt=end.started_ms is not None,
        voided=record["voided"],
        cancelled=(verdict.cancel_reason, verdict.cancelled_by) if verdict.cancel_reason else None,
        cancelled_in_check=verdict.cancelled_in_check,
        failed_checks=verdict.failed_checks,
        checks_missed_by=verdict.checks_missed_by,
        signed_by=verdict.signed_by,
        rows=list(rows_of(record, steps, verdict)),
        samples=list(samples_of(steps)),
        choices=list(choices_of(steps, record["annex"]["events"])),
    )


def packed(game: Game) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(game))


class Games:
    """The games to report on. They wait on disk, since the last record read may overrule the first."""

    def __init__(self, public_keys: Mapping[str, str] | None) -> None:
        self.public_keys = public_keys
        self._copies, self.database = Copies(), scratch_database()
        self.database.execute("CREATE TABLE games (id TEXT PRIMARY KEY, game BLOB)")
        self.duplicates = 0
        self.left_out: Counter[Cause] = Counter()
        self.omissions: list[Omission] = []

    def read(self, name: str) -> None:
        try:
            for line, record in records_in(name, self.public_keys):
                verdict, outline, _ = examine(record, Trust(self.public_keys))
                if outline:
                    self.add(name, line, outline, packed(game_of(record, verdict)))
                else:
                    cause = Cause.UNKNOWN_VERSION if verdict.unknown_version else Cause.UNSOUND
                    self.omit(Omission(cause, name, line, verdict.game_id, finding(verdict)))
        except Unreadable as cause:
            self.omit(Omission(Cause.UNREADABLE, name, None, None, f"unreadable: {cause}"))

    def add(self, name: str, line: int, outline: Outline, game: bytes) -> None:
        """Counts a `packed` game. Of two that agree, the one with more annex is kept; of rivals, neither."""
        repeat, run = self._copies.meet(outline, f"{name} line {line}"), self.database.execute
        if repeat is None:
            run("INSERT INTO games VALUES (?, ?)", (outline.game_id, game))
        elif fault := repeat.fault:
            run("DELETE FROM games WHERE id = ?", (outline.game_id,))
            reason = f"neither record counts. At {fault.place} event {fault.seq}, {fault.reason}"
            self.omit(Omission(Cause.TWO_HISTORIES, name, line, outline.game_id, reason))
        else:
            self.duplicates += 1
            if repeat.annex_ahead > 0:
                run("UPDATE games SET game = ? WHERE id = ?", (game, outline.game_id))

    def omit(self, omission: Omission) -> None:
        self.left_out[omission.cause] += 1
        if len(self.omissions) < MAX_OMISSIONS_LISTED:
            self.omissions.append(omission)

    def __iter__(self) -> Iterator[Game]:
        return (
            msgspec.msgpack.decode(zlib.decompress(game), type=Game)
            for (game,) in self.database.execute("SELECT game FROM games")
        )

    def close(self) -> None:
        self._copies.close()
        self.database.close()
