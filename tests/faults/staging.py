"""Games set up through the use cases, with no web process."""

import time

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.terms import Entrant, Options
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.deadlines.uptime import UptimeVerdict
from ninelives.service.rules import commands as do

PLAYERS = [Account(f"{seat:020}", Role.PLAYER, None, 0) for seat in range(3)]


def now_ms():
    """Redis runs on this machine, so this is its clock too."""
    return time.time_ns() // 1_000_000


class AlwaysUp:
    def at_deadline(self, *_):
        return UptimeVerdict.WAS_UP


def started(wired, turn_ms=600_000, game_id=None):
    entrants = tuple(Entrant(each.id) for each in PLAYERS)
    terms = do.Create(entrants, len(entrants), options=Options(turn_ms, turn_ms, turn_ms), auto_start=True)
    return wired.seating.open_game(game_id or wired.seating.new_game_id(), terms).state


def move(wired, state):
    """A draw or, after a Kitten, its placing. Gives the new state."""
    placing = state.kitten_out
    kind = ActionType.PLACE_KITTEN if placing else ActionType.DRAW
    action = Action(kind, state.prompt.id, position=len(state.draw_pile) if placing else None)
    wired.playing.act(PLAYERS[state.turn.seat], state.id, Answer(action), wired.clock.now_ms())
    return wired.games.cached(state.id).state


def stored(redis, key):
    return redis.ask("XRANGE", key, "-", "+")


def rewrite(redis, key, appends):
    """In one step, as far as any other client can tell."""
    adds = [("XADD", key, position, *fields) for position, fields in appends]
    redis.node.exchange([("MULTI",), ("DEL", key), *adds, ("EXEC",)])
