"""The one clock: Redis's, followed through an offset from this process's monotonic clock.

It never goes back. If Redis's clock is set back, the service runs ahead of it by a shared lead, and then
runs 1% slow until the lead is gone.
"""

import time
from contextlib import suppress
from typing import Protocol

from ninelives.events.store import keys
from ninelives.events.store.client import Store
from ninelives.events.store.errors import Unavailable

# Processes differ by less than this, so a greater difference means that a clock was set.
STEP_MS = 250
_SLEW = 100
_LEAD = "clock-lead"


class Clock(Protocol):
    def now_ms(self) -> int: ...

    def lead_ms(self) -> int:
        """How far `now_ms` is ahead of the TIME that a script sees."""

    def sync(self) -> None: ...

    def catch_up(self, seen_ms: int) -> None:
        """Takes a time that the service has stored, and so is known to have reached."""


class RedisClock:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._offset_ns: int | None = None
        # The lead, and the time by Redis's clock at which it was that much.
        self._lead = 0, 0

    def now_ms(self) -> int:
        redis_ms = self._redis_ms()
        return redis_ms + self._lead_at(redis_ms) if self._lead[0] else redis_ms

    def lead_ms(self) -> int:
        return self._lead_at(self._redis_ms())

    def sync(self) -> None:
        node = self._store.topology.node_for(keys.META)
        sent_ns = time.monotonic_ns()
        told, lead = node.exchange([("TIME",), ("HGET", keys.META, _LEAD)])
        if isinstance(told, Exception):
            raise Unavailable(f"Redis refused TIME: {told}")
        redis_ns = int(told[0]) * 10**9 + int(told[1]) * 1_000
        least, most = redis_ns - time.monotonic_ns(), redis_ns - sent_ns
        before_ms = None if self._offset_ns is None else self.now_ms()
        # The true offset lies in this range. Staying low in it means that we never run ahead of Redis,
        # and keeping an offset that still fits means that one slow reply does not set the clock back.
        if self._offset_ns is None or not least <= self._offset_ns <= most:
            self._offset_ns = least
        own_lead = self._lead
        if isinstance(lead, bytes):
            amount_ms, at_ms = map(int, lead.split())
            self._lead = amount_ms, at_ms
        if before_ms is not None:
            jump_ms = self.now_ms() - before_ms
            # A step forward uses up the lead, as when a clock that was set back is put right.
            if jump_ms < -STEP_MS or (jump_ms > STEP_MS and self.lead_ms() and self._lead == own_lead):
                self._run_from(before_ms)

    def catch_up(self, seen_ms: int) -> None:
        if seen_ms > self.now_ms() + STEP_MS:
            # Another process may have moved on already, or Redis's clock have jumped forward.
            self.sync()
            if seen_ms > self.now_ms() + STEP_MS:
                self._run_from(seen_ms)

    def _run_from(self, now_ms: int) -> None:
        redis_ms = self._redis_ms()
        self._lead = max(now_ms - redis_ms, 0), redis_ms
        # If Redis is full, each process finds the same lead by itself.
        with suppress(Unavailable):
            self._store.call("HSET", keys.META, _LEAD, " ".join(map(str, self._lead)))

    def _redis_ms(self) -> int:
        if self._offset_ns is None:
            self.sync()
        assert self._offset_ns is not None
        return (time.monotonic_ns() + self._offset_ns) // 1_000_000

    def _lead_at(self, redis_ms: int) -> int:
        amount_ms, at_ms = self._lead
        return max(amount_ms - max(redis_ms - at_ms, 0) // _SLEW, 0)
