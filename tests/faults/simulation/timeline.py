"""Simulated time. Tasks are greenlets, and only one runs at a time, so a seed fixes their order."""

import heapq
from contextlib import suppress
from itertools import count

from greenlet import getcurrent, greenlet

START_MS = 1_600_000_000_000


class Crash(BaseException):
    """Ends a task whose process has died. Like SIGKILL, it is not for the service's code to catch."""


class Timeline:
    def __init__(self):
        self.now_ms = START_MS
        self._agenda = []
        self._order = count()
        self._main = getcurrent()

    def later(self, ms, call):
        heapq.heappush(self._agenda, (self.now_ms + ms, next(self._order), call))

    def spawn(self, task, *arguments, after_ms=0):
        def run():
            with suppress(Crash):
                task(*arguments)

        self.later(after_ms, greenlet(run, self._main).switch)

    def sleep(self, ms):
        """Whatever is due sooner runs meanwhile."""
        if self._agenda and self._agenda[0][0] <= self.now_ms + ms:
            self.later(ms, getcurrent().switch)
            self._main.switch()
        else:
            self.now_ms += ms

    def run(self, most_steps):
        """Until nothing is left to do. A task's exception comes out here."""
        for _ in range(most_steps):
            if not self._agenda:
                return
            self.now_ms, _, call = heapq.heappop(self._agenda)
            call()
        raise AssertionError(f"stuck: still going after {most_steps} steps")
