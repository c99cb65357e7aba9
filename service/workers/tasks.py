"""Everything that workers do when it falls due: one table of schedule, lease and handler.

A job leases members from a schedule, which moves them later, and the handler takes off those that it has
finished. So work that is lost comes due again by itself, and no job is ever retried.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ninelives.events.store.clock import Clock
from ninelives.events.store.schedule import Schedule
from ninelives.service import erasure, suspensions
from ninelives.service.deadlines import scheduler
from ninelives.service.leagues.tournaments import rounds
from ninelives.service.wiring import Services

# RQ's queues. Each process of a worker serves one, so that slow work never holds up a timeout or a round.
TIMERS, UPKEEP, SLOW_JOBS = "ninelives-timers", "ninelives-upkeep", "ninelives-slow-jobs"

Handler = Callable[[Iterator[list[str]]], None]


@dataclass
class Task:
    queue: str
    schedule: Schedule
    lease_ms: int
    handler: Handler
    batch_size: int
    # A member is due this long after its time in the schedule.
    delay_ms: int = 0
    # A job takes no new batch after this long, so that the other tasks of its queue get their turns.
    job_ms: int = 1_000
    # A job that finds nothing due goes on looking for this long.
    linger_ms: int = 0
    # RQ cannot work on a full Redis, so the dispatcher then runs the tasks that make room.
    makes_room: bool = False
    # True while a job in this process is taking whatever comes due.
    claiming: bool = False

    def run(self, clock: Clock, told_to_stop: Callable[[], bool] = lambda: False) -> None:
        """Leases and handles what is due. This is the body of an RQ job."""
        try:
            self.handler(self._batches(clock, told_to_stop))
        finally:
            self.claiming = False

    def _batches(self, clock: Clock, told_to_stop: Callable[[], bool]) -> Iterator[list[str]]:
        self.claiming, began_s = True, time.monotonic()
        found_s = began_s
        while not told_to_stop():
            due_by_ms = clock.now_ms() - self.delay_ms
            members = self.schedule.claim(due_by_ms, self.lease_ms, self.batch_size)
            yield members
            now_s = time.monotonic()
            found_s = now_s if members else found_s
            # One member alone is no backlog. It may be due again at once, and its news is left to gather.
            caught_up = len(members) <= 1 and (now_s - found_s) * 1_000 >= self.linger_ms
            if caught_up or (now_s - began_s) * 1_000 >= self.job_ms:
                break
        self.claiming = False


def tasks_of(services: Services) -> dict[str, Task]:
    deadlines, deliveries, archiver = services.deadlines, services.deliveries, services.archiver
    tournaments, erasures, reviews = services.rounds, services.erasure, services.suspensions
    tasks = {
        # RQ's own work for a job costs more than a timeout does, so this job is a long one.
        "deadlines": Task(
            TIMERS,
            deadlines.schedule,
            scheduler.LEASE_MS,
            deadlines.work,
            batch_size=100,
            delay_ms=-scheduler.AHEAD_MS,
            job_ms=60_000,
            linger_ms=1_000,
        ),
        "results": Task(
            UPKEEP, tournaments.ended_tables, rounds.LEASE_MS, _each(tournaments.take_ended), batch_size=500
        ),
        "tournaments": Task(
            UPKEEP, tournaments.schedule, rounds.LEASE_MS, _each(tournaments.advance), batch_size=64
        ),
        "suspensions": Task(
            UPKEEP, reviews.schedule, suspensions.REVIEW_MS, _each(reviews.review_all), batch_size=20
        ),
        "erasures": Task(
            UPKEEP, erasures.schedule, erasure.RECHECK_MS, _each(erasures.sweep_all), batch_size=4
        ),
        "webhooks": Task(
            SLOW_JOBS,
            deliveries.schedule,
            deliveries.longest_ms + 1_000,
            _each(deliveries.deliver_all),
            batch_size=64,
        ),
    }
    if archiver.log.archive:
        tasks["archive"] = Task(
            SLOW_JOBS,
            archiver.schedule,
            20_000,
            _each(archiver.archive_all),
            batch_size=100,
            delay_ms=services.settings.archive_after_ms,
            makes_room=True,
        )
    return tasks


def _each(handle_batch: Callable[[list[str]], None]) -> Handler:
    def handler(batches: Iterator[list[str]]) -> None:
        for members in filter(None, batches):
            handle_batch(members)

    return handler
