"""A row for each seat of a game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.annex import ActionRefused
from ninelives.events.codec import ANNEX
from ninelives.events.record import Record
from ninelives.projections.disputes import disputes_in
from ninelives.projections.state import PromptKind
from ninelives.service.audit.findings import moment
from ninelives.service.audit.verifier import Verdict
from ninelives.service.report.steps import Step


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
    # Concessions count in these.
    signed_moves: int
    unsigned_moves: int
    other_key_moves: int


def rows_of(record: Record, steps: Sequence[Step], verdict: Verdict) -> Iterator[SeatRow]:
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
    signed = Counter({each["seat"]: sum(key["moves"] for key in each["keys"]) for each in verdict.authorship})
    unsigned = Counter({each["seat"]: len(each["unsigned"]) for each in verdict.authorship})
    by_other_keys = Counter(dict(enumerate(map(len, verdict.by_other_keys))))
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
            signed_moves=signed[seat],
            unsigned_moves=unsigned[seat],
            other_key_moves=by_other_keys[seat],
        )


def time_of(at_ms: int) -> str:
    return moment(at_ms, "{}T{}Z")
