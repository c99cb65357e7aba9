"""Admission by priority. Few requests run at once, so the rest wait where they are seen and can be ranked."""

import threading
import time
from collections import deque
from enum import IntEnum
from typing import NamedTuple

from ninelives.service import metrics
from ninelives.service.logs import log
from ninelives.service.refusals import Code, Refusal


class Priority(IntEnum):
    """A request gives way to those of an earlier priority that are waiting, though not for ever."""

    # What a running game waits for, against a deadline.
    ANSWER = 0
    # What a player needs in order to answer: streams, views and the browser's pages.
    FOLLOWING = 1
    # New games, and all else.
    ORDINARY = 2


# Enough to share Redis's syncs, and few enough that a turn of the event loop stays short.
_AT_ONCE = {Priority.ANSWER: 32, Priority.FOLLOWING: 8, Priority.ORDINARY: 16}
# One that has run for longer is waiting on something slow, and no longer takes a place.
_PLACE_KEPT_S = 0.25
_GIVES_WAY_S = 0.25
MAX_QUEUED_S = 5
# Longer, though within a router's 30 s: refusing one costs half as much as serving it, and it comes back.
MAX_ANSWER_QUEUED_S = 25
# A request is turned away at once while answers are waiting this long.
TURNED_AWAY_FROM_S = {Priority.ANSWER: MAX_ANSWER_QUEUED_S, Priority.FOLLOWING: 2, Priority.ORDINARY: 0.25}
# An answer that waits this long makes an outage, as does what a player needs in order to answer.
OUTAGE_FROM_S = 1
_OUTAGE_KNOWN_S = 0.75
_CALM_AFTER_S = 2


class Turn:
    __slots__ = ("arrived_s", "game_id", "priority", "signal")

    def __init__(self, priority: Priority, game_id: str | None, arrived_s: float) -> None:
        self.priority = priority
        self.game_id = game_id
        self.arrived_s = arrived_s
        self.signal: threading.Lock | None = None


class _Outage(NamedTuple):
    began_s: float
    first_seen_s: float
    last_seen_s: float


class Admission:
    """Its times are `time.monotonic`'s, so it works while Redis is away."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[deque[Turn]] = [deque() for _ in Priority]
        # When each took its place, oldest first.
        self._places: list[dict[Turn, float]] = [{} for _ in Priority]
        self._answering: set[Turn] = set()
        self._overloaded_s: float | None = None
        self._turned_away = 0
        self._outage: _Outage | None = None

    def enter(self, priority: Priority, game_id: str | None, waited_s: float) -> Turn:
        """Returns when it is the request's turn. `waited_s` is how long an answer lay unread."""
        now_s = time.monotonic()
        turn = Turn(priority, game_id, now_s - waited_s)
        with self._lock:
            if waited_s >= OUTAGE_FROM_S:
                self._note_outage(turn, now_s)
            if not any(self._waiting) and len(self._places[priority]) < _AT_ONCE[priority]:
                self._start(turn, now_s)
                return turn
            self.require_room(priority)
            turn.signal = signal = threading.Lock()
            signal.acquire()
            self._waiting[priority].append(turn)
            self._start_waiting(now_s)
        if not signal.acquire(timeout=MAX_ANSWER_QUEUED_S if priority is Priority.ANSWER else MAX_QUEUED_S):
            with self._lock:
                if signal.locked():
                    self._waiting[priority].remove(turn)
                    raise self._refusal(priority)
        return turn

    def leave(self, turn: Turn) -> None:
        """May be called twice: a request that goes on to wait for something else leaves early."""
        with self._lock:
            self._places[turn.priority].pop(turn, None)
            self._answering.discard(turn)
            if any(self._waiting):
                self._start_waiting(time.monotonic())

    def require_room(self, priority: Priority) -> None:
        answers = self._waiting[Priority.ANSWER]
        if answers and time.monotonic() - answers[0].arrived_s >= TURNED_AWAY_FROM_S[priority]:
            raise self._refusal(priority)

    def is_behind(self) -> bool:
        """Whether players are being held up, so that work which can be put off should be."""
        return self._outage is not None

    def unanswered(self) -> tuple[float | None, list[tuple[str | None, float]]]:
        """When the oldest waiting answer arrived; and the game and arrival of each that has started."""
        with self._lock:
            arrivals = [turn.arrived_s for turn in self._waiting[Priority.ANSWER]]
            # Timeouts are held back until the beats have told everyone of an outage.
            if self._outage and time.monotonic() - self._outage.first_seen_s < _OUTAGE_KNOWN_S:
                arrivals.append(self._outage.began_s)
            return min(arrivals, default=None), [(turn.game_id, turn.arrived_s) for turn in self._answering]

    def review(self) -> float | None:
        """Done at each beat. While players are being held up, gives when that began."""
        now_s = time.monotonic()
        with self._lock:
            self._start_waiting(now_s)
            for waiting in self._waiting[: Priority.ORDINARY]:
                if waiting and now_s - waiting[0].arrived_s >= OUTAGE_FROM_S:
                    self._note_outage(waiting[0], now_s)
            if self._overloaded_s is not None and now_s - self._overloaded_s > _CALM_AFTER_S:
                log.info("overload_over", turned_away=self._turned_away)
                metrics.OVERLOADED.set(0)
                self._overloaded_s, self._turned_away = None, 0
            if self._outage and now_s - self._outage.last_seen_s > OUTAGE_FROM_S:
                self._outage = None
            return self._outage.began_s if self._outage else None

    def _start(self, turn: Turn, now_s: float) -> None:
        self._places[turn.priority][turn] = now_s
        if turn.priority is Priority.ANSWER:
            self._answering.add(turn)

    def _start_waiting(self, now_s: float) -> None:
        giving_way = False
        for waiting, places, most in zip(self._waiting, self._places, _AT_ONCE.values(), strict=True):
            while waiting and not (giving_way and now_s - waiting[0].arrived_s < _GIVES_WAY_S):
                if len(places) >= most:
                    oldest = next(iter(places))
                    if now_s - places[oldest] < _PLACE_KEPT_S:
                        break
                    del places[oldest]
                self._start(turn := waiting.popleft(), now_s)
                assert turn.signal
                turn.signal.release()
            giving_way |= bool(waiting)

    def _note_outage(self, turn: Turn, now_s: float) -> None:
        self._outage = (self._outage or _Outage(turn.arrived_s, now_s, now_s))._replace(last_seen_s=now_s)
        self._note_overload()

    def _note_overload(self) -> None:
        if self._overloaded_s is None:
            log.warning("overloaded", advice="this web process has more requests than it can serve")
            metrics.OVERLOADED.set(1)
        self._overloaded_s = time.monotonic()

    def _refusal(self, priority: Priority) -> Refusal:
        self._note_overload()
        self._turned_away += 1
        metrics.TURNED_AWAY.labels(priority.name.lower()).inc()
        return overloaded(retry_after_s=2 if priority is Priority.ORDINARY else 1)


def overloaded(retry_after_s: int) -> Refusal:
    detail = "The server is overloaded, and has not acted on this. Send it again unchanged."
    return Refusal(Code.UNAVAILABLE, detail, retry_after_s=retry_after_s)
