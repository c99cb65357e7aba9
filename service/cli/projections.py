"""`ninelives projections`."""

from pathlib import Path

import click

from ninelives.projections.stored.rebuild import RebuildRefused
from ninelives.service.cli.connecting import connected, data_dir_option
from ninelives.service.cli.progress import progress_bar


@click.group()
def projections() -> None:
    """Look after the stored lists and standings."""


@projections.command()
@data_dir_option
def rebuild(data_dir: Path) -> None:
    """Rebuild the lists, standings, deadlines and invite codes from the logs, while the service runs."""
    with connected(data_dir) as services, progress_bar() as bar:
        try:
            games, damaged = services.projector.rebuild(lambda ids: bar.track(ids, description="Rebuilding"))
        except RebuildRefused as refusal:
            raise click.ClickException(f"Not rebuilt: {refusal}.") from None
    click.echo(f"Rebuilt from {games - len(damaged)} games.")
    if damaged:
        raise click.ClickException(f"Left out as damaged: {', '.join(each.game_id for each in damaged)}.")
