"""`ninelives report`: figures across saved games, with no server and no Redis."""

import json
from contextlib import closing
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import click

from ninelives.service.audit.saved_files import files_in
from ninelives.service.audit.spreadsheet import csv_lines
from ninelives.service.audit.terminal import printable
from ninelives.service.cli.files import whole_file
from ninelives.service.cli.verdicts import EXIT_UNCHECKED, EXIT_UNSOUND, Output, keys_option
from ninelives.service.report.collected import Cause, Games
from ninelives.service.report.figures import Report, report_on
from ninelives.service.report.page import page_of
from ninelives.service.report.seats import SeatRow
from ninelives.service.report.wording import sections

_OUT = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@keys_option
@click.option("--csv", "csv_path", metavar="OUT", type=_OUT, help="Write a row for each seat of each game.")
@click.option("--html", "html_path", metavar="OUT", type=_OUT, help="Write the report as a page with charts.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object, for scripts.")
def report(
    files: tuple[str, ...],
    given_keys: tuple[str, ...],
    csv_path: Path | None,
    html_path: Path | None,
    as_json: bool,
) -> None:
    """Look across games for biased deals, cancellations and collusion.

    Each FILE holds one record or an export of many, gzipped or not, or is a folder of them; - is
    standard input, or as OUT, standard output. A record with a fault is left out, and a game counts once.

    Exits with 1 if a record is unsound or a game has two histories; otherwise with 2 if anything else
    was left out or a signature is unchecked; otherwise with 0, whatever the figures say.
    """
    outputs = [path for path in (csv_path, html_path, Path("-") if as_json else None) if path]
    names = list(files_in(files))
    _require_apart(outputs, [*names, *given_keys])
    keys = Output(as_json).keys(given_keys)
    with closing(Games(keys or None)) as games:
        for name in names:
            games.read(name)
        found = report_on(games)
        if as_json:
            click.echo(json.dumps(asdict(found)))
        else:
            _print(found, err=Path("-") in outputs)
        if csv_path and found.totals.games:
            with whole_file(csv_path) as file:
                file.writelines(
                    csv_lines(chain([SeatRow._fields], (row for game in games for row in game.rows)))
                )
    if html_path and found.totals.games:
        with whole_file(html_path) as file:
            file.write(page_of(found))
    if (csv_path or html_path) and not found.totals.games:
        click.echo("No game could be counted, so no file was written.", err=True)
    if found.left_out or not found.signer_checked:
        unsound = found.left_out.keys() & {Cause.UNSOUND, Cause.TWO_HISTORIES}
        raise click.exceptions.Exit(EXIT_UNSOUND if unsound else EXIT_UNCHECKED)


def _require_apart(outputs: list[Path], inputs: list[str]) -> None:
    """Refuses an output that would overwrite an input. It comes first, so that a slip costs no long run."""
    places = [path.resolve() for path in outputs]
    if len(set(places)) < len(places):
        raise click.UsageError("Two outputs would go to one place.")
    read = {Path(name).resolve() for name in inputs if name != "-"}
    for path, place in zip(outputs, places, strict=True):
        if place in read:
            raise click.UsageError(printable(f"{path} is an input, and would be overwritten."))
        if not place.parent.is_dir():
            raise click.UsageError(printable(f"Cannot write {path}: there is no folder {path.parent}."))
        if str(path) != "-" and {".json", ".ndjson", ".jsonl"} & set(path.suffixes[-2:]):
            raise click.UsageError(
                printable(f"{path} is named like a record. Give OUT after --csv or --html.")
            )


def _print(found: Report, err: bool) -> None:
    for title, summary, details in sections(found):
        for line in (f"{title}: {summary}", *(f"  {detail}" for detail in details)):
            click.echo(printable(line), err=err)
