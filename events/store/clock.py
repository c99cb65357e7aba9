"""The one clock: Redis's, followed through an offset from this process's monotonic clock."""

import time
from typing import Protocol

from ninelives.events.store import keys
from ninelives.events.store.client import Store


class Clock(Protocol):
    def now_ms(self) -> int: ...

    def sync(self) -> None: ...


class RedisClock:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._offset_ns: int | None = None

    def now_ms(self) -> int:
        if self._offset_ns is None:
            self.sync()
        assert self._offset_ns is not None
        return (time.monotonic_ns() + self._offset_ns) // 1_000_000

    def sync(self) -> None:
        node = self._store.topology.node_for(keys.META)
        sent_ns = time.monotonic_ns()
        seconds, micros = node.ask("TIME")
        redis_ns = int(seconds) * 10**9 + int(micros) * 1_000
        least, most = redis_ns - time.monotonic_ns(), redis_ns - sent_ns
        # The true offset lies in this range. Staying low in it means that we never run ahead of Redis,
        # and keeping an offset that still fits means that one slow reply does not set the clock back.
        if self._offset_ns is None or not least <= self._offset_ns <= most:
            self._offset_ns = least
