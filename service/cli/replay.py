"""`ninelives replay`: tells a saved record as a timeline, with no server and no Redis."""

from typing import NoReturn

import click

from ninelives.events.chain import Entry
from ninelives.events.record import Record
from ninelives.projections.history import state_at
from ninelives.projections.visibility import ALL_CARDS, Viewer
from ninelives.service.audit.audit import examine
from ninelives.service.audit.documents import Unreadable
from ninelives.service.audit.findings import brought_keys, finding
from ninelives.service.audit.ledger_check import Trust
from ninelives.service.audit.saved_files import records_in
from ninelives.service.audit.terminal import printable
from ninelives.service.audit.timeline import timeline
from ninelives.service.audit.verifier import Verdict
from ninelives.service.cli.verdicts import EXIT_UNCHECKED, EXIT_UNSOUND


@click.command()
@click.argument("file")
@click.option("--seat", type=click.IntRange(min=0), metavar="N", help="Show only what this seat saw.")
@click.option(
    "--at", type=click.IntRange(min=1), metavar="SEQ", help="Stop after this event and its consequences."
)
@click.option("--game", "game_id", metavar="ID", help="The game to tell, if the file holds several.")
def replay(file: str, seat: int | None, at: int | None, game_id: str | None) -> None:
    """Tell a recorded game as a timeline.

    FILE holds a record or an export, gzipped or not; - is standard input. An unsound record is told
    as far as it follows the rules, without its annex, and the exit status is 1.
    """
    try:
        record = _chosen(file, game_id)
        verdict = examine(record, Trust(keys=None)).verdict
    except Unreadable as cause:
        _stop(f"{file}: unreadable: {cause}")
    if verdict.events:
        _tell(record, verdict, seat, at)
    if not verdict.faultless:
        _stop(f"{file}: {finding(verdict)}", EXIT_UNCHECKED if verdict.unknown_version else EXIT_UNSOUND)
    for line in ("", f"Verdict: {finding(verdict)}", *brought_keys(verdict.signed_by)):
        click.echo(printable(line))


def _chosen(file: str, game_id: str | None) -> Record:
    records = (document.value for document in records_in(file))
    record: Record | None = next((each for each in records if game_id in (None, each.get("game_id"))), None)
    if record is None:
        _stop(f"{file}: it holds no game {game_id}")
    if game_id is None and next(records, None):
        _stop(f"{file}: it holds several games. Choose one with --game ID; `ninelives verify` lists them.")
    try:
        for other in records:
            if other.get("game_id") == game_id:
                record = _later(file, record, other)
    except Unreadable as cause:
        click.echo(printable(f"{file}: the rest was not searched for another history: {cause}"), err=True)
    return record


def _later(file: str, one: Record, other: Record) -> Record:
    """Picks the later of two copies of a game, which may differ only in that the annex grew."""
    shorter, longer = sorted((one, other), key=lambda record: len(_annex_of(record)))
    annex = _annex_of(shorter)
    if one.get("events") != other.get("events") or _annex_of(longer)[: len(annex)] != annex:
        _stop(f"{file}: it holds two different histories of game {one['game_id']}.", EXIT_UNSOUND)
    return longer


def _annex_of(record: Record) -> list[Entry]:
    """Gives the annex of a record that is not yet verified, and so may have any shape."""
    annex = record.get("annex")
    events = annex.get("events") if isinstance(annex, dict) else None
    return events if isinstance(events, list) else []


def _tell(record: Record, verdict: Verdict, seat: int | None, at: int | None) -> None:
    log = record["events"][: verdict.events]
    if at and at > len(log) and verdict.faultless:
        _stop(f"--at must be from 1 to {len(log)} for this game.")
    state = state_at(record["game_id"], log, min(at or len(log), len(log)))
    if seat is not None and seat >= len(state.players):
        _stop(f"Nobody sits at seat {seat} after event {state.version}. Seats are numbered from 0.")
    viewer = ALL_CARDS if seat is None else Viewer(seat)
    texts = record.get("texts")
    annex = record["annex"]["events"] if verdict.faultless else []
    for line in timeline(state, log, annex, viewer, texts if isinstance(texts, dict) else {}):
        click.echo(printable(line))


def _stop(message: str, status: int = EXIT_UNCHECKED) -> NoReturn:
    click.echo(printable(message), err=True)
    raise click.exceptions.Exit(status)
