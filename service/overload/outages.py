"""Whether a web process is overloaded, and whether that is an outage: one that no caller can cause alone."""

import time
from typing import NamedTuple

from ninelives.service import metrics
from ninelives.service.logs import log
from ninelives.service.overload.shares import FadingSum

# A seat that waits this long, to answer or to see its game, makes an outage.
OUTAGE_FROM_S = 1
_CALM_AFTER_S = 2
# By this many, lately, the requests of callers who pile them up outnumber everyone else's in a flood.
_FLOOD_FROM = 100


class Outage(NamedTuple):
    began_s: float
    first_seen_s: float
    last_seen_s: float


class OverloadMonitor:
    def __init__(self) -> None:
        self.outage: Outage | None = None
        self._piled_up = FadingSum()
        self._overloaded_s: float | None = None
        self._turned_away = 0

    def note_arrival(self, piled_up: bool, now_s: float) -> None:
        self._piled_up.add(1 if piled_up else -1, now_s)

    def is_flooded(self) -> bool:
        """Whether a few callers are sending most requests. Delays are then no outage."""
        return self._piled_up.at(time.monotonic()) > _FLOOD_FROM

    def note_seats_wait(self, arrived_s: float, now_s: float) -> None:
        if now_s - arrived_s >= OUTAGE_FROM_S and not self.is_flooded():
            self.outage = (self.outage or Outage(arrived_s, now_s, now_s))._replace(last_seen_s=now_s)
            self._note_overload(now_s)

    def note_turned_away(self, now_s: float) -> None:
        self._note_overload(now_s)
        self._turned_away += 1

    def expire(self, now_s: float) -> None:
        if self._overloaded_s is not None and now_s - self._overloaded_s > _CALM_AFTER_S:
            log.info("overload_over", turned_away=self._turned_away)
            metrics.OVERLOADED.set(0)
            self._overloaded_s, self._turned_away = None, 0
        if self.outage and now_s - self.outage.last_seen_s > OUTAGE_FROM_S:
            self.outage = None

    def _note_overload(self, now_s: float) -> None:
        if self._overloaded_s is None:
            log.warning("overloaded", advice="this web process has more requests than it can serve")
            metrics.OVERLOADED.set(1)
        self._overloaded_s = now_s
