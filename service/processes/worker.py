"""The three processes of a worker: `python -m ninelives.service.processes.worker timers|feeds|chores`."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import redis

from ninelives.events.store.errors import Unavailable
from ninelives.service.context import Context
from ninelives.service.logs import configure_logs, log
from ninelives.service.processes.loops import calm_the_collector, keep_in_touch, repeat, wait_for_redis
from ninelives.service.processes.orphans import die_with_parent
from ninelives.service.settings import Settings, read_settings
from ninelives.service.webhooks import receivers
from ninelives.service.wiring import wire
from ninelives.service.workers import dispatch, feeding, jobs
from ninelives.service.workers.queues import CHORES, TIMERS, ChoreWorker, Queues, QueueWorker, TimerWorker

_CHORES_EVERY_MS = 200
_TRIM_EVERY_MS = 2_000


def run_timers(ctx: Context) -> None:
    queues = Queues(ctx.settings)
    jobs.context = lambda: ctx
    keep_in_touch(ctx, "timers")
    repeat("primary", _leaving_when_moved(queues), 1_000)
    repeat("dispatch", dispatch.timer_dispatcher(ctx, queues))
    _work(queues, TIMERS, TimerWorker)


def run_feeds(ctx: Context) -> None:
    queues = Queues(ctx.settings)
    jobs.context = lambda: ctx
    keep_in_touch(ctx, "feeds")
    repeat("primary", queues.follow_primary, 1_000)
    repeat("projections", lambda: feeding.project(ctx))
    repeat("outbox", lambda: feeding.fill_outbox(ctx))
    repeat("chores", lambda: dispatch.dispatch_chores(ctx, queues), _CHORES_EVERY_MS)
    repeat("trim", lambda: feeding.trim_feeds(ctx), _TRIM_EVERY_MS)
    # Every step is atomic, so SIGTERM may end the process wherever it is.
    while True:
        signal.pause()


def run_chores(settings: Settings) -> None:
    """It forks for each job, so it has no threads, and each job makes its own connections."""
    receivers.load_libraries()
    os.register_at_fork(after_in_child=partial(die_with_parent, os.getpid()))
    jobs.context = lambda: wire(settings)
    _work(Queues(settings), CHORES, ChoreWorker)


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


def _work(queues: Queues, name: str, kind: type[QueueWorker]) -> None:
    """RQ gives up on some errors of Redis's. A new worker takes over, at the primary's address by then."""
    while True:
        with suppress(Unavailable, redis.RedisError):
            worker = queues.worker(name, kind)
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
    if role == "chores":
        run_chores(settings)
        return
    ctx = wire(settings)
    wait_for_redis(ctx)
    calm_the_collector()
    (run_timers if role == "timers" else run_feeds)(ctx)


if __name__ == "__main__":
    main(sys.argv[1])
