"""A worker's jobs, run in the test's own process."""

from ninelives.service.workers.tasks import tasks_of


def run_tasks(wired, *names):
    for name in names:
        tasks_of(wired)[name].run(wired.clock)


def run_tournaments(wired):
    run_tasks(wired, "tournaments", "results")
