"""The body of a response of server-sent events. It keeps no buffer: it pulls each frame as it can send it."""

import random
import socket
from abc import ABC, abstractmethod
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
from ninelives.service.live.waiters import Waiter
from ninelives.service.refusals import Code, Refusal

# A reader that leaves this much unread for this long is dropped. It resumes from its cursor.
SEND_BUFFER_BYTES = 64 * 1024
SLOW_READER_S = 10
# So is one whose network has gone silent. TCP alone would keep it, and its presence, for 15 minutes.
UNACKNOWLEDGED_MS = 30_000
RECONNECT_MS = 500
_RETRY_MS = 250


class EventStream(ABC):
    """Sends frames and heartbeats, and holds its place at the hub until the server closes it."""

    _over = False

    def __init__(self, query: Json) -> None:
        # The body outlives the request's context, so it takes what it needs from that now.
        self._hub, self._accounts, self._clock = services.hub, services.accounts, services.clock
        self._caller: Caller = g.caller
        self._request_id: str = g.request_id
        usual_ms = services.settings.heartbeat_ms
        self._heartbeat_ms: int = min(query.get("heartbeat_ms", usual_ms), usual_ms)
        self._compressed = query.get("compress") and parsing.takes_gzip()

    @abstractmethod
    def _news(self) -> bytes:
        """The frames that are due, if any."""

    def _next_look_ms(self) -> int:
        """When to look for news even with no wake-up."""
        return self._clock.now_ms() + self._heartbeat_ms

    def _begin(self, first: bytes, waiter: Waiter) -> None:
        self._first, self._waiter = b"retry: %d\n%b" % (RECONNECT_MS, first), waiter
        if connection := waiter.connection:
            self._usual_timeout_s = connection.gettimeout()
            connection.settimeout(SLOW_READER_S)
            with suppress(OSError):
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
                if option := getattr(socket, "TCP_USER_TIMEOUT", None):
                    connection.setsockopt(socket.IPPROTO_TCP, option, UNACKNOWLEDGED_MS)

    def response(self) -> Response:
        headers = {"Cache-Control": "no-cache, no-store, no-transform", "X-Accel-Buffering": "no"}
        if self._compressed:
            headers["Content-Encoding"] = "gzip"
        return Response(self, content_type="text/event-stream", headers=headers, direct_passthrough=True)

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from gzipped(self._frames()) if self._compressed else self._frames()
        finally:
            # Some servers, Werkzeug's for one, do not call `close` when the client has reset the connection.
            self._hub.leave(self._waiter)

    def close(self) -> None:
        self._hub.leave(self._waiter)
        # The connection is kept alive for further requests.
        if self._waiter.connection:
            with suppress(OSError):
                self._waiter.connection.settimeout(self._usual_timeout_s)

    def _news_if_signed_in(self) -> bytes:
        still_signed_in(self._accounts, self._caller)
        try:
            return self._news()
        except Refusal:
            # A player who was erased meanwhile has lost their seat too, which is not the cause.
            still_signed_in(self._accounts, self._caller)
            raise

    def _frames(self) -> Iterator[bytes]:
        yield self._first
        self._first = b""
        clock, heartbeat_ms = self._clock, self._heartbeat_ms
        # Streams that open together, as after a deploy, would otherwise beat together for ever.
        sent_ms = clock.now_ms() - random.randrange(heartbeat_ms * 2 // 3)
        while not self._over and self._hub.serves(self._waiter):
            try:
                frames, look_ms = self._news_if_signed_in(), self._next_look_ms()
                look_ms = min(look_ms, self._caller.expires_ms or look_ms)
            except Unavailable:
                # The stream outlasts Redis's absence, and catches up when it is back.
                frames, look_ms = b"", clock.now_ms() + _RETRY_MS
            except Exception as error:
                refusal = problems.refusal_for(error, self._request_id)
                yield frame(b"problem", problems.problem(refusal, self._request_id))
                return
            if frames or clock.now_ms() >= sent_ms + heartbeat_ms:
                yield frames or b": heartbeat\n\n"
                frames, sent_ms = b"", clock.now_ms()
            if not self._over:
                self._waiter.wait(min(sent_ms + heartbeat_ms, look_ms) - clock.now_ms())


def frame(event: bytes, data: Json, cursor: bytes | None = None) -> bytes:
    if cursor is None:
        return b"event: %b\ndata: %b\n\n" % (event, orjson.dumps(data))
    return b"event: %b\nid: %b\ndata: %b\n\n" % (event, cursor, orjson.dumps(data))


def still_signed_in(accounts: Accounts, caller: Caller) -> None:
    if not accounts.holding(caller.account.id, caller.token_id):
        raise Refusal(Code.UNAUTHENTICATED, "The token has been revoked.")


def lent_socket() -> socket.socket | None:
    """Where the server lends it, slow readers are dropped and those who hang up are noticed early."""
    return request.environ.get("gunicorn.socket")
