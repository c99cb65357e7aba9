"""Takes players out of their open games, because they may play no more."""

from collections.abc import Callable

from ninelives.events.store.errors import Damaged
from ninelives.projections.state import State, Status
from ninelives.service.games.failures import report_damage
from ninelives.service.games.seating import Seating
from ninelives.service.refusals import Refusal
from ninelives.service.rules import commands as do

# What becomes of a player's seat in a game that has been dealt.
InPlay = Callable[[State, int], do.Command | None]


def leave_games(seating: Seating, player_id: str, in_play: InPlay) -> bool:
    """Takes a player out of all their games. Gives whether one must be tried again later."""
    left_all = True
    for game_id in seating.open_games.held(player_id):
        if leave_game(seating, game_id, player_id, in_play):
            seating.open_games.release(player_id, game_id)
        else:
            left_all = False
    return not left_all


def leave_game(seating: Seating, game_id: str, player_id: str, in_play: InPlay) -> bool:
    """Takes a player out of a lobby, or does `in_play`. False if the game refuses that for now."""

    def intent(state: State) -> do.Command | None:
        if (seat := state.seat_of(player_id)) is None or state.over or not state.players[seat].alive:
            return None
        return do.Leave(seat) if state.status is Status.LOBBY else in_play(state, seat)

    try:
        if (game := seating.games.find(game_id)) is None:
            return True
        steps = [intent]
        if game.state.status is Status.PAUSED and isinstance(forfeit := intent(game.state), do.Forfeit):
            # A paused game takes no forfeit. If that waited for the resume, the clock could win it for them.
            resume, pause = do.Resume(forfeit.staff_id), do.Pause(forfeit.staff_id)
            steps = [lambda state: resume, intent, lambda state: None if state.over else pause]
        for step in steps:
            seating.games.run(game_id, step, seating.clock.now_ms())
    except Damaged as damage:
        report_damage(damage)
    except Refusal:
        return False
    return True
