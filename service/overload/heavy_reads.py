"""Reads that go through a game's whole history. They wait their turn, which costs less than being retried."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from weakref import WeakValueDictionary

from ninelives.service import metrics
from ninelives.service.overload.admission import MAX_QUEUED_S, overloaded
from ninelives.service.refusals import Code, Refusal

# Of a web process's time. Nothing can interrupt one, so this is also about how many moves meet one.
MAX_HEAVY_PERCENT = 25
# More than one, since a read may be waiting for the archive.
MAX_HEAVY_READS = 2
# The process's other work is counted against a read that is waiting, so a slow archive could add up.
_LONGEST_REST_S = 0.5


class HeavyReads:
    def __init__(self) -> None:
        self._places = threading.Semaphore(MAX_HEAVY_READS)
        self._callers: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._running = 0
        self._rested_s = self._counted_s = 0.0

    @contextmanager
    def turn(self, caller_id: str, patient: bool = False, urgent: bool = False) -> Iterator[None]:
        """One at a time for each caller, so that those with many connections wait behind themselves.

        One that is `patient` is never refused, and one that is `urgent` does not queue behind other callers.
        """
        most_s = None if patient else MAX_QUEUED_S
        with ExitStack() as held:
            own = self._callers.setdefault(caller_id, threading.Semaphore())
            if not own.acquire(timeout=most_s):
                raise Refusal(Code.RATE_LIMITED, "A caller's reads of histories are served one at a time.")
            held.callback(own.release)
            if not urgent:
                if not self._places.acquire(timeout=most_s):
                    metrics.TURNED_AWAY.labels("heavy").inc()
                    raise overloaded(retry_after_s=2)
                held.callback(self._places.release)
            while (rest_s := self._rested_s - time.monotonic()) > 0:
                time.sleep(rest_s)
                if urgent:
                    break
            if not self._running:
                self._counted_s = time.process_time()
            self._running += 1
            held.callback(self._rest)
            yield

    def _rest(self) -> None:
        """For the time since the last count, so that reads which overlap are not charged twice."""
        since_s, self._counted_s, now_s = self._counted_s, time.process_time(), time.monotonic()
        self._running -= 1
        rest_s = (self._counted_s - since_s) * (100 / MAX_HEAVY_PERCENT - 1)
        self._rested_s = min(max(self._rested_s, now_s) + rest_s, now_s + _LONGEST_REST_S)
