"""RQ's queues, its workers, and the one job that they run."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import redis
from rq import Queue, SimpleWorker, Worker, get_current_job
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.worker import BaseWorker

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.topology import Topology
from ninelives.events.store.url import parse_url
from ninelives.service.logs import log
from ninelives.service.settings import Settings
from ninelives.service.workers.tasks import SLOW_JOBS, Task

# RQ blocks for this less 15 s at a time, so a dead connection is noticed soon.
_WORKER_TTL_S = 20
_FAILURE_TTL_S = 60
# For a job that shares its process. It ends by itself, since each of its waits is bounded.
_LONGEST_JOB_S = 600

# Runs the task of this name. The function that it is given tells whether to stop early.
Runner = Callable[[str, Callable[[], bool]], None]


class WiredJob(Job):
    """A job's arguments are JSON alone, so it reaches the process's services through its worker."""

    worker: "QueueWorker"


def run_task(name: str) -> None:
    job = get_current_job()
    assert isinstance(job, WiredJob)
    try:
        job.worker.runner(name, lambda: job.worker.told_to_stop)
    except Unavailable as error:
        log.warning("unavailable", task=name, cause=str(error))


class QueueWorker(BaseWorker):
    """Has no remote control, whose pub/sub thread can hang a shutdown, and lets a supervisor stop it."""

    told_to_stop = False
    runner: Runner

    def perform_job(self, job: Job, *args: Any, **options: Any) -> bool:
        assert isinstance(job, WiredJob)
        job.worker = self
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


class _InProcessWorker(QueueWorker, SimpleWorker):
    """Does not fork, so that it keeps its caches."""


class _ForkingWorker(QueueWorker, Worker):
    """Forks for each job, so that a receiver that never stops talking ends with the job."""


class Queues:
    """RQ takes a client of its own, to one server: the primary, as the Sentinels name it now."""

    def __init__(self, settings: Settings) -> None:
        self._topology = Topology(parse_url(settings.queue_redis_url or settings.redis_url or ""))
        self._clients: dict[object, redis.Redis] = {}

    def follow_primary(self) -> tuple[str, int]:
        """Gives the primary's address. While no Sentinel answers, it is taken to be where it was."""
        with suppress(Unavailable):
            self._topology.refresh()
        return self._topology.primaries()[0].address

    def is_full(self) -> bool:
        try:
            self._client().set("rq:ninelives:room", "", px=1_000)
        except redis.exceptions.OutOfMemoryError:
            return True
        return False

    def enqueue(self, name: str, task: Task) -> None:
        """Enqueues a job for the task, unless one is waiting already."""
        queue = Queue(task.queue, connection=self._client(), serializer=JSONSerializer)
        if any(job_id.startswith(f"{name}-") for job_id in queue.job_ids):
            return
        queue.enqueue_call(
            run_task,
            args=(name,),
            job_id=f"{name}-{secrets.token_hex(8)}",
            timeout=(task.job_ms + task.lease_ms) // 1_000 if task.queue == SLOW_JOBS else _LONGEST_JOB_S,
            result_ttl=0,
            failure_ttl=_FAILURE_TTL_S,
            description=name,
        )

    def worker(self, queue: str, runner: Runner) -> QueueWorker:
        """Makes a worker with a pool of its own, since RQ lengthens the timeout of the one it is given."""
        self.follow_primary()
        worker = (_ForkingWorker if queue == SLOW_JOBS else _InProcessWorker)(
            [queue],
            connection=self._topology.primaries()[0].client(socket_timeout=None),
            serializer=JSONSerializer,
            worker_ttl=_WORKER_TTL_S,
            log_job_description=False,
            job_class=WiredJob,
        )
        worker.runner = runner
        return worker

    def _client(self) -> redis.Redis:
        if (node := self._topology.primaries()[0]) not in self._clients:
            self._clients[node] = node.client()
        return self._clients[node]
