"""Reading from a client, so that one who sends too much, or too slowly, holds up nobody else."""

import socket
import struct
import sys
import time
from contextlib import suppress
from typing import Any

import gevent

# Longer than the idle timeout of common routers, which would otherwise reuse a closed connection.
KEEP_ALIVE_S = 95
BODY_WITHIN_S = 30
# A body that nobody read is skipped if it is no longer than this. Otherwise its connection is closed.
MAX_SKIPPED_BYTES = 64 * 1024
LINGER_S = 10
_READ_BYTES = 8 * 1024
_DISCARDED = bytearray(256 * 1024)
_TURN_S = 0.001
# Linux's tcp_info, as far as tcpi_last_data_recv. It counts in ticks of up to 10 ms.
_SINCE_DATA_MS = struct.Struct("52xI")
_TICK_MS = 10


class Reader:
    """What gunicorn's parser reads from. A socket's own timeout would start again at each byte."""

    def __init__(self, client: socket.socket) -> None:
        self._client = client
        self._until_s = 0.0
        self._more_waiting = False
        # Until then, any wait was of the client's own making.
        self._free_s = 0.0

    def allow(self, seconds: float) -> None:
        self._until_s = time.monotonic() + seconds

    def await_next_request(self) -> None:
        self._free_s = time.monotonic()
        self.allow(KEEP_ALIVE_S)

    def unread_ms(self) -> int:
        """How long the request lay on this machine before we read it. 0 where that cannot be told."""
        if sys.platform != "linux":
            return 0
        try:
            told = self._client.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _SINCE_DATA_MS.size)
            waited_ms: int = _SINCE_DATA_MS.unpack(told)[0]
        except (OSError, struct.error):
            return 0
        return min(waited_ms, int((time.monotonic() - self._free_s) * 1_000)) if waited_ms > _TICK_MS else 0

    def recv(self, _: int) -> bytes:
        # gevent switches only when a read would block, which a fast sender's never does.
        if self._more_waiting:
            gevent.sleep(_TURN_S)
            self._free_s = time.monotonic()
        self._client.settimeout(self._left_s())
        try:
            chunk = self._client.recv(_READ_BYTES)
        finally:
            # Bounds a reply that is never read.
            self._client.settimeout(KEEP_ALIVE_S)
        self._more_waiting = len(chunk) == _READ_BYTES
        return chunk

    def linger(self) -> None:
        """Before closing on a client that is still sending: a reset could cost it the reply."""
        self.allow(LINGER_S)
        with suppress(OSError):
            self._client.shutdown(socket.SHUT_WR)
            while True:
                self._client.settimeout(self._left_s())
                if not self._client.recv_into(_DISCARDED):
                    return
                gevent.sleep(_TURN_S)

    def _left_s(self) -> float:
        if (left_s := self._until_s - time.monotonic()) <= 0:
            raise TimeoutError
        return left_s


def is_stuck_in(body: Any) -> bool:
    """Whether too much of gunicorn's request body is unread for the connection to serve another request."""
    if hasattr(body.reader, "length"):
        return bool(body.failed or body.reader.length > MAX_SKIPPED_BYTES)
    # It is chunked, and the parser is dropped after the last chunk.
    return bool(body.failed or body.reader.parser)
