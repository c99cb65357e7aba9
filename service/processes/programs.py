"""Finding a Redis server to run, or else installing conda-forge's build into a cache folder."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ninelives.service.settings import CannotStart

LEAST_VERSION = (7, 0)
_PACKAGES = {"redis": "redis-server >=8,<9", "valkey": "valkey-server >=8"}


class ServerProgram(NamedTuple):
    path: str
    # "redis" or "valkey". Their newer versions cannot read each other's files.
    family: str
    version: tuple[int, ...]


def find_server(
    chosen: str | None = None, family: str | None = None, least: tuple[int, ...] = LEAST_VERSION
) -> ServerProgram:
    """Finds a server of that family and version or later: the chosen one, one on PATH, or conda-forge's."""

    def fits(server: ServerProgram) -> bool:
        return family in (None, server.family) and server.version[:2] >= least[:2]

    wanted = f"{family or 'redis or valkey'} {least[0]}.{least[1]} or later"
    if chosen:
        if (server := _identify(chosen)) and fits(server):
            return server
        raise CannotStart(f"NINELIVES_REDIS_SERVER must be the path of a server program of {wanted}.")
    for name in ("redis-server", "valkey-server"):
        if (path := shutil.which(name)) and (server := _identify(path)) and fits(server):
            return server
    package = _PACKAGES[family or "redis"]
    if (server := _identify(str(conda_program(package, package.split()[0])))) and fits(server):
        return server
    raise CannotStart(f"This needs {wanted}. Put it on PATH, or set NINELIVES_REDIS_SERVER.")


def conda_program(package: str, program: str) -> Path:
    """Gives the path of a program in a conda-forge package, which is installed on first use."""
    # Here, so that the command line loads on Windows.
    import fcntl

    name = package.split()[0]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ninelives"
    prefix = cache / name
    finished = prefix / ".installed"
    try:
        if not finished.exists():
            cache.mkdir(parents=True, exist_ok=True)
            with (cache / f"{name}.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not finished.exists():
                    print(
                        f"Installing {name} from conda-forge into {prefix} (once only)...",
                        file=sys.stderr,
                        flush=True,
                    )
                    shutil.rmtree(prefix, ignore_errors=True)
                    subprocess.run(
                        [sys.executable, "-P", "-m", __name__, package, str(prefix)],
                        check=True,
                        capture_output=True,
                        text=True,
                    )
                    finished.touch()
    except (OSError, subprocess.CalledProcessError) as error:
        cause = (getattr(error, "stderr", "") or str(error)).strip().splitlines()[-1]
        raise CannotStart(f"Could not install {name} ({cause}). Put it on PATH, or set REDIS_URL.") from None
    return prefix / "bin" / program


def _identify(path: str) -> ServerProgram | None:
    try:
        said = subprocess.run(
            [path, "--version"], capture_output=True, text=True, timeout=10, check=False
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    if not (found := re.search(r" v=(\d+)\.(\d+)", said)):
        return None
    return ServerProgram(
        path, "redis" if said.startswith("Redis") else "valkey", tuple(map(int, found.groups()))
    )


async def _install(package: str, prefix: str) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


# In a process of its own, because rattler leaves threads behind and the caller goes on to fork.
if __name__ == "__main__":
    asyncio.run(_install(sys.argv[1], sys.argv[2]))
    os._exit(0)
