"""`python -m bench [PART…]`. It needs Linux, for /proc, and Node.js with npm, for the baseline."""

import inspect
import itertools
import resource

import click

from bench import (
    against,
    audit,
    bad_link,
    floods,
    following,
    footprint,
    ledger,
    moves,
    one_slot,
    overload,
    quick_match,
    timers,
    tournaments,
)
from bench.machine import hardware

PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (
        moves.cpu,
        moves.baseline,
        moves.round_trips,
        moves.latency,
        timers.timeouts,
        timers.nope_windows,
        timers.deadline_burst,
        quick_match.quick_matches,
        overload.surges,
        floods.floods,
        overload.heavy_readers,
        overload.spectators,
        one_slot.one_slot,
        ledger.ledger_cpu,
        ledger.ledger_delay,
        ledger.ledger_check,
        tournaments.tournament_round,
        tournaments.tournament_flood,
        bad_link.bad_link,
        moves.idle_streams,
        following.compressed_bytes,
        following.compressed_idle,
        moves.many_games,
        footprint.game_size,
        footprint.idle,
        footprint.records,
        audit.audit,
    )
}
# These use HTTP alone, so they can measure any commit's `ninelives`.
COMPARABLE = [name for name, part in PARTS.items() if "program" in inspect.signature(part).parameters]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--against",
    "revision",
    metavar="REVISION",
    help=f"Run this commit and another in turn, and print ratios. For {', '.join(COMPARABLE)}.",
)
def main(parts, revision):
    """Measure the real service on loopback: every part, or those named. Run nothing else meanwhile."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    if revision is None:
        return print_table(["Measured"], (row for name in parts or PARTS for row in PARTS[name]()))
    if unfit := [name for name in parts if name not in COMPARABLE]:
        raise click.UsageError(f"{unfit[0]} looks inside the service, so it cannot measure another commit.")
    try:
        other = against.installed(revision)
    except LookupError as error:
        raise click.UsageError(str(error)) from None
    rows = (row for name in parts or COMPARABLE for row in against.compared(PARTS[name], other))
    return print_table(["This commit", revision, "Ratio"], rows)


def print_table(headings, rows):
    click.echo(f"On {hardware()}:\n")
    for row in itertools.chain([["Figure", *headings], ["---"] * (len(headings) + 1)], rows):
        click.echo(f"| {' | '.join(map(str, row))} |")


main()
