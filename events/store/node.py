"""One Redis server, reached through redis-py's client and pool."""

import queue
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any

import hiredis
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.group_commit import GroupCommit
from ninelives.events.store.url import Address, describe

Command = tuple[str | bytes | int, ...]
MIN_CONNECTIONS, MAX_CONNECTIONS = 2, 64
# A pool takes this fraction of the server's `maxclients`, since every process has one.
_SHARES = 16
IDLE_S = 30
# Short, so that a Redis that hangs gives callers a prompt error.
TIMEOUT_S = 2.0
OPTIONS: dict[str, Any] = {
    "socket_timeout": TIMEOUT_S,
    "socket_connect_timeout": TIMEOUT_S,
    "protocol": 2,
    "driver_info": None,
}
# Words in an error, and what to tell the operator.
_ADVICE = {
    "AuthenticationError": "wants another user name or password",
    "No connection available": "has every connection of this process busy: it is slow, or has few maxclients",
    "max number of clients": "has no room for a connection: raise maxclients, or lower ?max_connections=",
    "mismatch": "has a certificate for another name: use that name, or add ?ssl_check_hostname=false",
    "certificate verify failed": "is not trusted (certificate verify failed): add ?ssl_ca_certs=FILE to "
    "its URL, or ?ssl_cert_reqs=none if its host publishes no certificate",
}


class _Pool(redis.BlockingConnectionPool):
    def __init__(self, **options: Any) -> None:
        # redis-py's own packer encodes each argument in Python, which hiredis then does not need.
        packer = SimpleNamespace(pack=lambda *command: [hiredis.pack_command(command)])
        super().__init__(timeout=TIMEOUT_S, command_packer=packer, **options)  # type: ignore[no-untyped-call]
        self._used_s: dict[Any, float] = {}

    def ensure_connection(self, connection: Any) -> None:
        """Skips redis-py's poll, which costs as much as a command. A dead connection gets a retry."""
        self._used_s[connection] = time.monotonic()

    def grow_to(self, size: int) -> None:
        with self._free() as free:
            free += [None] * (size - self.max_connections)
            self.pool.maxsize = self.max_connections = max(size, self.max_connections)

    def close_idle(self, idle_s: float) -> None:
        with self._free() as free:
            for connection in filter(None, free):
                if time.monotonic() - self._used_s[connection] >= idle_s:
                    connection.disconnect()

    @contextmanager
    def _free(self) -> Iterator[list[Any]]:
        """Holds the free places, the last used first, away from other threads. None is an empty place."""
        free = []
        with suppress(queue.Empty):
            while True:
                free.append(self.pool.get_nowait())
        try:
            yield free
        finally:
            for each in reversed(free):
                self.pool.put_nowait(each)


class Node:
    def __init__(self, address: Address, options: dict[str, Any], tls: bool) -> None:
        self.address = host, port = address
        # How often the address was found to lead to a replica. Connections from before then are stale.
        self.demotions = 0
        kind = redis.SSLConnection if tls else redis.Connection if port else redis.UnixDomainSocketConnection
        where = {"host": host, "port": port, "socket_keepalive": True} if port else {"path": host}
        self._options = {**OPTIONS, **where, **options, "connection_class": kind}
        size = self._options.pop("max_connections", None)
        self._sized = size is not None
        # Redis may have restarted, or dropped idle clients. All our commands are safe to send twice.
        retry = Retry(NoBackoff(), 1, (redis.ConnectionError,))
        self._pool = _Pool(max_connections=size or MIN_CONNECTIONS, retry=retry, **self._options)
        self._client = redis.Redis(connection_pool=self._pool)
        self._client.response_callbacks.clear()
        self.writes = GroupCommit[Command](lambda commands: self.exchange(commands))

    def client(self, **options: Any) -> redis.Redis:
        """Makes an ordinary client with a pool of its own, for RQ or a subscriber."""
        retry = Retry(NoBackoff(), 1, (redis.ConnectionError, redis.TimeoutError, redis.ReadOnlyError))
        return redis.Redis.from_pool(redis.ConnectionPool(retry=retry, **self._options | options))

    def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """Sends commands in one round trip. An error that Redis replies with stands in the list."""
        try:
            if not self._sized:
                most = _fields(self._client.execute_command("INFO", "clients")).get("maxclients")  # type: ignore[no-untyped-call]
                self._pool.grow_to(min(int(most) // _SHARES, MAX_CONNECTIONS) if most else MAX_CONNECTIONS)
                self._sized = True
            replies = self._pipeline(commands)
            if redis.ReadOnlyError in map(type, replies):
                # After a failover behind one address, only new connections reach the new primary.
                self.demotions += 1
                self.close()
                replies = self._pipeline(commands)
            return replies
        except (redis.RedisError, OSError) as error:
            raise failure(f"Redis at {describe(self.address)}", error) from error

    def ask(self, *command: str | bytes | int) -> Any:
        (reply,) = self.exchange([command])
        if isinstance(reply, redis.ResponseError):
            raise Unavailable(f"Redis at {describe(self.address)} refused {command[0]!s}: {reply}") from reply
        return reply

    def info(self, *sections: str) -> dict[str, str]:
        return _fields(self.ask("INFO", *sections))

    def close_idle(self) -> None:
        self._pool.close_idle(IDLE_S)

    def close(self) -> None:
        """Connections in use are closed when their commands end."""
        self._pool.update_active_connections_for_reconnect()
        self._pool.close_idle(0)

    def _pipeline(self, commands: Sequence[Command]) -> list[Any]:
        pipeline = self._client.pipeline(transaction=False)
        for command in commands:
            pipeline.pipeline_execute_command(*command)
        return pipeline.execute(raise_on_error=False)


def failure(server: str, error: Exception) -> Unavailable:
    said = f"{type(error).__name__} {error}"
    advice = next((_ADVICE[words] for words in _ADVICE if words in said), f"is not answering: {error}")
    return Unavailable(f"{server} {advice}")


def _fields(info: bytes) -> dict[str, str]:
    return dict(line.split(":", 1) for line in info.decode(errors="replace").splitlines() if ":" in line)
