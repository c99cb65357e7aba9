"""The Redis server that runs in a data folder."""

import json
import os
import time
from contextlib import closing, suppress
from typing import Any

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Node
from ninelives.service.logs import log
from ninelives.service.processes.data_folder import DataFolder, write_whole
from ninelives.service.processes.programs import LEAST_VERSION, find_server
from ninelives.service.processes.supervisor import Child, Process
from ninelives.service.processes.torn_writes import forget_clean_stop, repair_torn_tail
from ninelives.service.settings import CannotStart

_WITH_ROOM = {"maxmemory": "0", "appendfsync": "always"}
# Out of memory, Redis refuses every move and serves reads. It still logs deletions and keys that expire,
# and with `always` it would exit when that fails.
_WHEN_FULL = {"maxmemory": "1", "appendfsync": "everysec"}


class EmbeddedRedis(Child):
    """Runs Redis on the folder. It inherits the lock, so that two never share it, even after a kill."""

    def __init__(self, folder: DataFolder, lock: int, chosen_server: str | None) -> None:
        super().__init__("redis", [_server_for(folder, chosen_server)], os.environ | {"LC_ALL": "C"}, [lock])
        self._folder = folder
        self._log_file = folder.path / "redis.log"
        self._set_for_full = self._said_full = False

    def launch(self, *_: str) -> Process:
        files = self._folder.path / "redis"
        files.mkdir(mode=0o700, exist_ok=True)
        repair_torn_tail(files)
        self._set_for_full = self._folder.is_full()
        if self._set_for_full:
            forget_clean_stop(files)
        options = {
            "port": "0",
            "unixsocket": str(self._folder.socket()),
            "unixsocketperm": "600",
            "dir": str(files),
            "appendonly": "yes",
            "save": "",
            "maxmemory-policy": "noeviction",
            # Its housekeeping, ten times a second by default, is much of what an idle service costs.
            "hz": "3",
            "loglevel": "warning",
            "logfile": str(self._log_file),
            **(_WHEN_FULL if self._set_for_full else _WITH_ROOM),
        }
        return super().launch(*(part for name, value in options.items() for part in (f"--{name}", value)))

    def wait_until_loaded(self) -> None:
        while not redis_answers(self._folder):
            if not self.running:
                raise CannotStart(f"The embedded Redis stopped as it started. {self._log_file} says why.")
            time.sleep(0.02)

    def guard_disk(self) -> None:
        """Makes Redis refuse writes while the disk is full, and take them again once there is room."""
        if (full := self._folder.is_full()) != self._set_for_full:
            with suppress(Unavailable):
                options = _WHEN_FULL if full else _WITH_ROOM
                _ask(self._folder, "CONFIG", "SET", *(part for pair in options.items() for part in pair))
                self._set_for_full = full
        if self._said_full != self._set_for_full:
            self._said_full = self._set_for_full
            log.warning("disk_full" if self._said_full else "disk_has_room", folder=str(self._folder.path))


def redis_answers(folder: DataFolder) -> bool:
    with suppress(Unavailable):
        # PING is refused after a write to the disk has failed.
        return _ask(folder, "DBSIZE") is not None
    return False


def _ask(folder: DataFolder, *command: str) -> Any:
    with closing(Node((str(folder.socket()), 0), {}, tls=False)) as node:
        return node.ask(*command)


def _server_for(folder: DataFolder, chosen: str | None) -> str:
    """Finds a server program that can read the folder's files, and notes that it now writes them."""
    family: str | None = None
    least: tuple[int, ...] = LEAST_VERSION
    if folder.exists:
        try:
            wrote = json.loads(folder.server_file.read_text())
            family, least = wrote["family"], tuple(wrote["version"])
        except (ValueError, KeyError, TypeError):
            raise CannotStart(
                f"{folder.server_file} is damaged. Delete it if you know which server wrote the folder."
            ) from None
    server = find_server(chosen, family, least)
    if (server.family, server.version) != (family, least):
        write_whole(folder.server_file, json.dumps({"family": server.family, "version": server.version}))
    return server.path
