"""Sees that an RQ job is on its way for each task that has something due."""

from dataclasses import dataclass, field

from ninelives.events.store.clock import Clock
from ninelives.events.store.schedule import NEVER_MS
from ninelives.service.workers.activity import Activity
from ninelives.service.workers.queues import Queues
from ninelives.service.workers.tasks import Task

# What is due this soon may be a lease, which another worker can cut short with no append.
_SOON_MS = 3_000
_UNWATCHED_MS = 30_000


@dataclass
class Dispatcher:
    tasks: dict[str, Task]
    queues: Queues
    clock: Clock
    activity: Activity
    # How often it looks at the schedules while games move, and while none does.
    poll_ms: int
    silent_poll_ms: int
    _next_look_ms: dict[str, int] = field(default_factory=dict)

    def step(self) -> int:
        """Enqueues the jobs that are needed now. Gives how long to wait before the next step."""
        waits_ms = {name: self._ms_until_due(name, task) for name, task in self.tasks.items()}
        if due := {name: self.tasks[name] for name, wait_ms in waits_ms.items() if wait_ms <= 0}:
            self._start(due)
            return self.poll_ms
        if (wait_ms := min(waits_ms.values())) <= _SOON_MS:
            return min(wait_ms, self.poll_ms)
        return self.activity.rest(self.poll_ms, min(wait_ms - _SOON_MS // 2, self.silent_poll_ms))

    def _ms_until_due(self, name: str, task: Task) -> int:
        if task.claiming:
            return self.poll_ms
        if (now_ms := self.clock.now_ms()) < self._next_look_ms.get(name, 0):
            return self._next_look_ms[name] - now_ms
        due_ms = min(task.schedule.earliest().values(), default=NEVER_MS) + task.delay_ms
        # Nothing that is added from now on is due before its delay is over.
        self._next_look_ms[name] = min(due_ms, now_ms + min(task.delay_ms, _UNWATCHED_MS))
        return due_ms - self.clock.now_ms()

    def _start(self, due: dict[str, Task]) -> None:
        full = self.queues.is_full()
        for name, task in due.items():
            if not full:
                self.queues.enqueue(name, task)
            elif task.makes_room:
                task.run(self.clock)
