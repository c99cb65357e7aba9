"""The three processes of a worker: `python -m ninelives.service.processes.worker timers|feeds|slow-jobs`."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import redis

from ninelives.events.store.errors import Unavailable
from ninelives.service.logs import configure_logs, log
from ninelives.service.processes.loops import calm_the_collector, keep_in_touch, repeat, wait_for_redis
from ninelives.service.processes.orphans import die_with_parent
from ninelives.service.settings import Settings, read_settings
from ninelives.service.webhooks import receivers
from ninelives.service.wiring import Services
from ninelives.service.workers import dispatch, feeding
from ninelives.service.workers.activity import Activity
from ninelives.service.workers.queues import (
    SLOW_JOBS,
    TIMERS,
    ForkingWorker,
    Queues,
    QueueWorker,
    TimerWorker,
)

_DISPATCH_EVERY_MS = 200


def run_timers(services: Services) -> None:
    queues = Queues(services.settings)
    keep_in_touch(services, "timers")
    repeat("primary", _leaving_when_moved(queues), 1_000)
    activity = Activity(services.store, services.meta)
    repeat("activity", activity.watch)
    repeat("dispatch", lambda: dispatch.dispatch_timers(services.timers, queues.queue(TIMERS), activity))
    repeat("crowds", services.timers.load_crowds, 500)
    _work(queues, TIMERS, TimerWorker, lambda: services)


def run_feeds(services: Services) -> None:
    queues, clock = Queues(services.settings), services.clock
    keep_in_touch(services, "feeds")
    repeat("primary", queues.follow_primary, 1_000)
    activity = Activity(services.store, services.meta)
    for name, step in feeding.loops(services, activity).items():
        repeat(name, step)
    slow = dispatch.slow_jobs(services.deliveries, services.archiver, services.settings.archive_after_ms)

    def dispatch_slow_jobs() -> int:
        dispatch.dispatch_slow_jobs(slow, queues.queue(SLOW_JOBS), clock)
        return activity.rest(_DISPATCH_EVERY_MS, silent_ms=1_000)

    repeat("dispatch", dispatch_slow_jobs)
    repeat("erasures", services.erasure.work_off, 1_000)
    repeat("suspensions", services.suspensions.work_off, 1_000)
    repeat("tournaments", services.rounds.step)
    # Every step is atomic, so SIGTERM may end the process wherever it is.
    while True:
        signal.pause()


def run_slow_jobs(settings: Settings) -> None:
    """It forks for each job, so it has no threads, and each job makes its own connections."""
    receivers.load_libraries()
    os.register_at_fork(after_in_child=partial(die_with_parent, os.getpid()))
    _work(Queues(settings), SLOW_JOBS, ForkingWorker, lambda: Services(settings))


def _leaving_when_moved(queues: Queues) -> Callable[[], None]:
    """RQ would wait half a minute on a primary that hangs. The supervisor's restart is quicker."""
    seen = set()

    def check() -> None:
        queues.follow_primary()
        seen.add(queues.address())
        if len(seen) > 1:
            log.warning("queue_moved")
            os._exit(0)

    return check


def _work(queues: Queues, name: str, kind: type[QueueWorker], services: Callable[[], Services]) -> None:
    """RQ gives up on some errors of Redis's. A new worker takes over, at the primary's address by then."""
    while True:
        with suppress(Unavailable, redis.RedisError):
            worker = queues.worker(name, kind, services)
            try:
                worker.work(logging_level="WARNING")
            finally:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                if worker.told_to_stop:
                    sys.exit(0)
        time.sleep(0.25)


def main(role: str) -> None:
    settings = read_settings(os.environ)
    configure_logs(role, settings.log_level)
    if role == "slow-jobs":
        run_slow_jobs(settings)
        return
    services = Services(settings)
    wait_for_redis(services)
    calm_the_collector()
    (run_timers if role == "timers" else run_feeds)(services)


if __name__ == "__main__":
    main(sys.argv[1])
