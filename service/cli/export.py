"""`ninelives export`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
import orjson

from ninelives.events.store.errors import Damaged
from ninelives.projections.state import OVER, Status
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.service.cli.connecting import connected, data_dir_option, progress_bar
from ninelives.service.cli.files import whole_file


def _time_ms(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    # Shorter runs of digits could be a date, or seconds.
    if text.isascii() and text.isdigit() and (len(text) >= 12 or text == "0"):
        return int(text)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter(
            "must be like 2026-12-25 or 2026-12-25T18:00+01:00, or milliseconds since 1970."
        ) from None
    return max(int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1_000), 0)


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--player", "player_id", metavar="ID", help="Only this player's games.")
@click.option(
    "--status",
    "statuses",
    multiple=True,
    default=["finished"],
    show_default=True,
    type=click.Choice(sorted(map(str, OVER))),
    help="May be given twice.",
)
@click.option(
    "--since",
    "since_ms",
    metavar="TIME",
    callback=_time_ms,
    help="Only games that ended at this time or later (UTC by default).",
)
@click.option(
    "--until", "until_ms", metavar="TIME", callback=_time_ms, help="Only games that ended before this time."
)
@data_dir_option
def export(file: Path, statuses: tuple[str, ...], data_dir: Path, **filters: Any) -> None:
    """Write the records of finished games to FILE, one a line. A name ending in .gz is compressed."""
    wanted = GameFilter(
        [Status(each) for each in statuses],
        **{name: value for name, value in filters.items() if value is not None},
    )
    written, damaged = 0, []
    with (
        connected(data_dir) as services,
        whole_file(file, file.suffix == ".gz") as output,
        progress_bar() as bar,
    ):
        services.projector.catch_up()
        total = sum(1 for _ in services.listing.matching_ids(wanted))
        for each in bar.track(services.listing.records(wanted), total, description="Exporting"):
            if isinstance(each, Damaged):
                damaged.append(each.game_id)
            else:
                output.write(orjson.dumps(each, option=orjson.OPT_APPEND_NEWLINE))
                written += 1
    click.echo(f"Exported {written} games.", err=True)
    if damaged:
        raise click.ClickException(f"Left out as damaged: {', '.join(damaged)}.")
