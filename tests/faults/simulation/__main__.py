"""`python -m tests.faults.simulation`: docs/testing.md describes it."""

import gc
import secrets
import sys
import time
import traceback
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.faults.simulation.games import NO_DISK, Failed, Simulation
from tests.faults.simulation.server import BREAKAGES
from tests.support.processes import Redis


@click.command()
@click.option("--games", type=click.IntRange(1), default=1_000, show_default=True)
@click.option(
    "--seed", type=click.IntRange(0), help="Of the first game; the rest count up.  [default: random]"
)
@click.option("--break", "breakage", type=click.Choice(list(BREAKAGES)), help="Break a copy of a script.")
def main(games, seed, breakage):
    """Play seeded games through the real use cases under injected faults, on a Redis of its own."""
    first = secrets.randbelow(10**9) if seed is None else seed
    click.echo(f"Seeds {first} to {first + games - 1}")
    started_s = time.monotonic()
    with ExitStack() as stack:
        redis = Redis(Path(stack.enter_context(TemporaryDirectory())), *NO_DISK)
        stack.callback(redis.kill)
        simulation = Simulation(redis, breakage)
        gc.freeze()
        gc.set_threshold(20_000)
        for played, each in enumerate(range(first, first + games), 1):
            try:
                simulation.play(each)
            except Failed as failure:
                traceback.print_exception(failure.__cause__)
                again = f"--games 1 --seed {each}" + (f" --break {breakage}" if breakage else "")
                sys.exit(f"{failure}\nTo see it again: python -m tests.faults.simulation {again}")
            if played % 500 == 0:
                click.echo(f"{played} games, {time.monotonic() - started_s:.0f} s")
        used = dict(line.split(":") for line in redis.ask("INFO", "cpu").decode().split() if ":" in line)
    cpu_s = time.process_time() + float(used["used_cpu_sys"]) + float(used["used_cpu_user"])
    for name, count in sorted(simulation.counts.items()):
        click.echo(f"{count:>12,}  {name}")
    seconds = time.monotonic() - started_s
    click.echo(f"{games:,} games passed in {seconds:.0f} s, with {cpu_s:.0f} s of CPU, Redis's included.")


if __name__ == "__main__":
    main()
