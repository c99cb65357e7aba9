"""The RQ jobs. Each takes a batch, since RQ's own work for a job costs more than a timeout does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rq import get_current_job
from rq.job import Job

from ninelives.service import metrics
from ninelives.service.wiring import Services


class WiredJob(Job):
    """A job's arguments are JSON alone, so its worker hands it the process's services here."""

    services: Callable[[], Services]
    told_to_stop: Callable[[], bool]


def handle_due_games() -> None:
    job = _current_job()
    job.services().timers.work(job.told_to_stop)


def archive_games(game_ids: list[str]) -> None:
    with _forked() as services:
        services.archiver.archive_all(game_ids)


def deliver_webhooks(message_ids: list[str]) -> None:
    with _forked() as services:
        services.deliveries.deliver_all(message_ids)


@contextmanager
def _forked() -> Iterator[Services]:
    """For a job that has a process to itself."""
    services = _current_job().services()
    try:
        with metrics.JOB_FAILURES.count_exceptions():
            yield services
    finally:
        metrics.add_job_counts(services.store)


def _current_job() -> WiredJob:
    job = get_current_job()
    assert isinstance(job, WiredJob)
    return job
