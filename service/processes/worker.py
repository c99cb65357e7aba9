"""The three processes of a worker: timers, feeds and slow-jobs. Each serves one of RQ's queues."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import redis

from ninelives.events.store.errors import Unavailable
from ninelives.service import metrics
from ninelives.service.deadlines.scheduler import POLL_MS
from ninelives.service.logs import configure_logs, log
from ninelives.service.processes.loops import repeat, start_check_ins, tune_gc, wait_for_redis
from ninelives.service.processes.orphans import die_with_parent
from ninelives.service.settings import Settings, read_settings
from ninelives.service.webhooks import receivers
from ninelives.service.wiring import Services
from ninelives.service.workers import feeding
from ninelives.service.workers.activity import Activity
from ninelives.service.workers.dispatch import Dispatcher
from ninelives.service.workers.queues import Queues, Runner
from ninelives.service.workers.tasks import SLOW_JOBS, TIMERS, UPKEEP, tasks_of


def run_timers(services: Services) -> None:
    activity = Activity(services.store, services.meta)
    repeat("activity", activity.watch)
    repeat("crowds", services.deadlines.load_crowds, 1_000)
    _dispatch_and_work(services, activity, [TIMERS], POLL_MS, silent_poll_ms=3_000)


def run_feeds(services: Services) -> None:
    """Runs the feeds' loops too. Each of their steps is atomic, so the process may end wherever they are."""
    activity = Activity(services.store, services.meta)
    for name, step in feeding.loops(services, activity).items():
        repeat(name, step)
    _dispatch_and_work(services, activity, [UPKEEP, SLOW_JOBS], poll_ms=200, silent_poll_ms=1_000)


def run_slow_jobs(settings: Settings) -> None:
    """Forks for each job. So it has no threads, and each job makes its own connections."""

    def run(name: str, told_to_stop: Callable[[], bool]) -> None:
        services = Services(settings)
        try:
            with metrics.JOB_FAILURES.count_exceptions():
                tasks_of(services)[name].run(services.clock, told_to_stop)
        finally:
            metrics.add_job_counts(services.store)

    receivers.load_libraries()
    os.register_at_fork(after_in_child=partial(die_with_parent, os.getpid()))
    _work(Queues(settings), SLOW_JOBS, run)


def _dispatch_and_work(
    services: Services, activity: Activity, queue_names: list[str], poll_ms: int, silent_poll_ms: int
) -> None:
    """Enqueues jobs for these queues, and serves the first of them."""
    queues, clock = Queues(services.settings), services.clock
    tasks = {name: task for name, task in tasks_of(services).items() if task.queue in queue_names}
    repeat("primary", _leaving_when_moved(queues), 1_000)
    repeat("dispatch", Dispatcher(tasks, queues, clock, activity, poll_ms, silent_poll_ms).step)
    _work(queues, queue_names[0], lambda name, told_to_stop: tasks[name].run(clock, told_to_stop))


def _leaving_when_moved(queues: Queues) -> Callable[[], None]:
    """Makes a check that ends the process after a failover. RQ would wait on a hung primary for longer."""
    seen = set()

    def check() -> None:
        seen.add(queues.follow_primary())
        if len(seen) > 1:
            log.warning("queue_moved")
            os._exit(0)

    return check


def _work(queues: Queues, name: str, runner: Runner) -> None:
    """Serves a queue for ever. When RQ gives up on an error of Redis's, a new RQ worker takes over."""
    while True:
        with suppress(Unavailable, redis.RedisError):
            worker = queues.worker(name, runner)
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
    start_check_ins(services, role)
    tune_gc()
    (run_timers if role == "timers" else run_feeds)(services)
