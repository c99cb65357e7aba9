"""Judges from the web processes' beats whether players could reach the service while a prompt was open."""

from enum import Enum, auto
from typing import Protocol

from ninelives.events.store import keys
from ninelives.events.store.client import Store
from ninelives.service.heartbeats import FRESH_MS, Heartbeats

# Clients need a moment to reconnect, so an outage also covers the deadlines just after it.
RECONNECT_MS = 1_000
# Outages that take this share of the time allowed count, even if they are over by the deadline.
LOST_PERCENT = 20


class UptimeVerdict(Enum):
    WAS_UP = auto()
    WAS_DOWN = auto()
    # No web process has been heard from since: the next beat will tell.
    UNKNOWN = auto()


class Availability(Protocol):
    def at_deadline(self, game_id: str, since_ms: int, deadline_ms: int, now_ms: int) -> UptimeVerdict: ...

    def back_up_ms(self, game_id: str, deadline_ms: int) -> int: ...


class Uptime:
    def __init__(self, store: Store, heartbeats: Heartbeats) -> None:
        self._store = store
        self._heartbeats = heartbeats
        # By partition, the last beat and the outages, as they were last read.
        self._known: dict[int, tuple[int, list[tuple[int, int]]]] = {}

    def at_deadline(self, game_id: str, since_ms: int, deadline_ms: int, now_ms: int) -> UptimeVerdict:
        """Tells whether players had their time, from `since_ms`, and could have answered at the deadline."""
        partition = self._partition_of(game_id)
        needed_ms = min(deadline_ms, now_ms - FRESH_MS)
        beat_ms, outages = self._known.get(partition, (0, []))
        if beat_ms < now_ms - FRESH_MS:
            beat_ms, outages = self._read(partition)
        if beat_ms < needed_ms and self._heartbeats.beating:
            self._heartbeats.beat()
            beat_ms, outages = self._read(partition)
        if beat_ms < needed_ms:
            return UptimeVerdict.UNKNOWN
        ends = [end for start, end in outages if start < deadline_ms <= end + RECONNECT_MS and since_ms < end]
        if ends:
            # Our clock may lag Redis's, and an extension dated inside the outage would earn another.
            return UptimeVerdict.WAS_DOWN if now_ms >= max(ends) else UptimeVerdict.UNKNOWN
        lost_ms = sum(max(min(end, deadline_ms) - max(start, since_ms), 0) for start, end in outages)
        lost_much = 100 * lost_ms >= LOST_PERCENT * (deadline_ms - since_ms) > 0
        return UptimeVerdict.WAS_DOWN if lost_much else UptimeVerdict.WAS_UP

    def back_up_ms(self, game_id: str, deadline_ms: int) -> int:
        """Gives when the last outage before a deadline ended, once `at_deadline` has said WAS_DOWN."""
        _, outages = self._known[self._partition_of(game_id)]
        return max((end for start, end in outages if start < deadline_ms), default=0)

    def _partition_of(self, game_id: str) -> int:
        return keys.partition_of(game_id) if self._heartbeats.by_partition else 0

    def _read(self, partition: int) -> tuple[int, list[tuple[int, int]]]:
        beat, spans = self._store.batch(
            [("GET", keys.beat(partition)), ("ZRANGE", keys.outages(partition), 0, -1, "WITHSCORES")]
        )
        times = [int(float(each)) for each in spans]
        self._known[partition] = int(beat or 0), list(zip(times[::2], times[1::2], strict=True))
        return self._known[partition]
