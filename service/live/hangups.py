"""Noticing clients that have hung up, which a write would show only a heartbeat or two later."""

import selectors
import threading
from contextlib import suppress

from gevent.monkey import get_original

from ninelives.service.live.waiters import Waiter


class Hangups:
    """Watches waiters' connections. A waiting client sends nothing, so one that is readable has closed."""

    def __init__(self) -> None:
        # gevent's own would start a watcher for each socket at each call. This one is never asked to wait.
        self._selector: selectors.BaseSelector = get_original("selectors", "DefaultSelector")()
        self._lock = threading.Lock()

    def add(self, waiter: Waiter) -> None:
        if waiter.connection and waiter.connection.fileno() >= 0:
            with self._lock:
                # The descriptor may have been a closed connection's, whose waiter has not left yet.
                with suppress(KeyError):
                    self._selector.unregister(waiter.connection)
                self._selector.register(waiter.connection, selectors.EVENT_READ, waiter)

    def discard(self, waiter: Waiter) -> None:
        with self._lock, suppress(KeyError, ValueError):
            if waiter.connection and self._selector.get_key(waiter.connection).data is waiter:
                self._selector.unregister(waiter.connection)

    def found(self) -> list[Waiter]:
        with self._lock:
            return [key.data for key, _ in self._selector.select(0)]
