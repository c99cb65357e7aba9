"""One Redis server, and a bounded pool of connections to it."""

import queue
from collections.abc import Callable, Sequence
from typing import Any

import hiredis
import redis

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.url import Address, describe

Command = tuple[str | bytes | int, ...]
MAX_CONNECTIONS = 64
# Short, so that a Redis that hangs gives callers a prompt error.
TIMEOUT_S = 2.0


_pack: Callable[[Any], bytes] = hiredis.pack_command


class Node:
    """Uses redis-py's connections directly.

    Its pool and client cost more CPU than the append itself, and cannot keep a WAIT on the
    connection that wrote.
    """

    def __init__(self, address: Address, options: dict[str, Any], tls: bool) -> None:
        self.address = address
        self._options = options
        self._tls = tls
        self._idle: list[Any] = []
        # A token for each connection that may be in use. A queue of them is far cheaper than a Semaphore.
        self._free: queue.SimpleQueue[None] = queue.SimpleQueue()
        for _ in range(MAX_CONNECTIONS):
            self._free.put(None)

    def connection(self) -> Any:
        """A new connection, outside the pool. It connects when first used."""
        host, port = self.address
        timeouts = {"socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
        options = {**timeouts, "protocol": 2, "driver_info": None, **self._options}
        if not port:
            return redis.UnixDomainSocketConnection(path=host, **options)  # type: ignore[abstract, no-untyped-call]
        kind = redis.SSLConnection if self._tls else redis.Connection
        return kind(host=host, port=port, socket_keepalive=True, **options)

    def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """One round trip. An error that Redis replies with stands in the list, in its command's place."""
        try:
            self._free.get(timeout=TIMEOUT_S)
        except queue.Empty:
            raise Unavailable(f"every connection to Redis at {describe(self.address)} is busy") from None
        try:
            packed = b"".join(map(_pack, commands))
            if (idle := self._take_idle()) is not None:
                try:
                    return self._send(idle, packed, len(commands))
                except redis.ConnectionError:
                    # Redis has restarted or dropped idle clients. All our commands are safe to send twice.
                    self.close()
            return self._send(self.connection(), packed, len(commands))
        except redis.AuthenticationError as error:
            raise Unavailable(
                f"Redis at {describe(self.address)} wants another user name or password"
            ) from error
        except (redis.RedisError, OSError) as error:
            raise Unavailable(f"Redis at {describe(self.address)} is not answering: {error}") from error
        finally:
            self._free.put(None)

    def ask(self, *command: str | bytes | int) -> Any:
        (reply,) = self.exchange([command])
        if isinstance(reply, redis.ResponseError):
            raise Unavailable(f"Redis at {describe(self.address)} refused {command[0]!s}: {reply}") from reply
        return reply

    def info(self, *sections: str) -> dict[str, str]:
        lines = self.ask("INFO", *sections).decode(errors="replace").splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    def close(self) -> None:
        while (idle := self._take_idle()) is not None:
            idle.disconnect()

    def _take_idle(self) -> Any:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _send(self, connection: Any, packed: bytes, count: int) -> list[Any]:
        connection.send_packed_command([packed], check_health=False)
        replies = []
        for _ in range(count):
            try:
                replies.append(connection.read_response())
            except redis.ResponseError as error:
                replies.append(error)
        self._idle.append(connection)
        return replies
