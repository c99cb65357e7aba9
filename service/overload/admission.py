"""Admission by priority and share. Few requests run at once, so the rest wait where they can be ranked."""

import heapq
import threading
import time
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ninelives.service import metrics
from ninelives.service.overload.outages import OverloadMonitor
from ninelives.service.overload.pacing import RefusalPace, SlowLanePace
from ninelives.service.overload.shares import Share
from ninelives.service.refusals import Code, Refusal


class Priority(IntEnum):
    """Each has a lane. A request gives way to those that wait in an earlier lane, though not for ever."""

    # What a running game waits for, against a deadline.
    ANSWER = 0
    # What a player needs in order to answer: streams, views and the browser's pages.
    FOLLOWING = 1
    # New games, and all else.
    ORDINARY = 2
    # Reads of a whole history, and whatever a caller asks for past their share.
    SLOW = 3


class Lane(NamedTuple):
    at_once: int
    # One that has run for longer is waiting on something slow, and no longer takes a place.
    place_kept_s: float
    max_queued_s: float
    # A request of this priority is turned away at once while answers are waiting this long.
    turned_away_from_s: float


# Enough at once to share Redis's syncs, and few enough that a turn of the event loop stays short.
LANES = {
    # Within a router's 30 s. Refusing an answer costs half as much as serving it, and it comes back.
    Priority.ANSWER: Lane(32, 0.25, 25, 25),
    Priority.FOLLOWING: Lane(8, 0.25, 5, 2),
    Priority.ORDINARY: Lane(16, 0.25, 5, 0.25),
    Priority.SLOW: Lane(2, 1, 8, 0.25),
}
_GIVES_WAY_S = 0.25
# A request is ranked as if it came this much later: for a full share used, and for not being a seat's.
_USED_SHARE_S, _NO_SEAT_S = 5, 1
# Running is charged to a share between these bounds. A request that takes longer is waiting for Redis.
_LEAST_CHARGE_S, _MOST_CHARGE_S = 0.0005, 0.25
# Timeouts are held back this long at an outage's start, until the beats have told everyone of it.
_OUTAGE_KNOWN_S = 0.75


@dataclass(slots=True, eq=False)
class Slot:
    """One request's claim on the process."""

    # None waits for nothing, unless its caller is past their share.
    priority: Priority | None
    share: Share
    arrived_s: float
    game_id: str = ""
    # Whether the caller has a living seat in that game. None if this process cannot tell yet.
    seated: bool | None = False
    received_ms: int = 0
    # It is never refused.
    patient: bool = False

    lane: Priority | None = field(default=None, init=False)
    holds_timeout: bool = field(default=False, init=False)
    is_open: bool = field(default=False, init=False)
    started_s: float | None = field(default=None, init=False)
    rank_s: float = field(default=0, init=False)
    # What it waits on, for as long as it does.
    signal: "threading.Lock | None" = field(default=None, init=False)

    def __lt__(self, other: "Slot") -> bool:
        return self.rank_s < other.rank_s


