"""This web process's part of presence: it tells Redis who is connected here."""

import threading
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ninelives.events.store.client import Script, Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.service.heartbeats import Heartbeats
from ninelives.service.live.presence import MARK_KEPT_MS, OPEN, SEEN, marks_key

# Carries the ids of players who have come or gone, with spaces between.
COMINGS_AND_GOINGS = "nl:{presence}:changes"
# A connection counts for this long after it ends, so that the gap before the next does not show.
AFTER_A_POLL_MS = 3_000
AFTER_A_STREAM_MS = 1_000
_SEEN_EVERY_MS = 1_000
_BATCH = 250
_MARK = Script(__package__, "mark_presence")


class Mark(NamedTuple):
    player_id: str
    text: str


class Connections:
    """Writes players' marks. Only a first connection to a place waits for Redis: `flush` writes the rest."""

    def __init__(self, store: Store, heartbeats: Heartbeats, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._heartbeats = heartbeats
        self._lock = threading.Lock()
        self._open: Counter[Mark] = Counter()
        self._lingering: dict[Mark, int] = {}
        # The time to give each mark, or None to remove it.
        self._unwritten: dict[Mark, int | None] = {}
        self._unannounced: set[str] = set()
        self._seen: set[str] = set()
        self._seen_since_ms = self._rewritten_ms = 0
        self._written_to: object = None

    def opened(self, player_id: str, place: str) -> None:
        mark, now_ms = self._open_mark(player_id, place), self._clock.now_ms()
        with self._lock:
            known = self._stands(mark)
            self._open[mark] += 1
            if known:
                return
            self._unwritten.pop(mark, None)
        self._write({mark: now_ms}, announce=True)

    def closed(self, player_id: str, place: str, stream: bool) -> None:
        mark, now_ms = self._open_mark(player_id, place), self._clock.now_ms()
        until_ms = now_ms + (AFTER_A_STREAM_MS if stream else AFTER_A_POLL_MS)
        with self._lock:
            self._open[mark] -= 1
            if not self._open[mark]:
                del self._open[mark]
            self._lingering[mark] = max(self._lingering.get(mark, 0), until_ms)
        if not stream:
            self.saw(player_id)

    def saw(self, player_id: str) -> None:
        if player_id not in self._seen:
            now_ms = self._clock.now_ms()
            with self._lock:
                self._seen.add(player_id)
                self._unwritten[Mark(player_id, SEEN)] = now_ms

    def flush(self) -> None:
        now_ms = self._clock.now_ms()
        redis_now = self._heartbeats.registrations, self._store.topology.layout()
        with self._lock:
            # Marks lapse, and a Redis that was emptied or has failed over may have lost them.
            if redis_now != self._written_to or now_ms - self._rewritten_ms > MARK_KEPT_MS // 3:
                self._written_to, self._rewritten_ms = redis_now, now_ms
                self._unwritten.update(dict.fromkeys(self._open, now_ms))
            if now_ms - self._seen_since_ms > _SEEN_EVERY_MS:
                self._seen, self._seen_since_ms = set(), now_ms
            for mark in [mark for mark, until_ms in self._lingering.items() if until_ms <= now_ms]:
                del self._lingering[mark]
                if mark not in self._open:
                    self._unwritten[mark] = None
            waiting = len(self._unwritten)
        # In small batches, so that moves get their turn at Redis between them.
        for _ in range(0, waiting, _BATCH):
            with self._lock:
                batch = {mark: self._unwritten.pop(mark) for mark in list(islice(self._unwritten, _BATCH))}
            if not self._write(batch):
                break
        with self._lock:
            changed, self._unannounced = self._unannounced, set()
        if changed:
            self._store.publish(COMINGS_AND_GOINGS, " ".join(changed))

    def _write(self, marks: dict[Mark, int | None], announce: bool = False) -> bool:
        """Writes marks, and leaves any that fail for the next flush. False if all of them did."""
        now_ms, replies = self._clock.now_ms(), [None] * len(marks)
        commands = [
            _MARK([marks_key(player_id)], text, at_ms + MARK_KEPT_MS if at_ms else "", now_ms, MARK_KEPT_MS)
            for (player_id, text), at_ms in marks.items()
        ]
        with suppress(Unavailable):
            replies = self._store.batch(commands, partial=True)
        with self._lock:
            for (mark, at_ms), written in zip(marks.items(), replies, strict=True):
                if at_ms is None and self._stands(mark):
                    # The player came back while the removal was on its way, and it may have landed last.
                    self._unwritten[mark] = now_ms
                elif not written:
                    self._unwritten.setdefault(mark, at_ms)
                elif announce or at_ms is None:
                    self._unannounced.add(mark.player_id)
        return any(replies)

    def _stands(self, mark: Mark) -> bool:
        return mark in self._open or mark in self._lingering

    def _open_mark(self, player_id: str, place: str) -> Mark:
        return Mark(player_id, f"{OPEN} {place} {self._heartbeats.process_id}")
