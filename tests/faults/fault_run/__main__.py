"""`python -m tests.faults.fault_run`: docs/testing.md describes it."""

import random
import secrets
import shutil
import sys
import time
import traceback
from pathlib import Path
from tempfile import mkdtemp

import click

from tests.faults.fault_run.checkpoints import (
    fail_over_and_restore,
    kept_checkpoints,
    restore_beside_the_original,
)
from tests.faults.fault_run.lateness import MOST_LATE_MS, lateness_with_a_worker_killed
from tests.faults.fault_run.run import play_under_faults, service_options
from tests.support.processes import running_service


@click.command()
@click.option("--faults", type=click.IntRange(0, 10_000), default=100, show_default=True)
@click.option("--seed", type=click.IntRange(0), help="[default: random]")
@click.option("--tables", type=click.IntRange(1, 50), default=6, show_default=True, help="Games at a time.")
@click.option(
    "--worker-kills",
    type=click.IntRange(0, 100),
    default=6,
    show_default=True,
    help="Further kills of one worker, to measure how late deadlines are.",
)
def main(faults, seed, tables, worker_kills):
    """Kill, pause and restart real processes under live games, and check that nothing is lost."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    folder, started_s = Path(mkdtemp(prefix="ninelives-faults-")), time.monotonic()
    click.echo(f"Seed {seed}. Logs and Redis's files are in {folder} until the run has passed.")
    try:
        with running_service(folder, **service_options(folder)) as service:
            with kept_checkpoints(service) as kept:
                _print(play_under_faults(service, faults, tables, seed) if faults else {})
            if late_ms := lateness_with_a_worker_killed(service, worker_kills, random.Random(seed)):
                click.echo(f"With one of two workers killed, {len(late_ms):,} deadlines were late by:")
                for name, share in (("median", 0.5), ("99th percentile", 0.99), ("most", 1)):
                    click.echo(f"{late_ms[int(share * (len(late_ms) - 1))]:>10,}  ms, {name}")
                assert late_ms[-1] <= MOST_LATE_MS, f"a deadline was more than {MOST_LATE_MS:,} ms late"
            if faults:
                _print(restore_beside_the_original(service, kept))
                _print(fail_over_and_restore(service, kept, restarts=3))
    except Exception as error:
        traceback.print_exception(error)
        sys.exit(f"seed {seed} failed: {error}\nIts logs are in {folder}")
    shutil.rmtree(folder)
    click.echo(f"Passed in {time.monotonic() - started_s:.0f} s.")


def _print(counts):
    for name, count in sorted(counts.items()):
        click.echo(f"{count:>10,}  {name}")


if __name__ == "__main__":
    main()
