"""Turns what is due into RQ jobs."""

from collections.abc import Callable
from typing import NamedTuple

from rq import Queue

from ninelives.events.store.clock import Clock
from ninelives.events.store.schedule import Schedule
from ninelives.service.deadlines.timers import Timers
from ninelives.service.games.archiving import Archiver
from ninelives.service.webhooks.deliveries import Deliveries
from ninelives.service.workers import jobs
from ninelives.service.workers.queues import enqueue, is_full

WEBHOOKS_A_JOB = 64
_ARCHIVED_A_JOB = 32
_ARCHIVE_JOB_MS = 20_000
_TIMER_JOB_MS = 30_000
_TIMER_JOBS_QUEUED = 2


def dispatch_timers(timers: Timers, queue: Queue) -> int:
    return timers.dispatch(
        lambda: queue.count < _TIMER_JOBS_QUEUED,
        lambda due: enqueue(queue, jobs.tick_games, due, _TIMER_JOB_MS),
    )


class SlowJob(NamedTuple):
    schedule: Schedule
    job: Callable[[list[str]], None]
    after_ms: int
    most: int
    longest_ms: int
    # RQ cannot work on a full Redis. Work that makes room in it is then done by the dispatcher.
    if_full: Callable[[list[str]], None] | None = None


def slow_jobs(deliveries: Deliveries, archiver: Archiver, archive_after_ms: int) -> list[SlowJob]:
    found = [
        SlowJob(deliveries.schedule, jobs.deliver_webhooks, 0, WEBHOOKS_A_JOB, deliveries.longest_ms + 1_000)
    ]
    if archiver.log.archive:
        limits = archive_after_ms, _ARCHIVED_A_JOB, _ARCHIVE_JOB_MS
        found.append(SlowJob(archiver.schedule, jobs.archive_games, *limits, if_full=archiver.archive_all))
    return found


def dispatch_slow_jobs(kinds: list[SlowJob], queue: Queue, clock: Clock) -> None:
    full = busy = None
    for kind in kinds:
        earliest, due_by_ms = kind.schedule.earliest(), clock.now_ms() - kind.after_ms
        if not any(at_ms <= due_by_ms for at_ms in earliest.values()):
            continue
        if full is None:
            full, busy = is_full(queue), queue.count > 0
        # The lease allows for waiting behind one job like it.
        lease = earliest, due_by_ms, 2 * kind.longest_ms, kind.most
        if full and kind.if_full:
            kind.if_full(kind.schedule.claim(*lease))
        elif not full and not busy and (due := kind.schedule.claim(*lease)):
            enqueue(queue, kind.job, due, kind.longest_ms)
