"""Turns what is due into RQ jobs."""

from collections.abc import Callable
from dataclasses import dataclass

from rq import Queue

from ninelives.events.store.clock import Clock
from ninelives.events.store.schedule import Schedule
from ninelives.service.deadlines.timers import JOB_MS, POLL_MS, TIMER_LEASE_MS, DeadlineScheduler
from ninelives.service.games.archiving import Archiver
from ninelives.service.webhooks.deliveries import Deliveries
from ninelives.service.workers import jobs
from ninelives.service.workers.activity import Activity
from ninelives.service.workers.queues import enqueue, is_full

WEBHOOKS_A_JOB = 64
_UNWATCHED_MS = 30_000
# With a job at each dispatch, this is well above the rate at which one caller may make games.
_ARCHIVED_A_JOB = 100
_ARCHIVE_JOB_MS = 20_000
_LAST_BATCH_MS = 20_000
# Only a restore or a rebuild brings a deadline forward with no append.
_SILENT_TIMERS_MS = 3_000


def dispatch_timers(timers: DeadlineScheduler, queue: Queue, activity: Activity) -> int:
    """Sees that a job is at work whenever a game is about to be due. The job claims the games itself."""
    if timers.claiming:
        return POLL_MS
    if (wait_ms := timers.ms_until_work()) <= 0:
        if queue.is_empty():
            enqueue(queue, jobs.handle_due_games, longest_ms=JOB_MS + _LAST_BATCH_MS)
        return POLL_MS
    # What is due soon may be a lease, which its job can cut short with no append.
    if wait_ms <= 2 * TIMER_LEASE_MS:
        return min(wait_ms, POLL_MS)
    return activity.rest(POLL_MS, min(wait_ms - TIMER_LEASE_MS, _SILENT_TIMERS_MS))


@dataclass
class SlowJob:
    schedule: Schedule
    job: Callable[[list[str]], None]
    after_ms: int
    most: int
    longest_ms: int
    # RQ cannot work on a full Redis. Work that makes room in it is then done by the dispatcher.
    if_full: Callable[[list[str]], None] | None = None
    look_at_ms: int = 0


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
        if (now_ms := clock.now_ms()) < kind.look_at_ms:
            continue
        earliest, due_by_ms = kind.schedule.earliest(), now_ms - kind.after_ms
        if (first_ms := min(earliest.values(), default=due_by_ms + _UNWATCHED_MS)) > due_by_ms:
            # Nothing that is added from now on is due sooner than `after_ms`.
            kind.look_at_ms = now_ms + min(first_ms - due_by_ms, kind.after_ms, _UNWATCHED_MS)
            continue
        if full is None:
            full, busy = is_full(queue), queue.count > 0
        # The lease allows for waiting behind one job like it.
        lease = earliest, due_by_ms, 2 * kind.longest_ms, kind.most
        if full and kind.if_full:
            kind.if_full(kind.schedule.claim(*lease))
        elif not full and not busy and (due := kind.schedule.claim(*lease)):
            enqueue(queue, kind.job, due, longest_ms=kind.longest_ms)
