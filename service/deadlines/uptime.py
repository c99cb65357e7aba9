"""When players could reach the service. Web processes beat, and a gap between beats is an outage."""

import time
from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

from ninelives.events.store import keys
from ninelives.events.store.client import Script, Store
from ninelives.events.store.clock import STEP_MS, Clock
from ninelives.events.store.meta import Meta

BEAT_MS = 250
# A beat this recent shows that the service is up now.
FRESH_MS = 400
# A busy process may beat late. A gap this long is an outage even if no beat failed.
STALL_MS = 1_500
# Reading thousands of one caller's requests can take longer, and that caller must not gain an outage by it.
_FLOODED_STALL_MS = 6_000
# Clients need a moment to reconnect, so an outage also covers the deadlines just after it.
RECONNECT_MS = 1_000
# Outages that take this share of the time allowed count, even if they are over by the deadline.
LOST_PERCENT = 20
OUTAGES_KEPT = 50
_CLOCK_MOVED = -1
_BEAT = Script(__package__, "beat")


class Service(Enum):
    WAS_UP = auto()
    WAS_DOWN = auto()
    # No web process has been heard from since: the next beat will tell.
    UNKNOWN = auto()


class Availability(Protocol):
    def at_deadline(self, game_id: str, since_ms: int, deadline_ms: int, now_ms: int) -> Service: ...

    def back_up_ms(self, game_id: str, deadline_ms: int) -> int: ...


class Uptime:
    def __init__(self, store: Store, meta: Meta, clock: Clock, is_flooded: Callable[[], bool]) -> None:
        self._is_flooded = is_flooded
        self._clock = clock
        self._store = store
        self._meta = meta
        # A cluster can lose some partitions and keep others, so there each has its own beat.
        self._by_partition = store.topology.url.mode == "cluster"
        self._beating = False
        self._overload_ms = 0
        self._steady: set[int] = set()
        self._known: dict[int, tuple[int, list[tuple[int, int]]]] = {}

    def beat(self, overloaded_since_s: float | None = None) -> None:
        """Records that this process, which must serve players, is up. Its overload counts as an outage."""
        self._beating = True
        if overloaded_since_s is not None:
            now_ms = self._clock.now_ms()
            # The same start at each beat, so that it stays one outage.
            self._overload_ms = self._overload_ms or now_ms - int(
                (time.monotonic() - overloaded_since_s) * 1_000
            )
            self.mark_down_until(now_ms, self._overload_ms)
        else:
            self._overload_ms = 0
        self._beat(self._watched())

    def at_deadline(self, game_id: str, since_ms: int, deadline_ms: int, now_ms: int) -> Service:
        """Whether players had their time, from `since_ms`, and could have answered at the deadline."""
        partition = self._partition_of(game_id)
        needed_ms = min(deadline_ms, now_ms - FRESH_MS)
        beat_ms, outages = self._known.get(partition, (0, []))
        if beat_ms < now_ms - FRESH_MS:
            beat_ms, outages = self._read(partition)
        if beat_ms < needed_ms and self._beating:
            self._beat([partition])
            beat_ms, outages = self._read(partition)
        if beat_ms < needed_ms:
            return Service.UNKNOWN
        ends = [end for start, end in outages if start < deadline_ms <= end + RECONNECT_MS and since_ms < end]
        if not ends:
            lost_ms = sum(max(min(end, deadline_ms) - max(start, since_ms), 0) for start, end in outages)
            return (
                Service.WAS_DOWN
                if 100 * lost_ms >= LOST_PERCENT * (deadline_ms - since_ms) > 0
                else Service.WAS_UP
            )
        # Our clock may lag Redis's, and an extension dated inside the outage would earn another.
        return Service.WAS_DOWN if now_ms >= max(ends) else Service.UNKNOWN

    def back_up_ms(self, game_id: str, deadline_ms: int) -> int:
        """After `at_deadline` has said WAS_DOWN: when the last outage before that deadline ended."""
        _, outages = self._known[self._partition_of(game_id)]
        return max((end for start, end in outages if start < deadline_ms), default=0)

    def mark_down_until(self, now_ms: int, since_ms: int = 0) -> None:
        """By default for restored games, which nobody could play here before now."""
        for outages in map(keys.outages, self._watched()):
            commands = [
                ("ZADD", outages, now_ms, since_ms),
                ("ZREMRANGEBYRANK", outages, 0, -OUTAGES_KEPT - 1),
            ]
            self._store.batch(commands, partial=since_ms > 0)

    def _partition_of(self, game_id: str) -> int:
        return keys.partition_of(game_id) if self._by_partition else 0

    def _watched(self) -> list[int]:
        return list(self._meta.partitions) if self._by_partition else [0]

    def _beat(self, partitions: list[int]) -> None:
        stall_ms = _FLOODED_STALL_MS if self._is_flooded() else STALL_MS
        commands = [
            _BEAT(
                [keys.beat(each), keys.outages(each)],
                stall_ms if each in self._steady else FRESH_MS,
                OUTAGES_KEPT,
                self._clock.lead_ms(),
                self._clock.now_ms() + STEP_MS,
            )
            for each in partitions
        ]
        replies = self._store.batch(commands, partial=True)
        if _CLOCK_MOVED in replies:
            self._clock.sync()
        for partition, reply in zip(partitions, replies, strict=True):
            if reply == _CLOCK_MOVED:
                continue
            (self._steady.add if reply else self._steady.discard)(partition)
            self._clock.catch_up(reply or 0)

    def _read(self, partition: int) -> tuple[int, list[tuple[int, int]]]:
        beat, spans = self._store.batch(
            [("GET", keys.beat(partition)), ("ZRANGE", keys.outages(partition), 0, -1, "WITHSCORES")]
        )
        times = [int(float(each)) for each in spans]
        self._known[partition] = int(beat or 0), list(zip(times[::2], times[1::2], strict=True))
        return self._known[partition]
