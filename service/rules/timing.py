"""How long prompts last, and who is away."""

from ninelives.events import game as ev
from ninelives.events.terms import Options
from ninelives.projections.state import PromptKind
from ninelives.service.rules.draft import Draft

TIMEOUTS_TO_BE_AWAY = 3
AWAY_MS = 3_000
SLOW_TURN_MS = 15 * 60_000


def is_slow(options: Options) -> bool:
    """Whether turns are so long that players are not expected to stay at the table."""
    return options.turn_ms >= SLOW_TURN_MS


def deadline_for(draft: Draft, kind: PromptKind, seat: int) -> int:
    """The deadline of a prompt that opens now for this seat. A Nope window has a clock of its own."""
    options = draft.state.terms.options
    full_ms = options.turn_ms if kind is PromptKind.TURN else options.choice_ms
    return draft.at_ms + (min(full_ms, AWAY_MS) if draft.state.players[seat].away else full_ms)


def record_answer(draft: Draft, answer: ev.GameEvent) -> None:
    """Emit an answer, and what it shows of the seat's presence."""
    assert isinstance(answer, ev.Answered)
    draft.emit(answer)
    player = draft.state.players[answer.seat]
    if player.away and answer.by is ev.By.PLAYER:
        draft.emit(ev.PlayerReturned(answer.seat, acted=True))
    elif not player.away and player.timeouts_in_a_row >= (1 if player.on_notice else TIMEOUTS_TO_BE_AWAY):
        draft.emit(ev.PlayerWentAway(answer.seat))
