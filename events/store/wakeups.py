"""A process's shared subscriptions. A wake-up is only a hint: pub/sub drops messages."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import redis

from ninelives.events.store.client import Store
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Node

# Takes a channel and its message. None for a message means that some may have been missed.
Listener = Callable[[str, bytes | None], None]
_RECONNECT_S = 0.2
_PING_S = 5.0
_LOST = (redis.RedisError, OSError)


class Wakeups:
    """Sharded pub/sub, with a reader for each server."""

    def __init__(self, store: Store) -> None:
        self._topology = store.topology
        self._listeners: dict[str, Listener] = {}
        self._readers: dict[Node, _Reader] = {}
        self._homes: dict[str, _Reader | None] = {}
        self._layout: object = None

    def subscribe(self, channel: str, listener: Listener) -> None:
        self._listeners[channel] = listener
        self._homes.setdefault(channel, None)
        with suppress(Unavailable):
            self._place(channel)

    def unsubscribe(self, channel: str) -> None:
        self._listeners.pop(channel, None)
        if reader := self._homes.pop(channel, None):
            reader.drop(channel)

    def follow_topology(self) -> None:
        """After a failover or a resharding, move each channel to the server that now holds it."""
        if (layout := self._topology.layout()) != self._layout:
            for channel in list(self._homes):
                self._place(channel)
            self._layout = layout

    def _heard(self, channel: str, message: bytes | None) -> None:
        if listener := self._listeners.get(channel):
            listener(channel, message)

    def _place(self, channel: str) -> None:
        node = self._topology.node_for(channel)
        if node not in self._readers:
            self._readers[node] = _Reader(node, self._heard)
        if channel in self._homes and (old := self._homes[channel]) is not (reader := self._readers[node]):
            self._homes[channel] = reader
            reader.add(channel)
            if old:
                old.drop(channel)


class _Reader:
    def __init__(self, node: Node, listener: Listener) -> None:
        self._node = node
        self._listener = listener
        self._channels: set[str] = set()
        self._connection: Any = None
        self._sending = threading.Lock()
        self._wanted = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def add(self, channel: str) -> None:
        self._channels.add(channel)
        self._wanted.set()
        self._send("SSUBSCRIBE", channel)

    def drop(self, channel: str) -> None:
        self._channels.discard(channel)
        self._send("SUNSUBSCRIBE", channel)

    def _send(self, *command: str) -> None:
        # If this fails so does the read, after which every channel is subscribed to afresh.
        with self._sending, suppress(*_LOST):
            if self._connection is not None and self._connection.is_connected:
                self._connection.send_command(*command)

    def _run(self) -> None:
        # redis-py's PubSub would poll before each read, and never notices a PING that has no answer.
        connection = self._node.client().connection_pool.make_connection()
        while self._wanted.wait():
            if self._channels:
                with suppress(*_LOST):
                    self._listen(connection)
                self._connection = None
                connection.disconnect()  # type: ignore[no-untyped-call]
            time.sleep(_RECONNECT_S)

    def _listen(self, connection: Any) -> None:
        demotions = self._node.demotions
        connection.connect()
        self._connection = connection
        for channel in list(self._channels):
            self._send("SSUBSCRIBE", channel)
        pinged = False
        while self._node.demotions == demotions:
            try:
                reply = connection.read_response(timeout=_PING_S, disconnect_on_error=False)
            except redis.TimeoutError:
                if pinged:
                    raise
                pinged = True
                self._send("PING")
                continue
            except redis.ResponseError as error:
                # A slot has moved, and `follow_topology` will move its channels. Anything else: start again.
                if isinstance(error, redis.exceptions.MovedError):
                    continue
                raise
            pinged = False
            if reply[0] == b"smessage":
                self._listener(reply[1].decode(), reply[2])
            elif reply[0] == b"ssubscribe":
                self._listener(reply[1].decode(), None)
