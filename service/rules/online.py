"""What online play adds: deadlines, absence, concessions, outages and pauses."""

from ninelives.events import game as ev
from ninelives.events.cards import Card, Cards
from ninelives.projections.state import PromptKind, State, Status
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules import lobby, ready, starting, turns
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.prompts import PROMPTS
from ninelives.service.rules.rule_sets import rules_of
from ninelives.service.rules.timing import deadline_for

# A pause ends by itself, so that a forgotten one leaves no game stuck.
MAX_PAUSE_MS = 24 * 3_600_000


def expire(draft: Draft) -> None:
    state = draft.state
    if state.ready_check:
        starting.expire_check(draft, state.ready_check)
    elif state.check_in:
        lobby.close_check_in(draft)
    elif state.status is Status.LOBBY:
        draft.emit(ev.GameCancelled(ev.CancelReason.IDLE, staff_id=None))
    elif state.status is Status.PAUSED:
        resume(draft, staff_id=None)
    else:
        PROMPTS[draft.prompt.kind].time_out(draft)


def can_extend(state: State) -> bool:
    """Whether an outage gives the time back. It does not for a pause, or a lobby of rules version 1."""
    if state.status is Status.LOBBY:
        return ev.LobbyExtended.TYPE in state.shapes.versions
    return state.status is Status.PLAYING


def extend(draft: Draft) -> None:
    state = draft.state
    if state.status is Status.LOBBY and can_extend(state):
        assert state.deadline_ms is not None
        if state.ready_check or (state.check_in and state.quick_match):
            length_ms = ready.check_length_ms(state)
        else:
            length_ms = state.stakes.check_in_ms or state.terms.lobby_idle_ms
        draft.emit(ev.LobbyExtended(state.deadline_ms, draft.at_ms + length_ms))
        return
    require_playing(state)
    prompt = draft.prompt
    if prompt.kind is PromptKind.NOPE:
        deadline_ms = draft.at_ms + draft.state.terms.options.nope_ms
    else:
        deadline_ms = deadline_for(draft, prompt.kind, prompt.waiting_for[0])
    draft.emit(ev.PromptExtended(prompt.id, prompt.deadline_ms, deadline_ms))


def concede(draft: Draft, seat: int) -> None:
    player = draft.state.players[seat]
    if player.conceded:
        return
    require_playing(draft.state)
    if not player.alive:
        raise Refusal(Code.NOT_PLAYING, "You are already out of the game.")
    _go_out(draft, ev.PlayerConceded(seat, _cards_held(draft, seat)))


def can_forfeit(state: State) -> bool:
    return ev.PlayerForfeited.TYPE in state.shapes.versions


def forfeit(draft: Draft, seat: int, staff_id: str) -> None:
    state = draft.state
    if not can_forfeit(state):
        detail = f"Rules version {state.terms.rules_version} has no forfeit. Such a game can be cancelled."
        raise Refusal(Code.FORBIDDEN, detail)
    if seat >= len(state.players):
        raise invalid("/seat", f"This game has {len(state.players)} seats, numbered from 0.")
    if state.players[seat].forfeited:
        return
    require_playing(state)
    if not state.players[seat].alive:
        raise Refusal(Code.NOT_PLAYING, f"Seat {seat} is already out of the game.")
    _go_out(draft, ev.PlayerForfeited(seat, staff_id, _cards_held(draft, seat)))


def _cards_held(draft: Draft, seat: int) -> Cards:
    kitten = (Card.EXPLODING_KITTEN,) * (draft.turn.seat == seat and draft.state.kitten_out)
    return draft.state.players[seat].hand + kitten


def _go_out(draft: Draft, event: ev.PlayerConceded | ev.PlayerForfeited) -> None:
    seat = event.seat
    draft.emit(event)
    if draft.turn.seat == seat or len(draft.state.living) == 1:
        turns.go_on_without(draft, seat)
    else:
        PROMPTS[draft.prompt.kind].seat_gone(draft, seat)


def come_back(draft: Draft, seat: int) -> None:
    if draft.state.started_ms is not None and not draft.state.players[seat].away:
        return
    require_playing(draft.state)
    if draft.state.players[seat].on_notice:
        raise Refusal(Code.LIMIT_REACHED, "You came back and missed another deadline. Make a move to return.")
    draft.emit(ev.PlayerReturned(seat, acted=False, on_notice=rules_of(draft.state).back_on_notice))


def pause(draft: Draft, staff_id: str) -> None:
    if draft.state.status is not Status.PAUSED:
        require_playing(draft.state)
        draft.emit(ev.GamePaused(staff_id, until_ms=draft.at_ms + MAX_PAUSE_MS))


def resume(draft: Draft, staff_id: str | None) -> None:
    if (until_ms := draft.state.paused_until_ms) is None:
        require_playing(draft.state)
    else:
        left_ms = draft.prompt.deadline_ms - until_ms
        draft.emit(ev.GameResumed(staff_id, draft.at_ms + left_ms))


def cancel(draft: Draft, reason: ev.CancelReason, staff_id: str) -> None:
    if reason is ev.CancelReason.TOURNAMENT and not draft.state.stakes.tournament_id:
        raise Refusal(Code.FORBIDDEN, "This game is part of no tournament.")
    if reason is ev.CancelReason.REQUEUE:
        raise Refusal(Code.FORBIDDEN, "Only quick match requeues a table.")
    if draft.state.status is Status.FINISHED:
        raise Refusal(Code.NOT_PLAYING, "The game has finished. Only a ruling can void its result.")
    if draft.state.status is not Status.CANCELLED:
        draft.emit(ev.GameCancelled(reason, staff_id))


def require_playing(state: State) -> None:
    if state.status is not Status.PLAYING:
        raise Refusal(Code.NOT_PLAYING, f"The game is not being played: its status is {state.status}.")
