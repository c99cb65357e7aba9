"""The data folder of `ninelives serve`: its lock, its signing key, its archive and its embedded Redis."""

import hashlib
import json
import os
import secrets
import shutil
import stat
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Node
from ninelives.events.store.url import parse_url
from ninelives.service.logs import log
from ninelives.service.processes.programs import LEAST_VERSION, find_server
from ninelives.service.processes.supervisor import Child
from ninelives.service.processes.torn_writes import forget_clean_stop, repair_torn_tail
from ninelives.service.settings import CannotStart

DEFAULT_FOLDER = "ninelives-data"
MIN_FREE_BYTES = 1024 * 1024
# The limit is 104 bytes on macOS and 108 on Linux.
_LONGEST_SOCKET_PATH = 100
# The processes of a `serve` that was just killed take a moment to let go of the lock.
_LOCK_WAIT_S = 1.0
_WITH_ROOM = {"maxmemory": "0", "appendfsync": "always"}
# Out of memory, Redis refuses every move and serves reads. It still logs deletions and keys that expire,
# and with `always` it would exit when that fails.
_WHEN_FULL = {"maxmemory": "1", "appendfsync": "everysec"}


class FolderInUse(CannotStart):
    pass


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.archive = self.path / "archive"
        self._own_pins = self.path / "public-keys"
        self._redis = self.path / "redis"
        self._key_file = self.path / "signing-key"
        self._server_file = self.path / "redis-server.json"
        self._lock: int | None = None
        self._set_for_full = self._said_full = False

    @property
    def exists(self) -> bool:
        return self._server_file.exists()

    @property
    def redis_url(self) -> str:
        return f"unix://{quote(str(self._socket()))}"

    @property
    def is_empty(self) -> bool:
        return self.path.is_dir() and not any(self.path.iterdir())

    def has_served(self, redis_url: str) -> bool:
        """Whether the archive and the trusted keys here belong to that Redis."""
        return self.public_keys(redis_url).parent.is_dir()

    def note_serving(self, redis_url: str) -> None:
        pins = self.public_keys(redis_url)
        pins.parent.mkdir(exist_ok=True)
        # Release 1.1 kept the keys for a REDIS_URL where those of the embedded Redis go.
        if not self.exists and self._own_pins.exists():
            self._own_pins.replace(pins)

    def public_keys(self, redis_url: str) -> Path:
        """The file of trusted keys. Each Redis has its own, so that none is judged by another's."""
        url = parse_url(redis_url)
        if redis_url.startswith("unix:") and url.addresses[0][0] == str(self._socket()):
            return self._own_pins
        place = json.dumps([sorted(url.addresses), url.service, url.options["db"]])
        return self.path / f"store-{hashlib.sha256(place.encode()).hexdigest()[:16]}" / "public-keys"

    def lock(self) -> None:
        # Here, so that the command line loads on Windows.
        import fcntl

        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise CannotStart(f"The data folder {self.path} cannot be used: {error.strerror}.") from None
        until_s = time.monotonic() + _LOCK_WAIT_S
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > until_s:
                    holder = os.read(lock, 16).decode(errors="replace")
                    os.close(lock)
                    raise FolderInUse(
                        f"The data folder {self.path} is in use by process {holder}. "
                        "Stop it, or pass another --data-dir."
                    ) from None
                time.sleep(0.05)
        # Only for the message above. A full disk must not stop reads.
        with suppress(OSError):
            os.ftruncate(lock, 0)
            os.write(lock, str(os.getpid()).encode())
        self._lock = lock

    def unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def signing_key(self) -> str:
        if not self._key_file.exists():
            self.rotate_signing_key()
        key = self._key_file.read_text(errors="replace").strip()
        if len(key) != 64 or set(key.lower()) - set("0123456789abcdef"):
            raise CannotStart(
                f"{self._key_file} is damaged. Restore it, or run `ninelives signing-key --rotate`."
            )
        return key

    def rotate_signing_key(self) -> str:
        _write_whole(self._key_file, key := new_signing_key())
        return key

    def redis_child(self, chosen_server: str | None) -> Child:
        """The embedded Redis. It inherits the lock, so that two never share the files, even after a kill."""
        assert self._lock is not None
        try:
            wrote: Any = (
                json.loads(self._server_file.read_text())
                if self.exists
                else {"family": None, "version": LEAST_VERSION}
            )
            family, least = wrote["family"], tuple(wrote["version"])
        except (ValueError, KeyError, TypeError):
            raise CannotStart(
                f"{self._server_file} is damaged. Delete it if you know which server wrote the folder."
            ) from None
        server = find_server(chosen_server, family, least)
        if (server.family, server.version) != (family, least):
            _write_whole(self._server_file, json.dumps({"family": server.family, "version": server.version}))
        self._redis.mkdir(mode=0o700, exist_ok=True)
        options = {
            "port": "0",
            "unixsocket": str(self._socket()),
            "unixsocketperm": "600",
            "dir": str(self._redis),
            "appendonly": "yes",
            "save": "",
            "maxmemory-policy": "noeviction",
            "loglevel": "warning",
            "logfile": str(self.redis_log),
        }
        command: list[str] = []

        def before_start() -> None:
            repair_torn_tail(self._redis)
            self._set_for_full = self.is_full()
            if self._set_for_full:
                forget_clean_stop(self._redis)
            chosen = options | (_WHEN_FULL if self._set_for_full else _WITH_ROOM)
            command[:] = [server.path, *(part for name in chosen for part in (f"--{name}", chosen[name]))]

        return Child("redis", command, os.environ | {"LC_ALL": "C"}, [self._lock], before_start)

    def is_full(self) -> bool:
        return shutil.disk_usage(self.path).free < MIN_FREE_BYTES

    def guard_disk(self) -> None:
        if (full := self.is_full()) != self._set_for_full:
            with suppress(Unavailable):
                options = _WHEN_FULL if full else _WITH_ROOM
                self._ask("CONFIG", "SET", *(part for pair in options.items() for part in pair))
                self._set_for_full = full
        if self._said_full != self._set_for_full:
            self._said_full = self._set_for_full
            log.warning("disk_full" if self._said_full else "disk_has_room", folder=str(self.path))

    @property
    def redis_log(self) -> Path:
        return self.path / "redis.log"

    def redis_answers(self) -> bool:
        with suppress(Unavailable):
            # PING is refused after a write to the disk has failed.
            return self._ask("DBSIZE") is not None
        return False

    def wait_for(self, redis: Child) -> None:
        """For as long as it takes to load its files."""
        while not self.redis_answers():
            if not redis.running:
                raise CannotStart(f"The embedded Redis stopped as it started. {self.redis_log} says why.")
            time.sleep(0.02)

    def _ask(self, *command: str | int) -> Any:
        with closing(Node((str(self._socket()), 0), {}, tls=False)) as node:
            return node.ask(*command)

    def _socket(self) -> Path:
        if len(bytes(inside := self.path / "redis.sock")) <= _LONGEST_SOCKET_PATH:
            return inside
        # Not $TMPDIR, which may be long too, and may differ between `serve` and an admin command.
        private = Path("/tmp") / f"ninelives-{os.getuid()}"
        private.mkdir(mode=0o700, exist_ok=True)
        found = private.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
            raise CannotStart(
                f"{private} is not private, and the data folder's path is too long for a socket."
            )
        return private / f"{hashlib.sha256(bytes(self.path)).hexdigest()[:16]}.sock"


def new_signing_key() -> str:
    return secrets.token_hex(32)


def _write_whole(path: Path, text: str) -> None:
    part = path.with_suffix(".part")
    with os.fdopen(os.open(part, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(file.fileno())
    part.replace(path)
