"""The games of some files: each verified, counted once, and boiled down to what the report needs."""

import pickle
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.record import Record
from ninelives.service.audit.copies import Copies, copy_of, scratch_database
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.evidence import records_for
from ninelives.service.audit.faults import Fault
from ninelives.service.audit.findings import finding
from ninelives.service.audit.report.luck import Sample, samples_of
from ninelives.service.audit.report.pairs import Choice, choices_of
from ninelives.service.audit.report.seats import SeatRow, rows_of
from ninelives.service.audit.report.steps import steps_of
from ninelives.service.audit.verifier import verify

MAX_OMISSIONS_LISTED = 100


class Cause(StrEnum):
    UNSOUND = "unsound"
    TWO_HISTORIES = "two_histories"
    UNKNOWN_VERSION = "unknown_version"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Omission:
    cause: Cause
    file: str
    line: int | None
    game_id: str | None
    reason: str


class Game(NamedTuple):
    id: str
    ended_ms: int
    dealt: bool
    voided: bool
    cancelled: ev.GameCancelled | None
    cancelled_in_check: bool
    # For each ready check that failed, the players who missed it.
    failed_checks: list[tuple[str, ...]]
    rows: list[SeatRow]
    samples: list[Sample]
    choices: list[Choice]


def game_of(record: Record) -> Game:
    steps = steps_of(record)
    before, last, end = steps[-1]
    return Game(
        id=end.id,
        ended_ms=end.at_ms,
        dealt=end.started_ms is not None,
        voided=record["voided"],
        cancelled=last if isinstance(last, ev.GameCancelled) else None,
        cancelled_in_check=before.ready_check is not None,
        failed_checks=[event.player_ids for _, event, _ in steps if isinstance(event, ev.ReadyCheckFailed)],
        rows=list(rows_of(record, steps)),
        samples=list(samples_of(steps)),
        choices=list(choices_of(steps)),
    )


class Games:
    """Games wait on disk, since the last record read may overrule the first."""

    def __init__(self, public_keys: Mapping[str, str] | None) -> None:
        self._public_keys = public_keys
        self._copies, self._database = Copies(), scratch_database()
        self._database.execute("CREATE TABLE games (id TEXT PRIMARY KEY, game BLOB)")
        self.signer_checked = public_keys is not None
        self.duplicates = 0
        self.left_out: Counter[Cause] = Counter()
        self.omissions: list[Omission] = []

    def read(self, name: str) -> None:
        try:
            for line, record in records_for(dict(self._public_keys or {}), name):
                verdict = verify(record, self._public_keys)
                if not verdict.sound:
                    cause = Cause.UNKNOWN_VERSION if verdict.unknown_version else Cause.UNSOUND
                    self._omit(Omission(cause, name, line, verdict.game_id, finding(verdict)))
                elif fault := self._take(record, f"{name} line {line}"):
                    reason = f"neither record counts. At {fault.place} event {fault.seq}, {fault.reason}"
                    self._omit(Omission(Cause.TWO_HISTORIES, name, line, verdict.game_id, reason))
        except Unreadable as cause:
            self._omit(Omission(Cause.UNREADABLE, name, None, None, f"unreadable: {cause}"))

    def __iter__(self) -> Iterator[Game]:
        return (pickle.loads(game) for (game,) in self._database.execute("SELECT game FROM games"))

    def close(self) -> None:
        self._copies.close()
        self._database.close()

    def _take(self, record: Record, where: str) -> Fault | None:
        """Of two records that agree, the one with more annex is kept. Of two that do not, neither is."""
        repeat, run = self._copies.meet(copy_of(record, where)), self._database.execute
        if repeat is None:
            run("INSERT INTO games VALUES (?, ?)", (record["game_id"], pickle.dumps(game_of(record))))
        elif repeat.fault:
            run("DELETE FROM games WHERE id = ?", (record["game_id"],))
        else:
            self.duplicates += 1
            if repeat.annex_ahead > 0:
                run(
                    "UPDATE games SET game = ? WHERE id = ?",
                    (pickle.dumps(game_of(record)), record["game_id"]),
                )
        return repeat.fault if repeat else None

    def _omit(self, omission: Omission) -> None:
        self.left_out[omission.cause] += 1
        if len(self.omissions) < MAX_OMISSIONS_LISTED:
            self.omissions.append(omission)
