"""`ninelives backup` and `ninelives restore`."""

import os
from collections import Counter
from pathlib import Path
from typing import BinaryIO

import click
from rich.progress import Progress

from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.findings import counted
from ninelives.service.audit.terminal import printable
from ninelives.service.backup import restore as restoring
from ninelives.service.backup.backup import Track
from ninelives.service.backup.lines import OmittedLine
from ninelives.service.cli.connecting import connected, data_dir_option
from ninelives.service.cli.files import rereadable, whole_file
from ninelives.service.cli.progress import progress_bar

_NAMED = 1_000
file_argument = click.argument("file", type=click.Path(path_type=Path, allow_dash=True, readable=False))


@click.command()
@file_argument
@data_dir_option
def backup(file: Path, data_dir: Path) -> None:
    """Write every game, account and webhook, and the ledger, to FILE, while the service runs.

    FILE holds the cards of running games and the secrets of webhooks, so keep it private. It does not
    hold the private signing key.
    """
    with connected(data_dir) as services, whole_file(file, compressed=True) as output, progress_bar() as bar:
        counts, omitted = services.backup.back_up(output, _tracked_by(bar))
    click.echo(f"Backed up {_contents(counts)}", err=True)
    if omitted:
        _name(omitted)
        raise click.ClickException(f"The backup holds everything but the {len(omitted)} named above.")


@click.command()
@file_argument
@click.option("--check", "check_only", is_flag=True, help="Only check FILE. This needs no store.")
@data_dir_option
def restore(file: Path, check_only: bool, data_dir: Path) -> None:
    """Check the backup in FILE, and then fill an empty store from it.

    If this is interrupted, run it again with the same FILE.
    """
    with rereadable(file) as source:
        checked = _checked(file, source)
        notice = None if check_only else _restore(source, checked, data_dir)
    _name(checked.omitted)
    done = "The backup is sound. It holds" if check_only else "Restored"
    click.echo(f"{done} {_contents(checked.counts)}", err=True)
    if notice:
        click.echo(notice, err=True)


def _checked(file: Path, source: BinaryIO) -> restoring.Checked:
    try:
        with progress_bar(transient=True) as bar:
            size = os.fstat(source.fileno()).st_size
            return restoring.check_backup(bar.wrap_file(source, size, description="Checking"))
    except Unreadable as error:
        raise click.ClickException(printable(f"Cannot restore {file}: {error}.")) from None


def _restore(source: BinaryIO, checked: restoring.Checked, data_dir: Path) -> str | None:
    """Gives what the copy holds back until it takes over from its original."""
    with connected(data_dir, to_restore=True) as services:
        try:
            with progress_bar(transient=True) as bar:
                damaged = services.restore.restore(source, checked, _tracked_by(bar))
            notice = services.ledger_recovery.trouble()
        except restoring.RestoreRefused as refusal:
            raise click.ClickException(f"Not restored: {refusal}.") from None
        except (Unavailable, Damaged, Unreadable) as error:
            cause = "the file changed while it was read" if isinstance(error, Unreadable) else str(error)
            raise click.ClickException(
                printable(f"The restore stopped: {cause.rstrip('.')}. Run it again with the same file.")
            ) from None
    if not os.environ.get("REDIS_URL"):
        click.echo(printable(f"The data folder is {data_dir.resolve()}."), err=True)
    if damaged:
        names = ", ".join(each.game_id for each in damaged)
        raise click.ClickException(f"Restored, but these games did not read back from the store: {names}.")
    return notice


def _tracked_by(bar: Progress) -> Track:
    return lambda items, total, what: bar.track(items, total, description=what) if total else items


def _contents(counts: Counter[str]) -> str:
    held = ", ".join(counted(counts[kind], kind) for kind in ("game", "account", "webhook"))
    return f"{held}. The private signing key is not in a backup."


def _name(omitted: list[OmittedLine]) -> None:
    for each in omitted[:_NAMED]:
        what = f"{each.kind} {each.id} ({each.reason})"
        click.echo(printable(f"Left out of the backup as damaged: {what}."), err=True)
    if len(omitted) > _NAMED:
        click.echo(f"And {len(omitted) - _NAMED:,} more, which the backup's `omitted` lines name.", err=True)
