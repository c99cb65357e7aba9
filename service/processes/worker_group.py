"""Runs and restarts the processes of one worker: `python -m ninelives.service.processes.worker_group`.

They are forked, so that the code is loaded once for all of them. This process must therefore start no thread.
"""

import os
import signal
from multiprocessing.context import ForkProcess

from ninelives.service.logs import configure_logs
from ninelives.service.processes import worker
from ninelives.service.processes.orphans import die_with_parent
from ninelives.service.processes.supervisor import Child, Process, Supervisor
from ninelives.service.settings import read_settings

ROLES = ("timers", "feeds", "slow-jobs")


class _Fork(ForkProcess):
    def poll(self) -> int | None:
        return self.exitcode

    def wait(self, timeout: float | None = None) -> None:
        self.join(timeout)


class _Role(Child):
    def launch(self, *_: str) -> Process:
        (process := _Fork(target=_run, args=(self.name, os.getpid()))).start()
        return process


def _run(role: str, parent_id: int) -> None:
    # As for any child: Ctrl-C reaches only the supervisor, whose own handlers must not stay in force here.
    os.setsid()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    die_with_parent(parent_id)
    worker.main(role)


if __name__ == "__main__":
    configure_logs("worker", read_settings(os.environ).log_level)
    with Supervisor() as supervisor:
        supervisor.start(*map(_Role, ROLES))
        supervisor.watch()
