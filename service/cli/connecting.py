"""How a command finds the service's store: by REDIS_URL, or else in a data folder."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ninelives.service.logs import configure_logs
from ninelives.service.processes.data_folder import DEFAULT_FOLDER, DataFolder, FolderInUse
from ninelives.service.processes.preflight import check_store
from ninelives.service.processes.supervisor import stop_together
from ninelives.service.settings import CannotStart, Settings, read_settings, unknown_variables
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
def connected(data_dir: Path, may_be_new: bool = False, to_restore: bool = False) -> Iterator[Services]:
    """Uses the Redis of a running `serve`, or else runs the folder's Redis for as long as it is needed."""
    settings, folder = replace(checked_settings("cli"), signing_key=None), DataFolder(data_dir)
    with ExitStack() as stack:
        # `serve` archives to its folder even with REDIS_URL. A restore must not guess so, and put games
        # where the service will never look.
        in_folder = not settings.redis_url or (folder.archive.is_dir() and not to_restore)
        if in_folder and not settings.archive_url:
            settings = replace(settings, archive_url=str(folder.archive))
        if (in_folder or to_restore) and not settings.public_keys and folder.public_keys.exists():
            settings = replace(settings, public_keys=folder.public_keys)
        if not settings.redis_url:
            require_unix()
            if not folder.exists and not may_be_new:
                raise CannotStart(
                    f"{folder.path} holds no Nine Lives data. Pass --data-dir, or set REDIS_URL."
                )
            settings = replace(settings, redis_url=folder.redis_url)
            if not folder.redis_answers():
                _run_redis(folder, settings, stack)
        services = Services(settings)
        stack.callback(services.store.close)
        check_store(services, to_restore)
        yield services


def progress_bar(transient: bool = False) -> Progress:
    """On stderr, so that stdout holds only a command's result. A transient bar leaves nothing behind."""
    console = Console(file=sys.stderr)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=transient,
        disable=transient and not console.is_terminal,
        redirect_stdout=False,
    )


def _run_redis(folder: DataFolder, settings: Settings, stack: ExitStack) -> None:
    try:
        folder.lock()
    except FolderInUse:
        # `serve` may be starting its Redis, or starting it again.
        until_s = time.monotonic() + _SERVE_WAIT_S
        while not folder.redis_answers():
            if time.monotonic() > until_s:
                raise
            time.sleep(0.1)
        return
    stack.callback(folder.unlock)
    copy_in = Path(stack.enter_context(TemporaryDirectory())) if folder.is_full() else None
    if copy_in:
        click.echo(f"Warning: {folder.path} is on a full disk, so this reads a copy in {copy_in}.", err=True)
    try:
        redis = folder.redis_child(settings.redis_server, copy_in)
    except shutil.Error:
        raise CannotStart("The copy could not be made. Set TMPDIR to a folder on a disk with room.") from None
    redis.start()
    stack.callback(stop_together, [redis])
    folder.wait_for(redis)
