"""A request's slot: whose share it counts against, waiting for it, and giving it up early."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from flask import g, request

from ninelives.projections.state import Status
from ninelives.service.api import callers
from ninelives.service.api.current import current_services, services
from ninelives.service.games.games import Game
from ninelives.service.overload.admission import Priority, Slot
from ninelives.service.overload.shares import CROWD, FILES, Share

MAX_LIGHT_EVENTS = 50


def unread_ms() -> int:
    """How long the request lay on this machine before it was read, where the server can tell."""
    measure = request.environ.get("ninelives.unread_ms")
    return int(measure()) if measure else 0


def share_of_token(token: str) -> Share:
    """For a route that goes on to verify the token."""
    if not token:
        return share_of_anyone()
    shares = current_services().shares
    return shares.known(token) or shares.unverified(token, callers.address())


def share_of_anyone(kind: str = "requests") -> Share:
    """For a route that may never verify a token, so that one which is made up must earn no share."""
    if (share := services.shares.known(callers.bearer())) and share.account_id:
        return share
    return services.shares.named(f"{kind} {callers.address()}", FILES if kind == "files" else CROWD)


def is_seated(share: Share, game: Game | None) -> bool | None:
    """Tells from what the process has cached. A lobby may have gained a player since, so that is unknown."""
    if game is None or share.account_id is None:
        return None
    state, seat = game.state, game.state.seat_of(share.account_id)
    if seat is None:
        return None if state.status is Status.LOBBY else False
    return state.players[seat].alive and not state.over


@contextmanager
def holding(slot: Slot) -> Iterator[None]:
    services.admission.enter(slot)
    g.slot = slot
    try:
        yield
    finally:
        services.admission.leave(slot)


def unrouted() -> AbstractContextManager[None]:
    """A slot for a request that matched no route, since those can come in floods too."""
    return holding(Slot(None, share_of_anyone(), time.monotonic() - unread_ms() / 1_000))


def release_slot() -> None:
    """Gives up the request's slot, in order to wait for something else."""
    services.admission.leave(g.slot)


@contextmanager
def heavy_read(patient: bool = False) -> Iterator[None]:
    """Moves to the slow lane, to read a whole history. It is also a decorator, beneath `@Operation`."""
    slot: Slot = g.slot
    if slot.is_open and slot.lane is Priority.SLOW:
        yield
        return
    release_slot()
    with holding(Slot(Priority.SLOW, slot.share, time.monotonic(), seated=slot.seated, patient=patient)):
        yield


def reading_after(game: Game, seq: int, written: bool = False) -> AbstractContextManager[None]:
    """Makes catching up from far back a heavy read.

    It is not refused to a seat at a running game, nor as the reply to something that has been `written`.
    """
    state = game.state
    if state.version - seq <= MAX_LIGHT_EVENTS:
        return nullcontext()
    return heavy_read(patient=written or (not state.over and state.seat_of(g.who.id) is not None))
