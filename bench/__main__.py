"""`python -m bench [PART…]`. It needs Linux, for /proc, and Node.js with npm, for the baseline."""

import resource

import click

from bench import bad_link, following, footprint, ledger, moves, one_slot, overload, timers, tournaments
from bench.machine import hardware

PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (
        moves.cpu,
        moves.round_trips,
        moves.latency,
        timers.nope_windows,
        timers.deadline_burst,
        overload.surges,
        overload.heavy_readers,
        overload.spectators,
        one_slot.one_slot,
        ledger.ledger_cpu,
        ledger.ledger_delay,
        ledger.ledger_check,
        tournaments.tournament_round,
        bad_link.bad_link,
        moves.idle_streams,
        following.compressed_bytes,
        following.compressed_idle,
        moves.many_games,
        footprint.game_size,
        footprint.idle,
        footprint.records,
    )
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    """Measure the real service on loopback: every part, or those named. Run nothing else meanwhile."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    click.echo(f"On {hardware()}:\n\n| Figure | Measured |\n| --- | --- |")
    for name in parts or PARTS:
        for figure, value in PARTS[name]():
            click.echo(f"| {figure} | {value} |")


main()
