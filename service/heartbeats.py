"""Which web processes are alive. Each has one record in Redis, which is the time of its last beat.

Presence counts a connection while its process beats, and a timeout waits for the answers of a process that
beats. A gap in the beats of all of them is an outage.
"""

import secrets
import time
from collections.abc import Callable, Collection

from ninelives.events.store import keys
from ninelives.events.store.client import Script, Store
from ninelives.events.store.clock import STEP_MS, Clock
from ninelives.events.store.meta import Meta
from ninelives.events.store.node import Command

WEB_PROCESSES = "nl:{web-processes}"
BEAT_MS = 250
# A beat this recent shows that the service is up now.
FRESH_MS = 400
# A busy process may beat late. A gap this long is an outage even if no beat failed.
STALL_MS = 1_500
# Reading thousands of one caller's requests can take longer, and that caller must not gain an outage by it.
_FLOODED_STALL_MS = 6_000
# A process that has been silent for this long has died or hung.
GONE_AFTER_MS = 5_000
_RECORD_KEPT_MS = 15 * 60_000
_OUTAGES_KEPT = 50
_CLOCK_MOVED = -1
_BEAT = Script(__package__, "beat")


def alive_command(now_ms: int) -> Command:
    """Gives the command that lists the web processes that are alive, to be sent along with others."""
    return ("ZRANGEBYSCORE", WEB_PROCESSES, now_ms - GONE_AFTER_MS, "+inf")


def alive_until_ms(store: Store, process_ids: Collection[str]) -> dict[str, int]:
    """Gives when each process will count as gone if it beats no more."""
    beats = store.call("ZMSCORE", WEB_PROCESSES, *process_ids) if process_ids else []
    return {each: int(ms) + GONE_AFTER_MS if ms else 0 for each, ms in zip(process_ids, beats, strict=True)}


class Heartbeats:
    """This process's beats."""

    def __init__(self, store: Store, meta: Meta, clock: Clock, is_flooded: Callable[[], bool]) -> None:
        self._store = store
        self._meta = meta
        self._clock = clock
        self._is_flooded = is_flooded
        self.process_id = secrets.token_hex(6)
        self.beating = False
        # The web processes that were alive at the last beat.
        self.alive: frozenset[bytes] = frozenset()
        # How often its record had to be made, which shows a Redis that has lost what it was told.
        self.registrations = 0
        # A cluster can lose some partitions and keep others, so there each has its own outages.
        self.by_partition = store.topology.url.mode == "cluster"
        self._overload = 0.0, 0
        self._steady: set[int] = set()

    def beat(self) -> None:
        """Records that this process, which must serve players, is up."""
        self.beating, now_ms = True, self._clock.now_ms()
        partitions = self._watched()
        record = [("ZADD", WEB_PROCESSES, now_ms, self.process_id), alive_command(now_ms)]
        *replies, is_new, alive = self._store.batch([*map(self._beat_in, partitions), *record], partial=True)
        self._note_replies(partitions, replies)
        self.alive = frozenset(alive or self.alive)
        if is_new:
            self.registrations += 1
            self._store.batch(
                [("ZREMRANGEBYSCORE", WEB_PROCESSES, 0, now_ms - _RECORD_KEPT_MS)], partial=True
            )

    def mark_overloaded(self, since_s: float) -> None:
        """Records this process's overload as an outage, from a time by `time.monotonic` until now."""
        now_ms = self._clock.now_ms()
        # The same start each time, so that it stays one outage.
        if self._overload[0] != since_s:
            self._overload = since_s, now_ms - int((time.monotonic() - since_s) * 1_000)
        self.mark_down_until(now_ms, self._overload[1])

    def mark_down_until(self, now_ms: int, since_ms: int = 0) -> None:
        """Records an outage. By default it has no start, for restored games, which nobody could play here."""
        for outages in map(keys.outages, self._watched()):
            trim = ("ZREMRANGEBYRANK", outages, 0, -_OUTAGES_KEPT - 1)
            self._store.batch([("ZADD", outages, now_ms, since_ms), trim], partial=since_ms > 0)

    def _watched(self) -> list[int]:
        return list(self._meta.partitions) if self.by_partition else [0]

    def _beat_in(self, partition: int) -> Command:
        stall_ms = _FLOODED_STALL_MS if self._is_flooded() else STALL_MS
        return _BEAT(
            [keys.beat(partition), keys.outages(partition)],
            stall_ms if partition in self._steady else FRESH_MS,
            _OUTAGES_KEPT,
            self._clock.lead_ms(),
            self._clock.now_ms() + STEP_MS,
        )

    def _note_replies(self, partitions: list[int], replies: list[int | None]) -> None:
        if _CLOCK_MOVED in replies:
            self._clock.sync()
        for partition, reply in zip(partitions, replies, strict=True):
            if reply != _CLOCK_MOVED:
                (self._steady.add if reply else self._steady.discard)(partition)
                self._clock.catch_up(reply or 0)
