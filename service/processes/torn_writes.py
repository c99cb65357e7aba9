"""Repairs the end of Redis's append-only file after a power cut or a full disk, before Redis reads it.

Left to itself, Redis cuts a half-written command and can leave its MULTI open, so that a later start
applies half of a move. `redis-check-aof --fix` cuts at the first damage, whatever comes after it.
"""

import mmap
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from ninelives.service.logs import log
from ninelives.service.settings import CannotStart

_MANIFEST = "appendonlydir/appendonly.aof.manifest"
_COUNT, _LENGTH = (re.compile(re.escape(sign) + rb"([0-9]{1,10})\r\n") for sign in (b"*", b"$"))
_COMMAND = re.compile(rb"\*[0-9]{1,10}\r\n\$[0-9]{1,2}\r\n([A-Za-z]+)\r\n")


def newest_file(redis_folder: Path) -> Path | None:
    """Finds the only file that can be torn: Redis syncs the others before it lists them."""
    manifest = redis_folder / _MANIFEST
    with suppress(FileNotFoundError):
        if names := re.findall(
            r"^file (\S+) .*\btype i\b", manifest.read_text(errors="replace"), re.MULTILINE
        ):
            return manifest.with_name(names[-1])
    return None


def forget_clean_stop(redis_folder: Path) -> None:
    """Blanks the mark of a clean stop in place. Redis 8 would need room for a new manifest to remove it."""
    with suppress(FileNotFoundError), (redis_folder / _MANIFEST).open("r+b") as file:
        if mark := re.search(rb" endoffset [0-9]+$", file.read()):
            file.seek(mark.start())
            file.write(b" " * len(mark[0]))


def repair_torn_tail(redis_folder: Path) -> None:
    """Cuts off half a write. It was never acknowledged, since Redis replies only after a sync."""
    path = newest_file(redis_folder)
    if not path or not path.exists() or not path.stat().st_size:
        return
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            whole, readable = _scan(content)
            if any(_end_of(content, each.start()) for each in _COMMAND.finditer(content, readable)):
                raise CannotStart(
                    f"{path} is damaged at byte {readable}, and has writes after that, so nothing was cut. "
                    "Restore a backup into a new folder, or copy this one and see `redis-check-aof`."
                )
            tail = content[whole:]
        if tail:
            kept = _keep(tail, redis_folder.parent)
            file.truncate(whole)
            os.fsync(file.fileno())
            log.warning("torn_write_cut", file=str(path), at_byte=whole, bytes=len(tail), kept_in=kept)


def _scan(content: mmap.mmap) -> tuple[int, int]:
    """Where the last whole write ends, and where the last whole command does, perhaps in a transaction."""
    whole = at = 0
    in_transaction = False
    while (command := _COMMAND.match(content, at)) and (end := _end_of(content, at)):
        at, name = end, command[1].upper()
        in_transaction = name == b"MULTI" or (in_transaction and name != b"EXEC")
        if not in_transaction:
            whole = at
    return whole, at


def _end_of(content: mmap.mmap, at: int) -> int | None:
    """The end of the command that starts here, if it is whole."""
    count = _COUNT.match(content, at)
    assert count
    at = count.end()
    for _ in range(int(count[1])):
        if not (length := _LENGTH.match(content, at)):
            return None
        at = length.end() + int(length[1]) + 2
        if content[at - 2 : at] != b"\r\n":
            return None
    return at


def _keep(tail: bytes, folder: Path) -> str | None:
    """Saves what is cut, if it can: a full disk may be what tore it, and must not stop the repair."""
    path = folder / f"torn-write-{time.time_ns()}.aof"
    try:
        path.write_bytes(tail)
    except OSError:
        path.unlink(missing_ok=True)
        return None
    return str(path)
