"""Noticing clients that have hung up, which a write would show only a heartbeat or two later."""

import select
import socket
import threading
from collections.abc import Hashable
from typing import Generic, TypeVar

from gevent.monkey import get_original

T = TypeVar("T", bound=Hashable)


def _new_poller() -> "select.poll":
    """gevent's own would start a watcher for each socket at each call. This one is never asked to wait."""
    poller: select.poll = get_original("select", "poll")()
    return poller


class Hangups(Generic[T]):
    """A waiting client sends nothing, so a connection with something to read has been closed."""

    def __init__(self) -> None:
        self._poller = _new_poller()
        self._lock = threading.Lock()
        self._descriptors: dict[T, int] = {}
        self._owners: dict[int, T] = {}

    def add(self, owner: T, connection: socket.socket) -> None:
        with self._lock:
            if (descriptor := connection.fileno()) >= 0:
                self._descriptors[owner], self._owners[descriptor] = descriptor, owner
                self._poller.register(descriptor, select.POLLIN)

    def discard(self, owner: T) -> None:
        with self._lock:
            descriptor = self._descriptors.pop(owner, -1)
            if self._owners.get(descriptor) is owner:
                del self._owners[descriptor]
                self._poller.unregister(descriptor)

    def found(self) -> list[T]:
        with self._lock:
            return [self._owners[descriptor] for descriptor, _ in self._poller.poll(0)]


def has_hung_up(connection: socket.socket) -> bool:
    if connection.fileno() < 0:
        return True
    poller = _new_poller()
    poller.register(connection, select.POLLIN)
    return bool(poller.poll(0))
