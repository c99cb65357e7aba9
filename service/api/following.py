"""Following a game as it happens: long polls and server-sent events. Neither keeps a buffer: both pull."""

import random
import socket
from collections.abc import Iterator
from contextlib import suppress

import orjson

from ninelives.events.store.errors import Unavailable
from ninelives.service.accounts.accounts import Caller
from ninelives.service.api import problems
from ninelives.service.api.routing import Call
from ninelives.service.games.followers import Followers, Waiter
from ninelives.service.games.games import Game
from ninelives.service.refusals import Code, Refusal
from ninelives.service.wiring import Services

# A reader that leaves this much unread for this long is dropped. It resumes from its cursor.
SEND_BUFFER_BYTES = 64 * 1024
SLOW_READER_S = 10
RECONNECT_MS = 500
_RETRY_MS = 250


def wait_for_news(call: Call, game: Game, wait_ms: int) -> Game:
    """The game once it has changed, or as it is when the wait ends."""
    services, hub, caller = call.services, call.hub, call.caller
    assert caller
    until_ms, known = call.received_ms + wait_ms, game.receipt["hash"]
    waiter = hub.join(caller.account.id, game, call.environ["gunicorn.socket"])
    try:
        while True:
            game = hub.latest(waiter)
            _still_signed_in(services, caller)
            now_ms = services.clock.now_ms()
            if game.receipt["hash"] != known or now_ms >= until_ms or not hub.serves(waiter):
                return game
            waiter.wait(
                min(until_ms, hub.overdue_ms(waiter.watch), now_ms + services.settings.heartbeat_ms) - now_ms
            )
    finally:
        hub.leave(waiter)


class Stream:
    """The body of an event stream. It holds its place in the hub until the server closes it."""

    def __init__(self, call: Call, game: Game, after: int) -> None:
        assert call.caller
        self._ctx: Services = call.services
        self._hub: Followers = call.hub
        self._caller = call.caller
        self._request_id = call.request_id
        self._first = f"retry: {RECONNECT_MS}\n".encode() + self._frame(game, after)
        connection = call.environ["gunicorn.socket"]
        self._waiter: Waiter = self._hub.join(call.who.id, game, connection)
        self._usual_timeout_s = connection.gettimeout()
        connection.settimeout(SLOW_READER_S)
        with suppress(OSError):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)

    def __iter__(self) -> Iterator[bytes]:
        yield self._first
        self._first = b""
        clock, heartbeat_ms = self._ctx.clock, self._ctx.settings.heartbeat_ms
        # Streams that open together, as after a deploy, would otherwise beat together for ever.
        sent_ms = clock.now_ms() - random.randrange(heartbeat_ms * 2 // 3)
        while not self._over and self._hub.serves(self._waiter):
            try:
                frame = self._news()
                look_ms = self._hub.overdue_ms(self._waiter.watch)
            except Unavailable:
                # The stream outlasts Redis's absence, and catches up when it is back.
                frame, look_ms = None, clock.now_ms() + _RETRY_MS
            except Exception as error:
                body = problems.problem(problems.refusal_for(error, self._request_id), self._request_id)
                yield b"event: problem\ndata: " + orjson.dumps(body) + b"\n\n"
                return
            if frame or clock.now_ms() >= sent_ms + heartbeat_ms:
                yield frame or b": heartbeat\n\n"
                frame, sent_ms = None, clock.now_ms()
            if not self._over:
                self._waiter.wait(min(sent_ms + heartbeat_ms, look_ms) - clock.now_ms())

    def close(self) -> None:
        self._hub.leave(self._waiter)
        # The connection is kept alive for further requests.
        self._waiter.connection.settimeout(self._usual_timeout_s)

    def _news(self) -> bytes | None:
        game = self._hub.latest(self._waiter)
        _still_signed_in(self._ctx, self._caller)
        if game.receipt["hash"] == self._hash:
            return None
        self._ctx.updates.check_cursor(game, self._seq, self._hash)
        return self._frame(game, self._seq)

    def _frame(self, game: Game, after: int) -> bytes:
        update = orjson.dumps(self._ctx.updates.update_for(self._caller.account, game, after))
        self._seq, self._hash, self._over = game.state.version, game.receipt["hash"], game.state.over
        return b"event: update\nid: %d\ndata: %b\n\n" % (self._seq, update)


def _still_signed_in(services: Services, caller: Caller) -> None:
    if not services.accounts.holding(caller.account.id, caller.token_id):
        raise Refusal(Code.UNAUTHENTICATED, "The token has been revoked.")
