"""The service under measurement: a real `ninelives serve`, with its defaults, read through /proc."""

import os
import tempfile
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ninelives.service.processes.data_folder import DataFolder
from ninelives.service.settings import Settings
from ninelives.service.wiring import Services
from tests.support.processes import NINELIVES
from tests.support.serving import Serve

# On a real disk, which a temporary folder may not be, since every move waits for a sync.
SCRATCH = Path(__file__).resolve().parents[1] / "build"
_ROLES = {"processes.web": "web", "processes.worker": "workers", "-server": "redis"}
_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")


class Figure(NamedTuple):
    value: float
    unit: str

    def __str__(self):
        return f"{self.value:,.{0 if self.value >= 100 else 1}f}{self.unit}"


class Measured(Serve):
    def __init__(self, folder, program, **settings):
        self.folder, self.data = folder, DataFolder(folder / "data")
        super().__init__(self.data.path, folder / "serve.log", program, **settings)
        self.port = int(self.url.rpartition(":")[2])

    @cached_property
    def wired(self):
        """The use cases, on the same store, for setting up and looking inside. Not for another commit's."""
        wired = Services(
            Settings(
                self.data.redis_url, signing_key=self.data.signing_key(), archive_url=str(self.data.archive)
            )
        )
        wired.check_in()
        return wired

    def start(self):
        started_s = time.monotonic()
        super().start()
        self.ready_s = time.monotonic() - started_s

    def roles(self):
        """Each process's id, and what it is."""
        commands = {each: _proc(each, "cmdline") for each in self.family()}
        return {
            each: next((role for words, role in _ROLES.items() if words in command), "serve")
            for each, command in commands.items()
        }

    def cpu_meter(self):
        """Gives a function for the CPU seconds that each kind of process has used since now."""
        roles = self.roles()
        before = {each: _cpu_s(each) for each in roles}

        def used():
            seconds = dict.fromkeys(roles.values(), 0.0)
            for each, role in roles.items():
                seconds[role] += max(_cpu_s(each) - before[each], 0)
            return seconds

        return used

    def memory_kb(self, role):
        return sum(status_kb(each, "VmRSS") for each, kind in self.roles().items() if kind == role)

    def redis_cpu_s(self):
        info = self.wired.store.topology.primaries()[0].info("cpu")
        return float(info["used_cpu_sys"]) + float(info["used_cpu_user"])

    def redis(self, *command):
        return self.wired.store.topology.primaries()[0].ask(*command)


@contextmanager
def measured(program=NINELIVES, **settings):
    SCRATCH.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        service = Measured(Path(folder), program, **settings)
        try:
            yield service
        finally:
            service.stop()


def hardware():
    model = Path("/proc/cpuinfo").read_text().partition("model name")[2].partition("\n")[0].strip("\t :")
    return f"{os.cpu_count()} cores of {model or 'an unnamed processor'}"


def status_kb(process_id, name):
    return int(_proc(process_id, "status").partition(f"{name}:")[2].partition("kB")[0] or 0)


def _proc(process_id, name):
    try:
        return Path(f"/proc/{process_id}/{name}").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def _cpu_s(process_id):
    """User and system time, with that of the children that it has waited for."""
    fields = _proc(process_id, "stat").rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / _TICKS_A_SECOND
