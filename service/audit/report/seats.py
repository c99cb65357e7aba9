"""A row for each seat of a game, and the CSV of them."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.annex import ActionRefused
from ninelives.events.codec import ANNEX
from ninelives.events.record import Record
from ninelives.projections.disputes import disputes_in
from ninelives.projections.state import PromptKind
from ninelives.service.audit.report.steps import Step
from ninelives.service.audit.terminal import visible

_EPOCH = datetime.fromtimestamp(0, UTC)


class SeatRow(NamedTuple):
    game_id: str
    ended_at: str
    status: str
    voided: bool
    players: int
    seat: int
    player_id: str
    bot: bool
    place: int | None
    conceded: bool
    forfeited: bool
    moves: int
    timeouts: int
    windows_missed: int
    late_answers: int
    disputes: int


def rows_of(record: Record, steps: Sequence[Step]) -> Iterator[SeatRow]:
    end, annex = steps[-1].after, record["annex"]["events"]
    answers: Counter[tuple[int, ev.By]] = Counter()
    missed: Counter[int] = Counter()
    for before, event, _ in steps:
        if isinstance(event, ev.Answered):
            answers[event.seat, event.by] += 1
        elif isinstance(event, ev.NopeWindowClosed):
            assert before.prompt and before.prompt.kind is PromptKind.NOPE
            missed.update(before.prompt.waiting_for)
    refusals = (each for each in map(ANNEX.decode, annex) if isinstance(each, ActionRefused))
    late = Counter(each.seat for each in refusals if each.late_by_ms is not None)
    # By player, since seats close up in a lobby.
    disputes = Counter(dispute.opened.player_id for dispute in disputes_in(annex).values())
    for seat, player in enumerate(end.players):
        yield SeatRow(
            game_id=end.id,
            ended_at=time_of(end.at_ms),
            status=end.status.value,
            voided=record["voided"],
            players=len(end.players),
            seat=seat,
            player_id=player.id,
            bot=player.bot,
            place=player.place,
            conceded=player.conceded,
            forfeited=player.forfeited,
            moves=answers[seat, ev.By.PLAYER],
            timeouts=answers[seat, ev.By.DEADLINE],
            windows_missed=missed[seat],
            late_answers=late[seat],
            disputes=disputes[player.id],
        )


def time_of(at_ms: int) -> str:
    try:
        return (_EPOCH + timedelta(milliseconds=at_ms)).strftime("%Y-%m-%dT%H:%M:%SZ")
    except OverflowError:
        return f"{at_ms} ms"


def csv_of(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    # With text in quotes, a spreadsheet that splits at semicolons finds no formula inside a cell either.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = visible(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
