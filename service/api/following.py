"""Following a game as it happens: long polls and server-sent events. Neither keeps a buffer: both pull."""

import random
import socket
from collections.abc import Iterator
from contextlib import suppress

import orjson
from flask import Response, g, request

from ninelives.events.chain import Json
from ninelives.events.store.errors import Unavailable
from ninelives.service.accounts.accounts import Accounts, Caller
from ninelives.service.api import parsing, problems
from ninelives.service.api.compression import gzipped
from ninelives.service.api.current import services
from ninelives.service.games.followers import Waiter
from ninelives.service.games.games import Game
from ninelives.service.refusals import Code, Refusal

# A reader that leaves this much unread for this long is dropped. It resumes from its cursor.
SEND_BUFFER_BYTES = 64 * 1024
SLOW_READER_S = 10
RECONNECT_MS = 500
_RETRY_MS = 250


def wait_for_news(game: Game, wait_ms: int) -> Game:
    """The game once it has changed, or as it is when the wait ends."""
    followers, caller = services.followers, g.caller
    until_ms, known = g.received_ms + min(wait_ms, services.settings.max_wait_ms), game.receipt["hash"]
    waiter = followers.join(caller.account.id, game, _connection())
    try:
        while True:
            game = followers.latest(waiter)
            _still_signed_in(services.accounts, caller)
            now_ms = services.clock.now_ms()
            if game.receipt["hash"] != known or now_ms >= until_ms or not followers.serves(waiter):
                return game
            waiter.wait(
                min(until_ms, followers.overdue_ms(waiter.watch), now_ms + services.settings.heartbeat_ms)
                - now_ms
            )
    finally:
        followers.leave(waiter)


class Stream:
    """The body of an event stream. It holds its place among the followers until the server closes it."""

    def __init__(self, game: Game, after: int, query: Json) -> None:
        # The body outlives the request's context, so it takes what it needs from that now.
        self._followers, self._updates, self._accounts = (
            services.followers,
            services.updates,
            services.accounts,
        )
        self._clock, usual_ms = services.clock, services.settings.heartbeat_ms
        self._heartbeat_ms: int = min(query.get("heartbeat_ms", usual_ms), usual_ms)
        self._compressed = query.get("compress") and parsing.takes_gzip()
        self._caller: Caller = g.caller
        self._request_id: str = g.request_id
        self._first = f"retry: {RECONNECT_MS}\n".encode() + self._frame(game, after)
        connection = _connection()
        self._waiter: Waiter = self._followers.join(g.who.id, game, connection)
        if connection:
            self._usual_timeout_s = connection.gettimeout()
            connection.settimeout(SLOW_READER_S)
            with suppress(OSError):
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)

    def response(self) -> Response:
        headers = {"Cache-Control": "no-cache, no-store, no-transform", "X-Accel-Buffering": "no"}
        if self._compressed:
            headers["Content-Encoding"] = "gzip"
        return Response(self, content_type="text/event-stream", headers=headers)

    def __iter__(self) -> Iterator[bytes]:
        return gzipped(self._frames()) if self._compressed else self._frames()

    def _frames(self) -> Iterator[bytes]:
        yield self._first
        self._first = b""
        clock, heartbeat_ms = self._clock, self._heartbeat_ms
        # Streams that open together, as after a deploy, would otherwise beat together for ever.
        sent_ms = clock.now_ms() - random.randrange(heartbeat_ms * 2 // 3)
        while not self._over and self._followers.serves(self._waiter):
            try:
                frame = self._news()
                look_ms = self._followers.overdue_ms(self._waiter.watch)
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
        self._followers.leave(self._waiter)
        # The connection is kept alive for further requests.
        if self._waiter.connection:
            self._waiter.connection.settimeout(self._usual_timeout_s)

    def _news(self) -> bytes | None:
        game = self._followers.latest(self._waiter)
        _still_signed_in(self._accounts, self._caller)
        if game.receipt["hash"] == self._hash:
            return None
        self._updates.check_cursor(game, self._seq, self._hash)
        return self._frame(game, self._seq)

    def _frame(self, game: Game, after: int) -> bytes:
        update = orjson.dumps(self._updates.update_for(self._caller.account, game, after))
        self._seq, self._hash, self._over = game.state.version, game.receipt["hash"], game.state.over
        return b"event: update\nid: %d\ndata: %b\n\n" % (self._seq, update)


def _still_signed_in(accounts: Accounts, caller: Caller) -> None:
    if not accounts.holding(caller.account.id, caller.token_id):
        raise Refusal(Code.UNAUTHENTICATED, "The token has been revoked.")


def _connection() -> socket.socket | None:
    """Where the server lends it, slow readers are dropped and those who hang up are noticed early."""
    return request.environ.get("gunicorn.socket")
