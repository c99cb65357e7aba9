"""How a command finds the service's store: by REDIS_URL, or else in a data folder."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ninelives.service.logs import configure_logs
from ninelives.service.processes.data_folder import DEFAULT_FOLDER, DataFolder, FolderInUse
from ninelives.service.processes.embedded_redis import EmbeddedRedis, redis_answers
from ninelives.service.processes.preflight import check_store
from ninelives.service.processes.supervisor import stop_together
from ninelives.service.settings import CannotStart, Settings, read_settings, unknown_variables

if TYPE_CHECKING:
    from ninelives.service.wiring import Services

_SERVE_WAIT_S = 10

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    default=DEFAULT_FOLDER,
    envvar="NINELIVES_DATA_DIR",
    show_default=True,
    help="The folder of `ninelives serve`. If REDIS_URL is set, that Redis is used and not the folder's.",
)


def require_unix() -> None:
    if not hasattr(os, "fork"):
        raise CannotStart("Running the service needs Linux or macOS. `verify` and `replay` run anywhere.")


def checked_settings(process: str) -> Settings:
    settings = read_settings(os.environ)
    configure_logs(process, settings.log_level)
    for warning in unknown_variables(os.environ):
        click.echo(f"Warning: {warning}", err=True)
    return settings


@contextmanager
def connected(data_dir: Path, may_be_new: bool = False, to_restore: bool = False) -> Iterator["Services"]:
    """Gives the services on REDIS_URL, or else on the folder's Redis, which it runs if `serve` does not.

    Only a restore makes a folder, so that a command run in the wrong place does not seem to succeed.
    """
    # Here, because `serve`, `web` and `worker` only start other processes, and need none of it.
    from ninelives.service.wiring import Services

    settings, folder = replace(checked_settings("cli"), signing_key=None), DataFolder(data_dir)
    with ExitStack() as stack:
        if not (redis_url := settings.redis_url):
            require_unix()
            if not (folder.exists or to_restore or (may_be_new and folder.is_empty)):
                raise CannotStart(
                    f"{folder.path} holds no Nine Lives data. "
                    "Pass the --data-dir of `ninelives serve`, or set REDIS_URL."
                )
            settings = replace(settings, redis_url=(redis_url := folder.redis_url))
            if not redis_answers(folder):
                _run_redis(folder, settings, stack)
        if folder.has_served(redis_url):
            pins = folder.public_keys(redis_url)
            settings = replace(
                settings,
                archive_url=settings.archive_url or str(folder.archive),
                public_keys=settings.public_keys or (pins if pins.exists() else None),
            )
        services = Services(settings)
        stack.callback(services.store.close)
        check_store(services.store, services.meta, to_restore, may_be_new or to_restore)
        services.check_in()
        yield services


def _run_redis(folder: DataFolder, settings: Settings, stack: ExitStack) -> None:
    try:
        lock = folder.lock()
    except FolderInUse:
        # `serve` may be starting its Redis, or starting it again.
        until_s = time.monotonic() + _SERVE_WAIT_S
        while not redis_answers(folder):
            if time.monotonic() > until_s:
                raise
            time.sleep(0.1)
        return
    stack.callback(os.close, lock)
    redis = EmbeddedRedis(folder, lock, settings.redis_server)
    redis.start()
    stack.callback(stop_together, [redis])
    redis.wait_until_loaded()
