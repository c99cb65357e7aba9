"""Giving up a request's place, in order to wait for something else."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from flask import g

from ninelives.service.api.callers import address
from ninelives.service.api.current import services
from ninelives.service.games.games import Game
from ninelives.service.overload.admission import Priority

MAX_LIGHT_EVENTS = 50


def step_aside() -> None:
    services.admission.leave(g.turn)


@contextmanager
def heavy_read(urgent: bool = False) -> Iterator[None]:
    """For reading a whole history. It also serves as a decorator, beneath `@Operation`."""
    step_aside()
    if not urgent:
        services.admission.require_room(Priority.ORDINARY)
    with services.heavy_reads.turn(g.who.id if "who" in g else address(), urgent=urgent):
        yield


def reading_after(game: Game, seq: int, written: bool = False) -> AbstractContextManager[None]:
    """Catching up from far back is a heavy read.

    It is urgent for a seat at a running game, and as the reply to something that has been `written`.
    """
    state = game.state
    if state.version - seq <= MAX_LIGHT_EVENTS:
        return nullcontext()
    return heavy_read(urgent=written or (not state.over and state.seat_of(g.who.id) is not None))
