"""What can go wrong with the machine under Redis: its clock is set, or its power fails during a write."""

import os
import re
from pathlib import Path

import hiredis
import pytest

from ninelives.service.processes.torn_writes import newest_file

_LIBRARY_FOLDERS = ("/usr/lib", "/usr/lib64", "/usr/local/lib")


def faketime_library():
    found = (
        path
        for folder in _LIBRARY_FOLDERS
        for pattern in ("faketime", "*/faketime")
        for path in Path(folder).glob(f"{pattern}/libfaketime.so.1")
    )
    return next(found, None)


def require_faketime():
    if not faketime_library():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("libfaketime is not installed")


class SettableClock:
    """Restarts a Redis under libfaketime. The service has no other clock, and the machine's is left alone."""

    def __init__(self, redis):
        assert faketime_library(), "clock steps need libfaketime, which Debian calls faketime"
        self._file, self._offset_s = redis.log.with_name("clock"), 0
        self.step(0)
        redis.environ |= {
            "LD_PRELOAD": str(faketime_library()),
            "FAKETIME_TIMESTAMP_FILE": str(self._file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }
        redis.stop()
        redis.start()

    def step(self, by_s):
        self._offset_s += by_s
        (part := self._file.with_suffix(".part")).write_text(f"{self._offset_s:+d}\n")
        part.replace(self._file)


def tear_a_write(redis_folder, rng):
    """Leaves most of one more move in a dead Redis's file. If any of it is applied, a game is damaged."""
    path = newest_file(redis_folder)
    game = [b"nl:{p0}:game:none", *re.findall(rb"nl:\{p\d+\}:game:\w+", path.read_bytes())][-1]
    commands = [
        ("MULTI",),
        ("XADD", game, "999999-0", "torn", ""),
        ("ZADD", "nl:{torn}", 1, "x" * 80),
        ("EXEC",),
    ]
    write = b"".join(map(hiredis.pack_command, commands))
    with path.open("ab") as file:
        file.write(write[: -rng.randint(1, 120)] + bytes(rng.choice([0, 4_096])))
