"""Turns what is due into RQ jobs.

RQ's own scheduler is not used: it cuts due times to whole seconds, so timers fire early, and it dies
when Redis restarts.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ninelives.events.store import keys
from ninelives.events.store.schedule import Schedule
from ninelives.service.context import Context
from ninelives.service.webhooks import outbox
from ninelives.service.workers import jobs
from ninelives.service.workers.queues import CHORES, TIMERS, Queues, enqueue, is_full

# A deadline that a dead worker had claimed is at most this late, plus the time to apply it.
TIMER_LEASE_MS = 1_500
# Half the shortest prompt, so that every deadline is seen before it is due.
POLL_MS = 50
# Deadlines this close share a job.
_GATHER_MS = 25
_TIMERS_A_JOB = 100
_TIMER_JOBS_QUEUED = 2
_WEBHOOKS_A_JOB = 64
_ARCHIVED_A_JOB = 32
_ARCHIVE_JOB_MS = 20_000


def timer_dispatcher(ctx: Context, queues: Queues) -> Callable[[], int]:
    """Each call enqueues the games that are due, and gives how long to wait before the next."""
    deadlines = Schedule(ctx.store, ctx.meta, keys.deadlines)

    def dispatch() -> int:
        earliest, due_by_ms = deadlines.earliest(), ctx.clock.now_ms() + jobs.AHEAD_MS
        wait_ms = min(earliest.values(), default=due_by_ms + POLL_MS) - due_by_ms
        if wait_ms > 0:
            return min(wait_ms, POLL_MS)
        queue = queues.queue(TIMERS)
        # Claiming more than the workers can take would only let leases run out in the queue.
        if queue.count < _TIMER_JOBS_QUEUED and (
            due := deadlines.claim(earliest, due_by_ms, TIMER_LEASE_MS, _TIMERS_A_JOB)
        ):
            enqueue(queue, jobs.tick_games.__name__, due, timeout_s=30)
        return _GATHER_MS

    return dispatch


class _Chore(NamedTuple):
    key_of: Callable[[int], str]
    job: Callable[[list[str]], None]
    after_ms: int
    most: int
    longest_ms: int


def dispatch_chores(ctx: Context, queues: Queues) -> None:
    longest_ms = jobs.longest_delivery_ms(ctx) + 1_000
    chores = [_Chore(outbox.due_key, jobs.deliver_webhooks, 0, _WEBHOOKS_A_JOB, longest_ms)]
    if ctx.log.archive:
        after_ms = ctx.settings.archive_after_ms
        chores.append(_Chore(keys.ended, jobs.archive_games, after_ms, _ARCHIVED_A_JOB, _ARCHIVE_JOB_MS))
    full = busy = None
    for chore in chores:
        schedule, due_by_ms = Schedule(ctx.store, ctx.meta, chore.key_of), ctx.clock.now_ms() - chore.after_ms
        earliest = schedule.earliest()
        if not any(at_ms <= due_by_ms for at_ms in earliest.values()):
            continue
        queue = queues.queue(CHORES)
        if full is None:
            full, busy = is_full(queue), queue.count > 0
        # The lease allows for waiting behind one job like it.
        claim = partial(schedule.claim, earliest, due_by_ms, 2 * chore.longest_ms, chore.most)
        if full and chore.job is jobs.archive_games:
            # RQ cannot work on a full Redis, and archiving is what makes room in it.
            chore.job(claim())
        elif not full and not busy and (due := claim()):
            enqueue(queue, chore.job.__name__, due, timeout_s=chore.longest_ms // 1_000 + 1)
