"""Taking a player out of all their open games, because they may play no more."""

from collections.abc import Callable

from ninelives.events.store.errors import Damaged
from ninelives.projections.state import State, Status
from ninelives.service.games.failures import report_damage
from ninelives.service.games.seating import Seating
from ninelives.service.refusals import Refusal
from ninelives.service.rules import commands as do


def leave_games(seating: Seating, player_id: str, in_play: Callable[[State, int], do.Command]) -> bool:
    """Leaves their lobbies, and does `in_play` in their running games. Gives whether one must wait."""

    def live_seat(state: State) -> int | None:
        seat = state.seat_of(player_id)
        return None if seat is None or state.over or not state.players[seat].alive else seat

    def intent(state: State) -> do.Command | None:
        if (seat := live_seat(state)) is None:
            return None
        return do.Leave(seat) if state.status is Status.LOBBY else in_play(state, seat)

    games, waiting = seating.games, False
    for game_id in seating.open_games.held(player_id):
        try:
            if games.find(game_id):
                games.run(game_id, intent, seating.clock.now_ms())
        except Damaged as damage:
            report_damage(damage)
        except Refusal:
            waiting = True
            continue
        seating.open_games.release(player_id, game_id)
    return waiting
