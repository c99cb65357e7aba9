"""No timeout may overtake an answer that came in time. So each web process is asked how far it has got."""

import secrets
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import orjson

from ninelives.events.store.client import Store, pairs
from ninelives.events.store.clock import Clock
from ninelives.events.store.stored_game import MISSHAPEN
from ninelives.events.store.wakeups import Wakeups
from ninelives.service.overload.admission import Admission

# A web process that has made no report for this long has hung, and is not waited for.
MAX_SILENCE_MS = 5_000
_UNASKED_S = 1.5
# A process that was this far behind, this lately, is not pressed to report again.
_FAR_BEHIND_MS, _LATELY_MS = 1_000, 200
_REPORTS = "nl:{backlogs}"
_PAUSES_S = (0.002, 0.001, 0.002, 0.005, 0.01)


class Report(NamedTuple):
    at_ms: int
    # Every answer that arrived before this has been dealt with, but for those that are `under_way`.
    reached_ms: int
    # By game, when the earliest of them arrived.
    under_way: dict[str, int]

    def is_past(self, game_id: str, deadline_ms: int) -> bool:
        return deadline_ms < min(self.reached_ms, self.under_way.get(game_id, self.reached_ms))


class Backlogs:
    """The side that asks."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._known: tuple[int, dict[str, Report]] = 0, {}

    def are_past(self, game_id: str, deadline_ms: int) -> bool:
        """Waits a few milliseconds for that, which is all that a healthy service needs."""
        read_ms, reports = self._known
        if read_ms > deadline_ms and all(each.is_past(game_id, deadline_ms) for each in reports.values()):
            return True
        lately_ms = self._clock.now_ms() - _LATELY_MS
        if any(
            each.at_ms > lately_ms and each.reached_ms < min(deadline_ms, each.at_ms - _FAR_BEHIND_MS)
            for each in reports.values()
        ):
            return False
        for pause_s in _PAUSES_S:
            behind = [name for name, each in self._read().items() if not each.is_past(game_id, deadline_ms)]
            # One that no longer listens has died, and what it had not read went with it.
            if not any(
                self._store.batch([("SPUBLISH", _channel(each), "") for each in behind], partial=True)
            ):
                return True
            time.sleep(pause_s)
        return False

    def behind_ms(self, deadline_ms: int) -> int:
        """How far the slowest process was from that deadline, when last heard of."""
        return max((deadline_ms - each.reached_ms for each in self._known[1].values()), default=0)

    def _read(self) -> dict[str, Report]:
        now_ms, reports = self._clock.now_ms(), {}
        (stored,) = self._store.batch([("HGETALL", _REPORTS)], partial=True)
        for name, packed in pairs(stored or ()).items():
            if (report := _report_from(packed)) and now_ms - report.at_ms < MAX_SILENCE_MS:
                reports[name] = report
            else:
                self._store.batch([("HDEL", _REPORTS, name)], partial=True)
        self._known = now_ms, reports
        return reports


class Reporter:
    """The side that answers, in a web process."""

    def __init__(
        self,
        store: Store,
        clock: Clock,
        admission: Admission,
        wakeups: Wakeups,
        read_what_has_arrived: Callable[[], None],
    ) -> None:
        self._read_what_has_arrived = read_what_has_arrived
        self._store = store
        self._clock = clock
        self._admission = admission
        self._name = secrets.token_hex(6)
        self._asked = threading.Event()
        wakeups.subscribe(_channel(self._name), lambda *_: self._asked.set())

    def report_when_asked(self) -> None:
        self._asked.wait(_UNASKED_S)
        self._asked.clear()
        began_s = time.monotonic()
        self._read_what_has_arrived()
        oldest_s, started = self._admission.unanswered()
        now_ms, now_s = self._clock.now_ms(), time.monotonic()

        def ms_of(at_s: float) -> int:
            return int(now_ms - (now_s - at_s) * 1_000)

        latest_first = sorted(started, key=lambda each: -each[1])
        under_way = {game_id: ms_of(arrived_s) for game_id, arrived_s in latest_first if game_id}
        report = Report(now_ms, ms_of(min(began_s, oldest_s or began_s)), under_way)
        self._store.call("HSET", _REPORTS, self._name, orjson.dumps(tuple(report)))


def _channel(name: str) -> str:
    return f"{_REPORTS}:{name}"


def _report_from(packed: bytes) -> Report | None:
    try:
        at_ms, reached_ms, under_way, *_ = orjson.loads(packed)
        return Report(int(at_ms), int(reached_ms), {game: int(ms) for game, ms in under_way.items()})
    except MISSHAPEN:
        return None
