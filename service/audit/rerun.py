"""Plays a game again through the rules, from its seed and its causes, and compares every event."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, cast

from ninelives.events import game as ev
from ninelives.events.actions import Signed
from ninelives.events.base import SeatEvent
from ninelives.events.chain import Entry
from ninelives.events.codec import GAME, TooNew, Undecodable
from ninelives.events.seeds import SEED_BYTES
from ninelives.projections.history import answer_behind, begins_append
from ninelives.projections.state import State
from ninelives.service.audit.authorship import move_signature_error
from ninelives.service.audit.chains import unknown_type
from ninelives.service.audit.differences import difference
from ninelives.service.audit.faults import Fault, Place
from ninelives.service.audit.validation import is_hex
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.lobby import create


class Rerun(NamedTuple):
    # After the last append that was found right.
    state: State | None
    fault: Fault | None


class _Wrong(Exception):
    """The event in hand is not what the rules allow."""


def rerun(game_id: str, log: list[Entry], running: bool) -> Rerun:
    """Plays the log again, up to its first fault. It must be well shaped, as `intact_part` leaves it."""
    state: State | None = None
    draft: Draft | None = None
    due: list[tuple[int, ev.GameEvent]] = []
    last_ms = 0
    for seq, entry in enumerate(log, 1):
        if fault := unknown_type(Place.GAME, entry, GAME.types):
            return Rerun(state, fault)
        try:
            if entry["at_ms"] < last_ms:
                raise _Wrong(f"its time is {last_ms - entry['at_ms']} ms before that of the event before it")
            last_ms = entry["at_ms"]
            if not due:
                decided_ms = log[seq]["at_ms"] if seq < len(log) else last_ms
                draft = _decide(state, entry, decided_ms, log) if state else _create(game_id, log)
                due = draft.events[::-1]
            _compare(entry, *due.pop())
        except TooNew as newer:
            return Rerun(state, Fault(Place.GAME, seq, str(newer), unknown_version=True))
        except (_Wrong, Undecodable) as wrong:
            return Rerun(state, Fault(Place.GAME, seq, str(wrong)))
        except Refusal as refusal:
            return Rerun(state, Fault(Place.GAME, seq, _refused(refusal)))
        if draft and not due:
            state = draft.state
    if due:
        reason = f"it is missing: the rules call for {due[-1][1].TYPE} here"
    elif state is None or not (running or state.over):
        reason = "it is missing: the record stops before the game is over"
    else:
        return Rerun(state, None)
    return Rerun(state, Fault(Place.GAME, len(log) + 1, reason))


def _create(game_id: str, log: list[Entry]) -> Draft:
    entry, event = log[0], GAME.decode(log[0])
    if not isinstance(event, ev.GameCreated):
        raise _Wrong(f"it is {event.TYPE}, and a game begins with {ev.GameCreated.TYPE}")
    if not is_hex(event.server_seed, 2 * SEED_BYTES):
        raise _Wrong(f"the server's seed is not {2 * SEED_BYTES} lower-case hex digits")
    second = GAME.decode(log[1]) if log[1:] and log[1]["type"] == ev.StakesSet.TYPE else None
    command = do.Create(
        players=event.players,
        max_players=event.max_players,
        visibility=event.visibility,
        options=event.options,
        app_id=event.app_id,
        hosted_by_app=event.hosted_by_app,
        auto_start=event.auto_start,
        rematch_of=event.rematch_of,
        lobby_idle_ms=event.lobby_idle_ms,
        rules_version=event.rules_version,
        seed_hash=event.seed_hash,
        stakes=second if isinstance(second, ev.StakesSet) else ev.NO_STAKES,
    )
    return create(game_id, event.server_seed, command, entry["at_ms"])


def _signature_in(following: list[Entry]) -> Signed | None:
    """The signature in the event after a move, if it is one. A malformed one fails in its turn."""
    with suppress(Undecodable):
        if following and following[0]["type"] == ev.MoveSigned.TYPE:
            return cast("ev.MoveSigned", GAME.decode(following[0])).signed
    return None


def _decide(state: State, entry: Entry, decided_ms: int, log: list[Entry]) -> Draft:
    if state.deadline_ms is None:
        raise _Wrong("it comes after the end of the game")
    command = _command_behind(GAME.decode(entry), state)
    if isinstance(command, do.Act | do.Concede) and (signed := _signature_in(log[entry["seq"] :])):
        answer = command.answer if isinstance(command, do.Act) else None
        if reason := move_signature_error(signed, state.id, log[: entry["seq"] - 1], answer):
            raise _Wrong(reason)
        seat = command.seat
        command = do.Act(seat, replace(answer, signed=signed)) if answer else do.Concede(seat, signed)
    # A request that was overtaken bears the time of the event before it, so it may have come any earlier.
    received_ms = entry["at_ms"] if entry["at_ms"] > state.at_ms else 0
    draft = decide(state, command, received_ms, decided_ms)
    if draft.events:
        return draft
    if isinstance(command, do.Expire | do.Extend):
        what = "timed out" if isinstance(command, do.Expire) else "was extended"
        raise _Wrong(f"it {what} {state.deadline_ms - entry['at_ms']} ms before its deadline")
    raise _Wrong(f"it is {entry['type']}, which would change nothing here, so the rules record none")


def _command_behind(cause: ev.GameEvent, state: State) -> do.Command:
    if not begins_append(cause):
        raise _Wrong(f"it is {cause.TYPE}, and nothing has happened that calls for one")
    if isinstance(cause, ev.PlayerJoined):
        return do.Join(cause.player_id, cause.bot, cause.quick_match, cause.seed, cause.seed_hash)
    # The rules trust their caller for this, and seat -1 would pass for the last seat.
    if isinstance(cause, SeatEvent) and not 0 <= cause.seat < len(state.players):
        raise _Wrong(f"nobody sits at seat {cause.seat}")
    match cause:
        case ev.Answered():
            answer = answer_behind(cause)
            return do.Act(cause.seat, answer) if answer else do.Expire()
        case (
            ev.NopeWindowClosed()
            | ev.ReadyCheckFailed()
            | ev.RevealMissed()
            | ev.CheckInClosed()
            | ev.GameResumed(staff_id=None)
            | ev.GameCancelled(reason=ev.CancelReason.IDLE)
        ):
            return do.Expire()
        case ev.PlayerCheckedIn():
            return do.Join(cause.player_id, seed=cause.seed, seed_hash=cause.seed_hash)
        case ev.SeedAdded():
            return do.AddSeed(cause.seat, cause.seed)
        case ev.SeedSealed():
            return do.SealSeed(cause.seat, cause.seed_hash)
        case ev.SeedRevealed():
            return do.Reveal(cause.seat, cause.seed, cause.next_seed_hash)
        case ev.SeedWithheld():
            return do.Reveal(cause.seat, None, cause.next_seed_hash)
        case ev.RollCalled():
            return do.CallRoll(cause.waiting_for)
        case ev.BotsRequested():
            return do.RequestBots(cause.seat, cause.after_ms)
        case ev.GameCancelled(reason=ev.CancelReason.REQUEUE):
            return do.Requeue()
        case ev.ReadyCheckOpened():
            return do.Start(cause.first_seat)
        case ev.PlayerLeft():
            return do.Leave(cause.seat)
        case ev.PlayerRemoved():
            return do.Remove(cause.seat)
        case ev.GameStarted():
            return do.Start(cause.first_seat if cause.first_seat_named else None)
        case ev.PlayerConceded():
            return do.Concede(cause.seat)
        case ev.PlayerForfeited():
            return do.Forfeit(cause.seat, cause.staff_id)
        case ev.PlayerReturned():
            return do.ComeBack(cause.seat)
        case ev.PromptExtended() | ev.LobbyExtended():
            return do.Extend()
        case ev.GamePaused():
            return do.Pause(cause.staff_id)
        case ev.GameResumed(staff_id=str(staff_id)):
            return do.Resume(staff_id)
        case ev.GameCancelled(staff_id=str(staff_id)):
            return do.Cancel(cause.reason, staff_id)
        case ev.GameCancelled():
            raise _Wrong("it does not say whose key cancelled the game")
        case _:
            raise _Wrong(f"it is {cause.TYPE}, which cannot happen here")


def _compare(entry: Entry, at_ms: int, event: ev.GameEvent) -> None:
    try:
        reason = difference(entry, event)
    except TypeError:
        reason = "the rules give it a deadline too large for a record to hold"
    if reason:
        raise _Wrong(reason)
    if entry["at_ms"] != at_ms:
        raise _Wrong(f"its time is {entry['at_ms'] - at_ms} ms after the decision that it is part of")


def _refused(refusal: Refusal) -> str:
    if refusal.code is Code.TOO_LATE:
        return f"it was accepted {refusal.extras['late_by_ms']} ms after its deadline"
    return f'the rules refuse it as {refusal.code}: "{refusal.detail}"'
