"""`ninelives serve`, run as its user runs it."""

import subprocess

from tests.support.client import Client
from tests.support.processes import NINELIVES, Process, clean_environ, variables


class Serve(Process):
    """Comes back on the same port when it is started again."""

    def __init__(self, data_dir, log, program=NINELIVES, cwd=None, **settings):
        command = [program, "serve", "--port", 0, "--data-dir", data_dir]
        super().__init__(command, log, clean_environ(**variables(**settings)), cwd)

    def start(self):
        super().start()
        self.url = self.printed_url()
        self.command[3] = self.url.rpartition(":")[2]

    def players(self, count):
        return [Client.sign_up(self.url, f"Player {seat}") for seat in range(count)]


def still_running(process_ids):
    """Leaves out zombies, which have ended and only wait to be collected."""
    command = ["ps", "-o", "pid=,stat=", "-p", ",".join(map(str, process_ids))]
    rows = [
        line.split() for line in subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    ]
    return [int(process_id) for process_id, state in rows if not state.startswith("Z")]
