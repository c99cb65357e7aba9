"""Kills, pauses and restarts processes, tears writes and sets the clock, and notes what made an outage.

It runs on the main thread, because Linux ends a child when the thread that started it ends.
"""

import os
import signal
import time
from collections import Counter
from contextlib import suppress

import httpx

from ninelives.events.store.clock import STEP_MS, RedisClock
from ninelives.service.processes.torn_writes import repair_torn_tail
from tests.faults.fault_run.machine import SettableClock, tear_a_write
from tests.support.client import HTTP

MOST_AT_ONCE = 2
BACK_WITHIN_S = 90
# The longest is more than a game may stand still before it counts as stuck.
CLOCK_STEPS_S = (2, 30, 600)


class Saboteur:
    def __init__(self, service, rng):
        self._service, self._rng = service, rng
        self.counts = Counter()
        # The spans for which Redis, or both web processes, were certainly away.
        self.outages = []
        # Each fault under way is a generator that yields how long to leave it, with its next time.
        self._under_way = {}
        self._redis_clock = SettableClock(service.redis)
        self._read_clock()
        # The first faults, so that even a short run has them.
        self._first = ["clock set forward", "torn write", "clock set back"]

    def run(self, faults, check):
        """`check` is called throughout, and raises to end the run."""
        begun, next_s = 0, time.monotonic() + 1
        while begun < faults or self._under_way:
            check()
            ready = begun < faults and time.monotonic() >= next_s and len(self._under_way) < MOST_AT_ONCE
            if ready and self._begin():
                begun, next_s = begun + 1, time.monotonic() + self._rng.uniform(0.3, 2.5)
            for victims, (steps, at_s) in list(self._under_way.items()):
                if time.monotonic() >= at_s:
                    if (wait_s := next(steps, None)) is None:
                        del self._under_way[victims]
                    else:
                        self._under_way[victims] = steps, time.monotonic() + wait_s
            time.sleep(0.02)

    def _begin(self):
        service, rng = self._service, self._rng
        busy = {each for victims in self._under_way for each in victims}
        for each in {service.redis, *service.webs, *service.workers} - busy:
            assert each.popen.poll() is None, f"a process ended by itself:\n{each.output[-2_000:]}"
        choices = [
            *[("Redis", (service.redis,))] * 2,
            *(("one web process", (web,)) for web in service.webs),
            *(("one worker", (worker,)) for worker in service.workers),
            ("both web processes", tuple(service.webs)),
            ("both workers", tuple(service.workers)),
        ]
        name, victims = choices[0] if self._first else rng.choice(choices)
        kinds = {"kill -9": self._kill, "pause": self._pause}
        weights = [5, 5]
        if name == "Redis":
            kinds |= {
                "torn write": self._tear,
                "clock set forward": lambda _: self._step_clock(rng.choice(CLOCK_STEPS_S)),
                "clock set back": lambda _: self._step_clock(-rng.choice(CLOCK_STEPS_S)),
            }
            weights += [4, 3, 3]
        if name.startswith("one"):
            kinds |= {"SIGTERM": self._terminate, "kill -9 of a child": self._kill_child}
            weights += [2, 2]
        (kind,) = self._first[:1] or rng.choices(list(kinds), weights)
        if kind.startswith("clock"):
            # So that no outage is being timed meanwhile.
            victims += (rng.choice(service.webs),)
        if busy.intersection(victims):
            return False
        del self._first[:1]
        if service.redis not in busy:
            self._read_clock()
        self.counts[f"{kind}: {name}"] += 1
        self._under_way[victims] = kinds[kind](victims), 0
        return True

    def _kill(self, victims):
        for each in victims:
            each.kill()
        yield from self._stay_away(victims)
        yield from self._start(victims)

    def _pause(self, victims):
        for each in victims:
            each.signal_family(signal.SIGSTOP)
        yield from self._stay_away(victims)
        for each in victims:
            each.signal_family(signal.SIGCONT)

    def _terminate(self, victims):
        (victim,) = victims
        victim.popen.terminate()
        yield from _until(lambda: victim.popen.poll() is not None, "a process to stop")
        yield from self._start(victims)

    def _kill_child(self, victims):
        """Its own parent must bring it back."""
        (victim,) = victims
        yield from _until(lambda: victim.family()[1:], "a child")
        with suppress(ProcessLookupError):
            os.kill(self._rng.choice(victim.family()[1:]), signal.SIGKILL)
        yield 1.5

    def _tear(self, victims):
        """The file is repaired as `serve` would. A bad repair would show only at the start after next."""
        (redis,) = victims
        redis.kill()
        tear_a_write(redis.log.parent, self._rng)
        repair_torn_tail(redis.log.parent)
        yield from self._stay_away(victims)
        redis.start()
        yield 2
        self._read_clock()
        yield from self._kill(victims)

    def _step_clock(self, by_s):
        unstepped, before_ms = self._clock, self._clock.now_ms()
        self._redis_clock.step(by_s)
        # Each process looks at Redis's clock once a second.
        yield 3
        self._read_clock()
        jump_ms = self._clock.now_ms() - unstepped.now_ms()
        assert jump_ms > -STEP_MS, f"the service's clock went back by {-jump_ms} ms"
        if jump_ms > STEP_MS:
            # Nobody could play in the time that was skipped.
            self.outages.append((before_ms, before_ms + jump_ms))

    def _read_clock(self):
        """A new one each time, since one that saw a step would help the service to deal with it."""
        self._clock = RedisClock(self._service.wired.store)
        self._clock.sync()

    def _stay_away(self, victims):
        since_ms = self._clock.now_ms()
        yield self._rng.uniform(0.1, 4)
        if victims in ((self._service.redis,), tuple(self._service.webs)):
            self.outages.append((since_ms, self._clock.now_ms()))

    def _start(self, victims):
        for each in victims:
            each.start()
        if victims != (self._service.redis,):
            # A list, so that every one of them is looked after on each round.
            yield from _until(lambda: all([self._is_back(each) for each in victims]), "a restart")  # noqa: C419

    def _is_back(self, process):
        if process.popen.poll() is not None:
            # It refuses to start while Redis is away, and an operator's init system would try again.
            assert "Cannot use" in process.output, process.output[-2_000:]
            process.start()
        if process in self._service.workers:
            return len(process.family()) > 1
        with suppress(httpx.TransportError):
            return HTTP.get(f"{process.url}/healthz", timeout=0.1).is_success


def _until(condition, what):
    until_s = time.monotonic() + BACK_WITHIN_S
    while not condition():
        assert time.monotonic() < until_s, f"gave up waiting for {what}"
        yield 0.2
