"""Checks that the events of an annex make sense beside their game."""

from ninelives.events.annex import AnnexEvent, DisputeOpened, DisputeRuled, SecretsRead
from ninelives.events.chain import Entry
from ninelives.events.codec import ANNEX, Undecodable
from ninelives.projections.state import State
from ninelives.service.audit.chains import unknown_type
from ninelives.service.audit.differences import difference
from ninelives.service.audit.faults import Fault, Place, quoted


def annex_fault(annex: list[Entry], game: State) -> Fault | None:
    """`annex` must be well shaped, and `game` is the state at the end of the log."""
    ruled: dict[str, bool] = {}
    for entry in annex:
        if fault := unknown_type(Place.ANNEX, entry, ANNEX.types):
            return fault
        try:
            event = ANNEX.decode(entry)
        except Undecodable as error:
            return Fault(Place.ANNEX, entry["seq"], str(error))
        if reason := difference(entry, event) or _stray(event, game) or _out_of_turn(event, ruled):
            return Fault(Place.ANNEX, entry["seq"], reason)
        if isinstance(event, DisputeOpened | DisputeRuled):
            ruled[event.dispute_id] = isinstance(event, DisputeRuled)
    return None


def _stray(event: AnnexEvent, game: State) -> str | None:
    about = event.seq if isinstance(event, SecretsRead | DisputeOpened) else event.game_seq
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


def _out_of_turn(event: AnnexEvent, ruled: dict[str, bool]) -> str | None:
    if isinstance(event, DisputeOpened) and event.dispute_id in ruled:
        return f"the dispute {quoted(event.dispute_id)} is opened for a second time"
    if isinstance(event, DisputeRuled):
        if event.dispute_id not in ruled:
            return f"it rules on the dispute {quoted(event.dispute_id)}, which has not been opened"
        if ruled[event.dispute_id]:
            return f"it rules on the dispute {quoted(event.dispute_id)} for a second time"
    return None
