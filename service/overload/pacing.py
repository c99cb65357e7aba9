"""Bounds on the time that a web process gives to callers who are past their share."""

import random
import time

# Of a web process's time. Nothing can interrupt a request, so this is also about how many moves meet one.
MAX_SLOW_LANE_PERCENT = 25
# What a request costs outside its slot, in parsing and replying; and what one of another lane costs in all.
_OVERHEAD_S, _OTHER_REQUEST_S = 0.0003, 0.001
# Work that is not a request's is counted too, so a slow archive could add up.
_LONGEST_REST_S = 0.5

MAX_REFUSALS_A_SECOND = 250
# More at once, each with the request that it brings, would hold up the timeouts.
REFUSALS_AT_ONCE = 25
# With the wait in the slow lane, it is within a router's 30 s.
MAX_REFUSAL_DELAY_S = 20


class SlowLanePace:
    """Makes the slow lane rest after each request, in proportion to the CPU time that it took."""

    def __init__(self) -> None:
        self._running = 0
        self._rested_s = self._counted_s = 0.0

    def start(self) -> None:
        while (rest_s := self._rested_s - time.monotonic()) > 0:
            time.sleep(rest_s)
        if not self._running:
            self._counted_s = time.process_time()
        self._running += 1

    def discount_other_request(self) -> None:
        self._counted_s += _OTHER_REQUEST_S

    def finish(self) -> None:
        """Counts the time since the last count, so that requests which overlap are not charged twice."""
        since_s, self._counted_s, now_s = self._counted_s, time.process_time(), time.monotonic()
        self._running -= 1
        rest_s = (max(self._counted_s - since_s, 0) + _OVERHEAD_S) * (100 / MAX_SLOW_LANE_PERCENT - 1)
        self._rested_s = min(max(self._rested_s, now_s) + rest_s, now_s + _LONGEST_REST_S)


class RefusalPace:
    """Spaces out refusals, which cost nearly as much as a light request, and may each bring another.

    The reply is what waits, and not the connection's next request: behind a proxy that is somebody else's.
    """

    def __init__(self) -> None:
        self._next_s = 0.0

    def delay_s(self) -> float:
        """Gives how long the next refusal is to wait."""
        now_s = time.monotonic()
        if self._next_s - now_s >= MAX_REFUSAL_DELAY_S:
            return random.uniform(0, MAX_REFUSAL_DELAY_S)
        gap_s = 1 / MAX_REFUSALS_A_SECOND
        self._next_s = max(self._next_s, now_s - REFUSALS_AT_ONCE * gap_s) + gap_s
        return max(self._next_s - now_s, 0)
