"""The games of some files: each verified, counted once, and boiled down to what the report needs."""

import pickle
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from os import SEEK_END
from typing import IO, NamedTuple

from ninelives.events import game as ev
from ninelives.events.record import Record
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.evidence import records_in
from ninelives.service.audit.findings import finding
from ninelives.service.audit.report.luck import Sample, samples_of
from ninelives.service.audit.report.pairs import Choice, choices_of
from ninelives.service.audit.report.seats import SeatRow, rows_of
from ninelives.service.audit.report.steps import steps_of
from ninelives.service.audit.verifier import verify

MAX_REPORT_GAMES = 1_000_000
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
    head: str
    annex: tuple[str, ...]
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
        head=record["events"][-1]["hash"],
        annex=tuple(entry["hash"] for entry in record["annex"]["events"]),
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
    """Games wait in `spool`, a private file, since the last record read may overrule the first."""

    def __init__(self, spool: IO[bytes], public_keys: Mapping[str, str] | None) -> None:
        self._spool, self._public_keys = spool, public_keys
        # None for a game with two histories.
        self._offsets: dict[str, int | None] = {}
        self.signer_checked = public_keys is not None
        self.duplicates = 0
        self.left_out: Counter[Cause] = Counter()
        self.omissions: list[Omission] = []

    def read(self, name: str) -> None:
        try:
            for line, record in records_in(name):
                verdict = verify(record, self._public_keys)
                if not verdict.sound:
                    cause = Cause.UNKNOWN_VERSION if verdict.unknown_version else Cause.UNSOUND
                    self._omit(Omission(cause, name, line, verdict.game_id, finding(verdict)))
                elif not self._take(game_of(record)):
                    reason = "another sound record tells this game differently, so neither is counted"
                    self._omit(Omission(Cause.TWO_HISTORIES, name, line, verdict.game_id, reason))
        except Unreadable as cause:
            self._omit(Omission(Cause.UNREADABLE, name, None, None, f"unreadable: {cause}"))

    def __iter__(self) -> Iterator[Game]:
        return (self._load(offset) for offset in self._offsets.values() if offset is not None)

    def _take(self, game: Game) -> bool:
        """False if it contradicts another record. Of two that agree, the one with more annex is kept."""
        if game.id not in self._offsets:
            if len(self._offsets) >= MAX_REPORT_GAMES:
                raise Unreadable(f"it takes the report past {MAX_REPORT_GAMES:,} games")
            self._keep(game)
            return True
        offset = self._offsets[game.id]
        known = None if offset is None else self._load(offset)
        if not known or known.head != game.head or any(map(str.__ne__, known.annex, game.annex)):
            self._offsets[game.id] = None
            return False
        self.duplicates += 1
        if len(game.annex) > len(known.annex):
            self._keep(game)
        return True

    def _keep(self, game: Game) -> None:
        self._offsets[game.id] = self._spool.seek(0, SEEK_END)
        pickle.dump(game, self._spool)

    def _load(self, offset: int) -> Game:
        self._spool.seek(offset)
        game: Game = pickle.load(self._spool)
        return game

    def _omit(self, omission: Omission) -> None:
        self.left_out[omission.cause] += 1
        if len(self.omissions) < MAX_OMISSIONS_LISTED:
            self.omissions.append(omission)
