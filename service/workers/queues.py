"""The two RQ queues. Slow jobs never share a worker with timeouts."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import redis
from rq import Queue, SimpleWorker, Worker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.worker import BaseWorker

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.topology import Topology
from ninelives.events.store.url import parse_url
from ninelives.service.settings import Settings
from ninelives.service.wiring import Services
from ninelives.service.workers.jobs import WiredJob

TIMERS, SLOW_JOBS = "ninelives-timers", "ninelives-slow-jobs"
# RQ blocks for this less 15 s at a time, so a dead connection is noticed soon.
_WORKER_TTL_S = 20
_FAILURE_TTL_S = 60


class QueueWorker(BaseWorker):
    """Has no remote control, whose pub/sub thread can hang a shutdown, and lets a supervisor stop it."""

    told_to_stop = False
    services: Callable[[], Services]

    def perform_job(self, job: Job, *args: Any, **options: Any) -> bool:
        assert isinstance(job, WiredJob)
        job.services, job.told_to_stop = self.services, lambda: self.told_to_stop
        return super().perform_job(job, *args, **options)

    def subscribe(self) -> None:
        pass

    def unsubscribe(self) -> None:
        pass

    def handle_warm_shutdown_request(self) -> None:
        self.told_to_stop = True

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        """Runs before each wait for a job. RQ would wait on a dead address for ever, ever more slowly."""
        try:
            super().heartbeat(timeout, pipeline)
        except (redis.ConnectionError, redis.TimeoutError) as error:
            raise StopRequested from error


class TimerWorker(QueueWorker, SimpleWorker):
    """Does not fork, so that it keeps its cache of games."""


class ForkingWorker(QueueWorker, Worker):
    """Forks for each job, so that a receiver that never stops talking ends with the job."""


class Queues:
    """RQ takes a client of its own, to one server: the primary, as the Sentinels name it now."""

    def __init__(self, settings: Settings) -> None:
        self._topology = Topology(parse_url(settings.queue_redis_url or settings.redis_url or ""))
        self._queues: dict[object, Queue] = {}

    def follow_primary(self) -> None:
        """While no Sentinel answers, the primary is taken to be where it was."""
        with suppress(Unavailable):
            self._topology.refresh()

    def address(self) -> tuple[str, int]:
        return self._topology.primaries()[0].address

    def queue(self, name: str) -> Queue:
        address = self.address()
        if (name, address) not in self._queues:
            self._queues[name, address] = Queue(
                name, connection=self._topology.primaries()[0].client(), serializer=JSONSerializer
            )
        return self._queues[name, address]

    def worker(self, name: str, kind: type[QueueWorker], services: Callable[[], Services]) -> QueueWorker:
        """With a pool of its own, since RQ lengthens the timeout of the one that it is given."""
        self.follow_primary()
        worker = kind(
            [name],
            connection=self._topology.primaries()[0].client(socket_timeout=None),
            serializer=JSONSerializer,
            worker_ttl=_WORKER_TTL_S,
            log_job_description=False,
            job_class=WiredJob,
        )
        worker.services = services
        return worker


def is_full(queue: Queue) -> bool:
    try:
        queue.connection.set(f"{queue.key}:room", "", px=1_000)
    except redis.exceptions.OutOfMemoryError:
        return True
    return False


def enqueue(queue: Queue, job: Callable[..., None], *arguments: list[str], longest_ms: int) -> None:
    """Enqueues a job with no retry: if it is lost, its items' leases run out and they are claimed again."""
    queue.enqueue_call(
        job,
        args=arguments,
        timeout=longest_ms // 1_000 + 1,
        result_ttl=0,
        failure_ttl=_FAILURE_TTL_S,
        description=job.__name__,
    )
