"""Runs child processes, restarts those that die, and stops them in order."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from types import FrameType
from typing import Protocol, Self

from ninelives.service.logs import log
from ninelives.service.processes.orphans import die_with_parent

STOP_WITHIN_S = 8.0
# How often it looks while it waits for something, and otherwise. A signal, or a death, wakes it at once.
_POLL_S, _CALM_POLL_S = 0.05, 1.0
_LONGEST_BACKOFF_S = 5.0


class Process(Protocol):
    def poll(self) -> int | None: ...

    def wait(self, timeout: float | None = None) -> object: ...

    def terminate(self) -> None: ...

    def kill(self) -> None: ...


@dataclass
class Child:
    name: str
    command: Sequence[str] = ()
    environ: Mapping[str, str] | None = None
    descriptors: Sequence[int] = ()
    process: Process | None = None
    started_s: float = 0.0
    backoff_s: float = 0.0
    # How long it ran, once it is found dead.
    lived_s: float | None = None

    def start(self) -> None:
        self.process = self.launch()
        self.started_s, self.lived_s = time.monotonic(), None

    def launch(self, *arguments: str) -> Process:
        parent_id = os.getpid()
        # In a session of its own, so that Ctrl-C reaches only the supervisor, which stops Redis last.
        return subprocess.Popen(
            [*self.command, *arguments],
            env=self.environ,
            stdin=subprocess.DEVNULL,
            stdout=sys.__stderr__,
            pass_fds=self.descriptors,
            start_new_session=True,
            preexec_fn=lambda: die_with_parent(parent_id),
        )

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None


def module_command(name: str, *arguments: str) -> list[str]:
    # -P keeps the working folder off the path, where a stray `redis.py` would be imported.
    return [sys.executable, "-P", "-m", f"ninelives.service.processes.{name}", *arguments]


def stop_together(children: Sequence[Child]) -> None:
    processes = [child.process for child in children if child.process]
    for process in processes:
        process.terminate()
    until_s = time.monotonic() + STOP_WITHIN_S
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(until_s - time.monotonic(), 0))
        process.kill()
        process.wait()


class Supervisor:
    """Keeps children running. On leaving its context, they stop in the reverse of their starting order."""

    def __init__(self) -> None:
        self._groups: list[Sequence[Child]] = []
        self.stopping = False
        # The one kind of queue that a signal's handler may use.
        self._signals: SimpleQueue[int] = SimpleQueue()

    def __enter__(self) -> Self:
        signal.signal(signal.SIGCHLD, self._signalled)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Under nohup, a hang-up stays ignored.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._signalled)
        return self

    def __exit__(self, *_: object) -> None:
        for group in reversed(self._groups):
            stop_together(group)

    def start(self, *children: Child) -> None:
        self._groups.append(children)
        for child in children:
            child.start()

    def watch(self, until: Callable[[], bool] | None = None, also: Callable[[], None] | None = None) -> None:
        while not self.stopping and not (until and until()):
            if also:
                also()
            dead = [child for group in self._groups for child in group if not child.running]
            for child in dead:
                self._restart(child)
            with suppress(Empty):
                self._signals.get(timeout=_POLL_S if until or dead else _CALM_POLL_S)

    def _restart(self, child: Child) -> None:
        assert child.process
        since_start_s = time.monotonic() - child.started_s
        lived_s = child.lived_s = child.lived_s or since_start_s
        if since_start_s >= child.backoff_s:
            log.warning("restarting", child=child.name, exit_code=child.process.poll())
            # One that keeps dying at once is started less and less often.
            child.backoff_s = (
                0.0 if lived_s > _LONGEST_BACKOFF_S else min(child.backoff_s * 2 + 0.25, _LONGEST_BACKOFF_S)
            )
            child.start()

    def _signalled(self, number: int, frame: FrameType | None) -> None:
        if number != signal.SIGCHLD:
            self.stopping = True
        self._signals.put(number)
