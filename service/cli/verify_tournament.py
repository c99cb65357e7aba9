"""`ninelives verify-tournament`: checks a saved tournament's record, with no server and no Redis."""

import click

from ninelives.service.audit.documents import Unreadable, documents_in
from ninelives.service.audit.evidence import foreign, keys_at, replies_in
from ninelives.service.audit.terminal import printable
from ninelives.service.leagues.tournaments.audit import RECORD_FORMAT, Audit, CannotCheck, audit
from ninelives.service.leagues.tournaments.standings import standings

EXIT_UNSOUND, EXIT_UNCHECKED = 1, 2


@click.command("verify-tournament")
@click.argument("file")
@click.option(
    "--signing-keys",
    "--keys",
    "--public-key",
    "keys",
    metavar="FILE",
    required=True,
    help="A saved /v1/signing-keys reply, or a public key of the server's.",
)
def verify_tournament(file: str, keys: str) -> None:
    """Check that a tournament was seated as its seed says, and print its standings.

    FILE is a saved /v1/tournaments/ID/record; - is standard input.

    Exits with 1 if the record is at fault; otherwise with 2 if it was unreadable or a round was left
    unchecked; otherwise with 0.
    """
    reading, status = keys, 0
    try:
        public_keys, reading = keys_at(keys), file
        for document in replies_in(documents_in(file), "tournament's record"):
            if document.value.get("format") != RECORD_FORMAT:
                raise foreign(document, "a tournament's record")
            status = _report(audit(document.value, public_keys)) or status
    except (Unreadable, CannotCheck) as cause:
        click.echo(printable(f"Cannot check {reading}: {cause}."), err=True)
        status = EXIT_UNCHECKED
    except ValueError as fault:
        click.echo(printable(f"{file} is unsound: {fault}."))
        status = EXIT_UNSOUND
    raise SystemExit(status)


def _report(found: Audit) -> int:
    state = found.state
    click.echo(printable(f"Tournament {state.id} is sound: {state.status}, after round {len(state.rounds)}."))
    for number in found.unchecked:
        click.echo(f"Round {number}'s seating is not checked: only staff and the app are shown its blocks.")
    for row in standings(state):
        click.echo(printable(f"{row.rank:4}  {row.player_id}  {row.points:3} points"))
    return EXIT_UNCHECKED if found.unchecked else 0
