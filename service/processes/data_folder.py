"""The data folder of `ninelives serve`: its lock, its keys, and the places of its archive and its Redis."""

import hashlib
import json
import os
import secrets
import shutil
import stat
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from ninelives.events.files import atomic_file
from ninelives.events.store.url import parse_url
from ninelives.service.settings import CannotStart

DEFAULT_FOLDER = "ninelives-data"
MIN_FREE_BYTES = 1024 * 1024
# The limit is 104 bytes on macOS and 108 on Linux.
_LONGEST_SOCKET_PATH = 100
# The processes of a `serve` that was just killed take a moment to let go of the lock.
_LOCK_WAIT_S = 1.0


class FolderInUse(CannotStart):
    pass


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.archive = self.path / "archive"
        self._own_pins = self.path / "public-keys"
        self._key_file = self.path / "signing-key"
        self.server_file = self.path / "redis-server.json"

    @property
    def exists(self) -> bool:
        return self.server_file.exists()

    @property
    def redis_url(self) -> str:
        return f"unix://{quote(str(self.socket()))}"

    @property
    def is_empty(self) -> bool:
        return self.path.is_dir() and not any(self.path.iterdir())

    def has_served(self, redis_url: str) -> bool:
        """Whether the archive and the trusted keys here belong to that Redis."""
        return self.public_keys(redis_url).parent.is_dir()

    def note_serving(self, redis_url: str) -> None:
        """Marks the archive here as that Redis's, so that admin commands find it."""
        pins = self.public_keys(redis_url)
        pins.parent.mkdir(exist_ok=True)
        # Release 1.1 kept the keys for a REDIS_URL where those of the embedded Redis go.
        if not self.exists and self._own_pins.exists():
            self._own_pins.replace(pins)

    def public_keys(self, redis_url: str) -> Path:
        """Gives the file of trusted keys. Each Redis has its own, so that none is judged by another's."""
        url = parse_url(redis_url)
        if redis_url.startswith("unix:") and url.addresses[0][0] == str(self.socket()):
            return self._own_pins
        place = json.dumps([sorted(url.addresses), url.service, url.options["db"]])
        return self.path / f"store-{hashlib.sha256(place.encode()).hexdigest()[:16]}" / "public-keys"

    def lock(self) -> int:
        """Makes the folder if need be, and locks it until the descriptor that this gives is closed."""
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
        return lock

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
        write_whole(self._key_file, key := new_signing_key())
        return key

    def is_full(self) -> bool:
        return shutil.disk_usage(self.path).free < MIN_FREE_BYTES

    def socket(self) -> Path:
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


def write_whole(path: Path, text: str) -> None:
    with atomic_file(path) as file:
        file.write(f"{text}\n".encode())
