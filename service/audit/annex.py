"""Checks that the events of an annex make sense beside their game."""

from bisect import bisect_right
from collections import defaultdict

from ninelives.events.actions import Answer
from ninelives.events.annex import (
    ActionRefused,
    AnnexEvent,
    DisputeOpened,
    DisputeRuled,
    Opening,
    SecretsRead,
)
from ninelives.events.chain import Entry
from ninelives.events.codec import ANNEX, Undecodable
from ninelives.projections.history import TimeAllowed, clock_changes
from ninelives.projections.state import State
from ninelives.service.audit.authorship import move_signature_error
from ninelives.service.audit.chains import unknown_type
from ninelives.service.audit.differences import difference
from ninelives.service.audit.faults import Fault, Place, quoted
from ninelives.service.refusals import Code
from ninelives.service.rules.lateness import late_by

# For each prompt, the time that it allowed from each event on.
_Clocks = dict[int, list[tuple[int, TimeAllowed | None]]]


def annex_fault(annex: list[Entry], game: State, log: list[Entry]) -> Fault | None:
    """Finds the first fault of a well-shaped annex. `game` is the state at the end of the verified `log`."""
    clocks: _Clocks = defaultdict(list)
    for seq, prompt, allowed in clock_changes(log if annex else ()):
        clocks[prompt].append((seq, allowed))
    ruled: dict[str, bool] = {}
    for entry in annex:
        if fault := unknown_type(Place.ANNEX, entry, ANNEX.types):
            return fault
        try:
            event = ANNEX.decode(entry)
        except Undecodable as error:
            return Fault(Place.ANNEX, entry["seq"], str(error))
        if event.TYPE not in game.shapes.versions:
            return Fault(Place.ANNEX, entry["seq"], f"the game's rules have no event {event.TYPE}")
        if (
            reason := difference(entry, game.shapes.written(event))
            or _stray(event, game)
            or _out_of_turn(event, ruled)
        ):
            return Fault(Place.ANNEX, entry["seq"], reason)
        if isinstance(event, ActionRefused) and (
            reason := _miscounted(event, game, clocks) or _missigned(event, game, log)
        ):
            return Fault(Place.ANNEX, entry["seq"], reason)
        if isinstance(event, Opening | DisputeRuled):
            ruled[event.dispute_id] = isinstance(event, DisputeRuled)
    return None


def _stray(event: AnnexEvent, game: State) -> str | None:
    about = event.seq if isinstance(event, SecretsRead | Opening) else event.game_seq
    for seq in (event.game_seq, about):
        if not 1 <= seq <= game.version:
            return f"it refers to event {seq} of the game, whose events are 1 to {game.version}"
    seat = None if isinstance(event, DisputeRuled) else event.seat
    # Seats close up in a lobby, so one that is empty at the end may have been taken at the time.
    if seat is not None and not 0 <= seat < min(game.terms.max_players, len(game.players) + len(game.former)):
        return f"nobody sat at seat {seat}"
    if isinstance(event, DisputeOpened):
        player_id = event.player_id
        if player_id not in game.former and game.seat_of(player_id) is None:
            return f"the dispute is opened by {quoted(player_id)}, who was never in the game"
    return None


def _miscounted(refused: ActionRefused, game: State, clocks: _Clocks) -> str | None:
    prompt, claimed_ms = refused.prompt, refused.late_by_ms
    if refused.action.prompt != prompt:
        return f"it is about prompt {prompt}, and its action answers prompt {refused.action.prompt}"
    if (refused.code == Code.TOO_LATE) != (claimed_ms is not None):
        return f"its `code` is {quoted(refused.code)}, and its `late_by_ms` is {quoted(claimed_ms)}"
    changes = clocks[prompt]
    known = bisect_right(changes, refused.game_seq, key=lambda change: change[0])
    allowed = changes[known - 1][1] if known else None
    if allowed is None:
        return None if claimed_ms is None else f"it is called late, and prompt {prompt} had no deadline then"
    late_ms = late_by(game, allowed, refused.received_ms, refused.think_ms)
    if late_ms == claimed_ms:
        return None
    past_ms = refused.received_ms - allowed.deadline_ms
    when = f"{abs(past_ms)} ms {'after' if past_ms > 0 else 'before'} the deadline of prompt {prompt}"
    excused = ", within the grace" * (past_ms > 0 and late_ms is None)
    return f"its `late_by_ms` is {quoted(claimed_ms)}, and it was received {when}{excused}"


def _missigned(refused: ActionRefused, game: State, log: list[Entry]) -> str | None:
    if refused.signed is None:
        return None
    return move_signature_error(
        refused.signed, game.id, log[: refused.game_seq], Answer(refused.action, refused.think_ms)
    )


def _out_of_turn(event: AnnexEvent, ruled: dict[str, bool]) -> str | None:
    if isinstance(event, Opening) and event.dispute_id in ruled:
        return f"the dispute {quoted(event.dispute_id)} is opened for a second time"
    if isinstance(event, DisputeRuled):
        if event.dispute_id not in ruled:
            return f"it rules on the dispute {quoted(event.dispute_id)}, which has not been opened"
        if ruled[event.dispute_id]:
            return f"it rules on the dispute {quoted(event.dispute_id)} for a second time"
    return None
