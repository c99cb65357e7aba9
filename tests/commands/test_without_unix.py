"""An auditor's commands on Windows, as far as Linux can stand in for it."""

import subprocess
import sys

import pytest

from ninelives.events.files import atomic_file
from ninelives.service.cli.main import main
from tests.support.processes import SIGNING_KEY, clean_environ

AS_ON_WINDOWS = """
import os, select, signal, socket, sys
import asyncio, ctypes, multiprocessing, subprocess  # These choose their parts by the platform's name.
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp"]))
for module, names in {
    os: "fork getuid geteuid register_at_fork setsid killpg wait4 statvfs",
    signal: "SIGKILL SIGHUP SIGALRM SIGPIPE SIGUSR1 pause",
    select: "poll epoll",
    socket: "AF_UNIX",
}.items():
    for name in names.split():
        delattr(module, name)
from ninelives.service.cli.main import main
main()
"""


def run(*arguments, **options):
    command = [sys.executable, "-P", "-c", AS_ON_WINDOWS, *map(str, arguments)]
    environ = clean_environ(REDIS_URL="unix:///nowhere", NINELIVES_SIGNING_KEY=SIGNING_KEY, PORT=0)
    return subprocess.run(command, env=environ, capture_output=True, text=True, timeout=60, **options)


def test_help_lists_every_command():
    done = run("--help")
    assert done.returncode == 0, done.stderr
    assert all(f"  {name} " in done.stdout for name in main.list_commands(None))


@pytest.mark.parametrize("command", ["verify", "replay", "report"])
def test_a_record_can_be_audited(command, request):
    done = run(command, next((request.config.rootpath / "tests/fixtures/stores/1").rglob("*.json.gz")))
    # An old archive holds no keys, so that is as far as it gets with none given.
    assert "not proved" in done.stdout and not done.stderr


@pytest.mark.parametrize("command", ["serve", "web", "worker"])
def test_running_the_service_is_refused_in_one_line(command, tmp_path):
    done = run(command, cwd=tmp_path)
    assert done.returncode == 1 and "needs Linux or macOS" in done.stderr and done.stderr.count("\n") == 1


def test_an_output_is_closed_before_it_gets_its_name(tmp_path):
    closed = []
    with atomic_file(tmp_path / "out", lambda *_: closed.append(file.closed)) as file:
        file.write(b"report")
    assert closed == [True]
