"""`ninelives serve`, run as its user runs it."""

from tests.support.client import Client
from tests.support.processes import NINELIVES, Process, clean_environ, process_table, variables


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
    table = process_table()
    return [each for each in process_ids if each in table and table[each][1] != "Z"]