class Admission:
    """Its times are `time.monotonic`'s, so it works while Redis is away."""

    def __init__(self) -> None:
        self.monitor = OverloadMonitor()
        self._lock = threading.Lock()
        # Heaps. A request that gave up stays in its heap until it comes to the top.
        self._waiting: list[list[Slot]] = [[] for _ in Priority]
        # When each took its place, oldest first.
        self._places: list[dict[Slot, float]] = [{} for _ in Priority]
        self._answers: set[Slot] = set()
        self._slow_lane, self._refusals = SlowLanePace(), RefusalPace()

    def enter(self, slot: Slot) -> None:
        """Returns when it is the request's turn, or raises a Refusal."""
        try:
            with self._lock:
                signal = self._join(slot, time.monotonic())
            if signal:
                self._wait(slot, signal)
        except Refusal:
            self.leave(slot)
            if slot.share.usage(time.monotonic()) > 1:
                time.sleep(self._refusals.delay_s())
            raise
        if slot.lane is Priority.SLOW:
            self._slow_lane.start()
        else:
            self._slow_lane.discount_other_request()
        slot.started_s = time.monotonic()

    def leave(self, slot: Slot) -> None:
        """Gives up the slot. It may be called twice: a request that waits for something else leaves early."""
        with self._lock:
            if not slot.is_open:
                return
            now_s, slot.is_open = time.monotonic(), False
            self._charge(slot, now_s)
            if slot.holds_timeout:
                slot.share.answering.remove(slot.game_id)
                self._answers.remove(slot)
            else:
                slot.share.open -= 1
            if slot.lane is not None:
                self._places[slot.lane].pop(slot, None)
            if slot.lane is Priority.SLOW and slot.started_s is not None:
                self._slow_lane.finish()
            if any(self._waiting):
                self._start_waiting(now_s)

    def is_behind(self) -> bool:
        """Whether players are being held up, so that work which can be put off should be."""
        return self.monitor.outage is not None

    def held_games(self, deadlines_ms: dict[str, int]) -> set[str]:
        """Gives those of these games whose timeouts must wait for this process."""
        with self._lock:
            if (outage := self.monitor.outage) and time.monotonic() - outage.first_seen_s < _OUTAGE_KNOWN_S:
                return set(deadlines_ms)
            timely = (
                each for each in self._answers if each.received_ms <= deadlines_ms.get(each.game_id, -1)
            )
            return {each.game_id for each in timely}

    def review(self) -> None:
        """Moves the queues on past requests that hang, and notes any outage. It is done at each beat."""
        with self._lock:
            self._start_waiting(now_s := time.monotonic())
            for waiting in self._waiting:
                if waiting:
                    self._note_wait(waiting[0], now_s)
            self.monitor.expire(now_s)

    def _join(self, slot: Slot, now_s: float) -> "threading.Lock | None":
        """Counts the request against its share, and starts it or gives the signal that it is to wait for."""
        share, usage = slot.share, slot.share.usage(now_s)
        self.monitor.note_arrival(bool(share.open or share.answering or not share.account_id), now_s)
        if slot.priority is Priority.ANSWER and share.may_hold_timeout(slot.game_id, slot.seated):
            slot.lane = Priority.ANSWER if share.answers_first() else Priority.SLOW
            slot.holds_timeout = True
            share.answering.append(slot.game_id)
            self._answers.add(slot)
        elif share.open < share.size.max_open or slot.patient:
            if slot.priority is Priority.ANSWER:
                slot.priority = Priority.FOLLOWING
            slot.lane = Priority.SLOW if usage > 1 else slot.priority
            share.open += 1
        else:
            raise _past_share(share)
        slot.is_open = True
        self._note_wait(slot, now_s)
        if slot.lane is None:
            return None
        if not any(self._waiting) and len(self._places[slot.lane]) < LANES[slot.lane].at_once:
            self._places[slot.lane][slot] = now_s
            return None
        answers, patience = self._waiting[Priority.ANSWER], _patience_of(slot)
        if answers and now_s - answers[0].arrived_s >= patience.turned_away_from_s and not slot.patient:
            raise self._refusal(slot)
        slot.rank_s = slot.arrived_s
        if slot.lane is not Priority.ANSWER:
            slot.rank_s += usage * _USED_SHARE_S + (0 if slot.seated else _NO_SEAT_S)
        slot.signal = signal = threading.Lock()
        signal.acquire()
        heapq.heappush(self._waiting[slot.lane], slot)
        self._start_waiting(now_s)
        return signal

    def _wait(self, slot: Slot, signal: "threading.Lock") -> None:
        assert slot.lane is not None
        most_s = max(LANES[slot.lane].max_queued_s, _patience_of(slot).max_queued_s)
        if not signal.acquire(timeout=-1 if slot.patient else most_s):
            with self._lock:
                if slot.signal:
                    slot.signal = None
                    raise self._refusal(slot)

    def _start_waiting(self, now_s: float) -> None:
        giving_way = False
        for waiting, places, lane in zip(self._waiting, self._places, LANES.values(), strict=True):
            while waiting:
                if signal := (slot := waiting[0]).signal:
                    if giving_way and now_s - slot.arrived_s < _GIVES_WAY_S:
                        break
                    if len(places) >= lane.at_once:
                        oldest = next(iter(places))
                        if now_s - places[oldest] < lane.place_kept_s:
                            break
                        del places[oldest]
                    places[slot], slot.signal = now_s, None
                    signal.release()
                heapq.heappop(waiting)
            giving_way |= bool(waiting)

    def _note_wait(self, slot: Slot, now_s: float) -> None:
        if slot.lane is Priority.ANSWER or (slot.lane is Priority.FOLLOWING and slot.seated):
            self.monitor.note_seats_wait(slot.arrived_s, now_s)

    def _charge(self, slot: Slot, now_s: float) -> None:
        """Adds the request to its caller's load. Playing is free, and so is waiting through an outage."""
        if slot.lane is not Priority.ANSWER and not self.monitor.outage:
            started_s = slot.started_s or now_s
            ran_s = min(max(now_s - started_s, _LEAST_CHARGE_S), _MOST_CHARGE_S)
            slot.share.spent_s.add(started_s - slot.arrived_s + ran_s, now_s)

    def _refusal(self, slot: Slot) -> Refusal:
        assert slot.lane is not None
        if slot.share.usage(now_s := time.monotonic()) > 1:
            return _past_share(slot.share)
        self.monitor.note_turned_away(now_s)
        metrics.TURNED_AWAY.labels("heavy" if slot.lane is Priority.SLOW else slot.lane.name.lower()).inc()
        detail = "The server is overloaded, and has not acted on this. Send it again unchanged."
        return Refusal(Code.UNAVAILABLE, detail, retry_after_s=2 if slot.lane >= Priority.ORDINARY else 1)


def _patience_of(slot: Slot) -> Lane:
    """A request in the slow lane is refused no sooner than it would be in its own."""
    return LANES[Priority.SLOW if slot.priority is None else slot.priority]


def _past_share(share: Share) -> Refusal:
    metrics.TURNED_AWAY.labels("share").inc()
    detail = (
        f"This caller is past its share of the server. Keep well under {share.size.max_open} requests open."
    )
    return Refusal(Code.RATE_LIMITED, detail)
