"""`ninelives signing-key`."""

import os
from pathlib import Path

import click

from ninelives.events.signing import Signer
from ninelives.service.cli.connecting import data_dir_option
from ninelives.service.processes.data_folder import DataFolder, new_signing_key
from ninelives.service.settings import CannotStart


@click.command()
@click.option("--rotate", is_flag=True, help="Replace the key in the data folder, and print nothing secret.")
@data_dir_option
def signing_key(rotate: bool, data_dir: Path) -> None:
    """Print a new value for NINELIVES_SIGNING_KEY.

    To rotate, restart every process with the new value. The old public key stays listed, so old
    receipts still verify.
    """
    if not rotate:
        click.echo(new_signing_key())
        return
    if os.environ.get("NINELIVES_SIGNING_KEY", "").strip():
        raise CannotStart(
            "NINELIVES_SIGNING_KEY is set, so the folder's key is not the one in use. "
            "Give it a new value from `ninelives signing-key`."
        )
    folder = DataFolder(data_dir)
    if not folder.archive.exists() and not folder.exists:
        raise CannotStart(f"{folder.path} holds no Nine Lives data. Pass --data-dir.")
    signer = Signer(folder.rotate_signing_key())
    click.echo(f"The new key is {signer.key_id}. `ninelives serve` signs with it from its next start.")
