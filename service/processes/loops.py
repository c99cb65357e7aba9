"""Background loops that outlast any failure."""

import gc
import threading
import time
from collections.abc import Callable

import redis

from ninelives.events.store.errors import Unavailable
from ninelives.service import metrics
from ninelives.service.logs import log
from ninelives.service.wiring import Services

_RETRY_MS = 250


def repeat(name: str, step: Callable[[], int | None], every_ms: int = 0) -> None:
    """Runs `step` for ever on a thread. It may say how long to wait, in place of `every_ms`."""

    def run() -> None:
        failing = False
        while True:
            try:
                wait_ms = step()
                if failing:
                    log.info("recovered", loop=name)
                failing = False
            except (Unavailable, redis.RedisError) as error:
                if not failing:
                    log.warning("unavailable", loop=name, cause=str(error))
                failing, wait_ms = True, _RETRY_MS
            except Exception as error:
                log.error("loop_failed", loop=name, exc_info=error)
                wait_ms = 4 * _RETRY_MS
            time.sleep(wait_ms / 1_000 if wait_ms is not None else _until_next_s(every_ms))

    threading.Thread(target=run, name=name, daemon=True).start()


def _until_next_s(every_ms: int) -> float:
    """Gives the wait until the next multiple, so that loops wake together. Waking costs more than they do."""
    return every_ms and (every_ms - time.monotonic() * 1_000 % every_ms) / 1_000


def start_check_ins(services: Services, role: str) -> None:
    repeat("check-in", lambda: services.check_in(), 1_000)
    repeat("roll-call", services.ownership.step)
    repeat(
        "metrics",
        lambda: metrics.share_metrics(services.store, role, services.clock.now_ms()),
        metrics.SHARE_EVERY_MS,
    )


def tune_gc() -> None:
    """Makes full collections rare, since each walks every cached game and stream while moves wait.

    Little of our garbage is in cycles. Young collections are kept short, though far enough apart that they
    seldom walk the same requests in flight.
    """
    gc.freeze()
    gc.set_threshold(2_000, 1, 600)


def wait_for_redis(services: Services) -> None:
    """Returns once Redis answers, so that a process which starts while it is away does not crash."""
    while True:
        try:
            return services.check_in()
        except Unavailable:
            time.sleep(_RETRY_MS / 1_000)
