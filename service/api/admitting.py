"""When a request really arrived, and giving up its place in order to wait for something else."""

import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from wsgiref.types import WSGIEnvironment

from flask import g

from ninelives.service.api.current import services
from ninelives.service.games.games import Game
from ninelives.service.overload.admission import Priority

# Linux's tcp_info, as far as tcpi_last_data_recv. It counts in ticks of up to 10 ms.
_SINCE_DATA_MS = struct.Struct("52xI")
_TICK_MS = 10
MAX_LIGHT_EVENTS = 50


def unread_ms(environ: WSGIEnvironment) -> int:
    """How long ago the request's last byte reached this machine. 0 where that cannot be told."""
    if sys.platform != "linux" or (connection := environ.get("gunicorn.socket")) is None:
        return 0
    try:
        told = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _SINCE_DATA_MS.size)
        waited_ms: int = _SINCE_DATA_MS.unpack(told)[0]
    except (OSError, struct.error):
        return 0
    return waited_ms if waited_ms > _TICK_MS else 0


def step_aside() -> None:
    services.admission.leave(g.turn)


@contextmanager
def heavy_read(urgent: bool = False) -> Iterator[None]:
    """For reading a game's whole history. It also serves as a decorator, beneath `@Operation`."""
    step_aside()
    services.admission.require_room(Priority.FOLLOWING if urgent else Priority.ORDINARY)
    with services.heavy_reads.turn(g.who.id, urgent=urgent):
        yield


def reading_after(game: Game, seq: int) -> AbstractContextManager[None]:
    """Catching up from far back is a heavy read, and an urgent one for a seat at a running game."""
    if game.state.version - seq <= MAX_LIGHT_EVENTS:
        return nullcontext()
    return heavy_read(urgent=not game.state.over and game.state.seat_of(g.who.id) is not None)
