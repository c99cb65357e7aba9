"""Questions about the past, answered from a game's log alone."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.actions import Action, Answer, fields_of
from ninelives.events.chain import Entry
from ninelives.events.codec import GAME
from ninelives.projections.reducer import fold
from ninelives.projections.state import State

_ENDED_BY_THE_RULES = (ev.CancelReason.EMPTY, ev.CancelReason.NOT_READY, ev.CancelReason.NO_OPPONENT)
_CAUSES = (
    ev.GameCreated
    | ev.PlayerCheckedIn
    | ev.CheckInClosed
    | ev.PlayerJoined
    | ev.SeedAdded
    | ev.PlayerLeft
    | ev.PlayerRemoved
    | ev.SeedSealed
    | ev.SeedRevealed
    | ev.SeedWithheld
    | ev.RollCalled
    | ev.BotsRequested
    | ev.LobbyExtended
    | ev.Answered
    | ev.PlayerConceded
    | ev.PlayerForfeited
    | ev.PromptExtended
    | ev.GamePaused
    | ev.GameResumed
)


class TimeAllowed(NamedTuple):
    deadline_ms: int
    length_ms: int


def begins_append(event: ev.GameEvent, previous_type: str | None = None) -> bool:
    """Whether an event is a cause. An append is one cause and its consequences, so it needs no other mark."""
    if isinstance(event, ev.GameStarted | ev.ReadyCheckOpened):
        return not event.automatic and previous_type not in (ev.SeedRevealed.TYPE, ev.RevealMissed.TYPE)
    if isinstance(event, ev.ReadyCheckFailed):
        return bool(event.seats)
    if isinstance(event, ev.NopeWindowClosed | ev.RevealMissed):
        return event.by is ev.By.DEADLINE
    if isinstance(event, ev.PlayerReturned):
        return not event.acted
    if isinstance(event, ev.GameCancelled):
        return event.reason not in _ENDED_BY_THE_RULES
    return isinstance(event, _CAUSES)


def state_at(game_id: str, log: Sequence[Entry], seq: int) -> State:
    """The state at the end of the append that holds event `seq`."""
    while seq < len(log) and not begins_append(GAME.decode(log[seq]), log[seq - 1]["type"]):
        seq += 1
    return fold(game_id, log[:seq])


def state_before(game_id: str, log: Sequence[Entry], seq: int) -> State:
    """The state that the append holding event `seq` was decided on; for the first append, its own."""
    while seq > 1 and not begins_append(GAME.decode(log[seq - 1]), log[seq - 2]["type"]):
        seq -= 1
    return state_at(game_id, log, max(seq - 1, 1))


def answer_behind(event: ev.GameEvent) -> Answer | None:
    """The answer that a player sent, less its signature, if that is what this event records."""
    if not isinstance(event, ev.Answered) or event.by is not ev.By.PLAYER:
        return None
    chosen = {name: getattr(event, name) for name in fields_of(event.ACTION)}
    return Answer(Action(event.ACTION, event.prompt, **chosen), event.think_ms)


def action_taken(seat: int, prompt: int, entries: Sequence[Entry]) -> Action | None:
    """The action with which the seat itself answered that prompt, if it did."""
    for entry in entries:
        if entry["data"].get("prompt") == prompt and entry["data"].get("seat") == seat:
            answer = answer_behind(GAME.decode(entry))
            return answer.action if answer else None
    return None


def clock_changes(entries: Iterable[Entry]) -> Iterator[tuple[int, int, TimeAllowed | None]]:
    """For each event that sets a prompt's clock: its seq, the prompt, and the time allowed unless paused."""
    prompt = length_ms = 0
    for entry in entries:
        kind, seq = entry["type"], entry["seq"]
        if issubclass(GAME.types.get(kind, object), ev.OpensPrompt):
            prompt = seq
        if prompt and kind == ev.GamePaused.TYPE:
            yield seq, prompt, None
        elif prompt and (seq == prompt or kind in (ev.PromptExtended.TYPE, ev.GameResumed.TYPE)):
            deadline_ms = entry["data"]["deadline_ms"]
            if kind != ev.GameResumed.TYPE:
                length_ms = deadline_ms - entry["at_ms"]
            yield seq, prompt, TimeAllowed(deadline_ms, length_ms)


def time_allowed(prompt: int, entries: Sequence[Entry]) -> TimeAllowed | None:
    """A prompt's last deadline and length. None if `entries` opens no such prompt, or it is paused."""
    found = [allowed for _, each, allowed in clock_changes(entries) if each == prompt]
    return found[-1] if found else None


def is_over(log: Sequence[Entry]) -> bool:
    return log[-1]["type"] in (ev.GameFinished.TYPE, ev.GameCancelled.TYPE)
