"""Real processes on loopback: Redis, web servers and workers."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import httpx

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Node
from ninelives.service.accounts.accounts import Role
from ninelives.service.processes.orphans import die_with_parent
from ninelives.service.processes.programs import find_server
from ninelives.service.settings import read_settings
from ninelives.service.wiring import Services
from tests.support.client import Client
from tests.support.waiting import wait_until

NINELIVES = str(Path(sys.executable).with_name("ninelives"))
SIGNING_KEY = "11" * 32


def clean_environ(**extra):
    """The developer's own settings must not point a test at a real store."""
    # Without bytecode, each of the hundreds of processes that the tests start would compile the source.
    dropped = r"NINELIVES_|REDIS_URL$|PORT$|AWS_|PYTHONDONTWRITEBYTECODE"
    kept = {k: v for k, v in os.environ.items() if not re.match(dropped, k)}
    return kept | {name: str(value) for name, value in extra.items()}


def variables(**settings):
    return {f"NINELIVES_{name.upper()}": str(value) for name, value in settings.items()}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def ninelives(*arguments, environ=None, **options):
    """Run a command to its end."""
    command = [NINELIVES, *map(str, arguments)]
    environ = clean_environ() if environ is None else environ
    return subprocess.run(command, env=environ, capture_output=True, text=True, timeout=120, **options)


def process_table():
    """Each process's parent and state. A slim Linux may have no `ps`, and macOS has no /proc."""
    rows = []
    for stat in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            state, parent = (stat / "stat").read_text().rpartition(")")[2].split()[:2]
            rows.append((stat.name, parent, state))
    if not rows:
        listed = subprocess.run(
            ["ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True, check=True
        )
        rows = [line.split() for line in listed.stdout.splitlines()]
    return {int(each): (int(parent), state[0]) for each, parent, state in rows}


@cache
def redis_program():
    return find_server().path


class Process:
    """A child whose output goes to a file."""

    def __init__(self, command, log, environ=None, cwd=None):
        self.command, self.log, self.environ, self.cwd = (
            [str(part) for part in command],
            Path(log),
            environ,
            cwd,
        )
        self.start()

    def start(self):
        parent_id = os.getpid()
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self.popen = subprocess.Popen(
                self.command,
                env=self.environ,
                cwd=self.cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=lambda: die_with_parent(parent_id),
            )

    @property
    def output(self):
        """Since it last started."""
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def printed_url(self):
        def found():
            match = re.search(r"http://127\.0\.0\.1:\d+(?=\D)", self.output)
            assert match or self.popen.poll() is None, self.output
            return match

        return wait_until(found, "a URL", timeout_s=120)[0]

    def family(self):
        """Its id, and those of all its descendants."""
        parents = [(each, parent) for each, (parent, _) in process_table().items()]
        ids = [self.popen.pid]
        for known in ids:
            ids += [child for child, parent in parents if parent == known]
        return ids

    def signal_family(self, number):
        if self.popen.poll() is None:
            for each in self.family():
                with suppress(ProcessLookupError):
                    os.kill(each, number)

    def kill(self):
        self.signal_family(signal.SIGKILL)
        self.popen.wait()

    def stop(self, number=signal.SIGTERM):
        self.popen.send_signal(number)
        return self.popen.wait(30)


class Redis(Process):
    def __init__(self, folder, *options):
        folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.node = Node(("127.0.0.1", self.port), {}, tls=False)
        self.ask = self.node.ask
        where = ["--bind", "127.0.0.1", "--port", self.port, "--dir", folder]
        durable = ["--save", "", "--appendonly", "yes", "--appendfsync", "always"]
        super().__init__(
            [redis_program(), *where, *durable, *options], folder / "log", clean_environ(LC_ALL="C")
        )

    def start(self):
        super().start()
        wait_until(self._answers, "Redis")

    def _answers(self):
        assert self.popen.poll() is None, self.output
        with suppress(Unavailable):
            return self.ask("PING")


class Web(Process):
    """Comes back on the same port when it is started again."""

    def __init__(self, log, environ, program=NINELIVES):
        super().__init__([program, "web"], log, environ | {"PORT": "0"})
        self.url = self.printed_url()
        self.environ["PORT"] = self.url.rpartition(":")[2]

    def is_ready(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/readyz", trust_env=False, verify=False).status_code == 200

    def wait(self):
        wait_until(self.is_ready, "the web server")


class Service:
    """Web and worker processes on one store. Keyword settings become NINELIVES_* variables."""

    def __init__(self, folder, stack, redis_url=None, webs=1, workers=1, environ=None, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._stack = folder, stack
        self.redis = None if redis_url else self._own(Redis(folder / "redis"))
        defaults = {"signing_key": SIGNING_KEY, "rate_limits": "off", "bot_delay_ms": 10}
        own = {
            "REDIS_URL": redis_url or self.redis.url,
            **variables(**defaults | settings),
            **(environ or {}),
        }
        self.environ = clean_environ(**own)
        self.webs, self.workers = [], []
        for _ in range(workers):
            self.add_worker()
        for _ in range(webs):
            self.add_web()
        # The use cases, on the same store, for setting up and looking inside.
        self.wired = Services(read_settings(self.environ))
        stack.callback(self.wired.store.close)
        self.wired.check_in()

    @property
    def url(self):
        return self.webs[0].url

    def add_web(self, **settings):
        web = self._own(Web(self.folder / f"web{len(self.webs)}.log", self.environ | variables(**settings)))
        web.wait()
        self.webs.append(web)
        return web

    def add_worker(self, **settings):
        log = self.folder / f"worker{len(self.workers)}.log"
        self.workers.append(
            self._own(Process([NINELIVES, "worker"], log, self.environ | variables(**settings)))
        )
        return self.workers[-1]

    def client(self, token=None, web=0):
        return Client(self.webs[web].url, token)

    def player(self, name="Player", web=0):
        return Client.sign_up(self.webs[web].url, name)

    def players(self, count):
        """Spread over the web processes."""
        return [self.player(f"Player {seat}", seat % len(self.webs)) for seat in range(count)]

    def key(self, role, live=False, name=None, app_id=None):
        account, token = self.wired.players.create_key(Role(role), name, live, app_id)
        return Client(self.url, token, account.id)

    def run(self, *arguments, **options):
        """An admin command on this store."""
        return ninelives(*arguments, environ=self.environ, cwd=self.folder, **options)

    def logs(self):
        return "".join(each.log.read_text() for each in (*self.webs, *self.workers))

    def _own(self, process):
        self._stack.callback(process.kill)
        return process


@contextmanager
def running_service(folder, **options):
    with ExitStack() as stack:
        yield Service(folder, stack, **options)
