"""Measuring another commit in turn with this one, under this one's load."""

import subprocess
import sys
from collections import defaultdict
from statistics import median

from bench.machine import SCRATCH, Figure
from tests.support.processes import NINELIVES

ROUNDS = 3


def installed(revision):
    """Installs a commit in a folder of its own, once, and gives its `ninelives` command."""
    found = subprocess.run(
        ["git", "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}"], capture_output=True, text=True
    )
    if found.returncode:
        raise LookupError(f"git knows no commit called {revision}")
    folder = SCRATCH / "against" / found.stdout.strip()
    programs = folder / ".venv" / "bin"
    if not (programs / "ninelives").exists():
        folder.mkdir(parents=True, exist_ok=True)
        files = subprocess.run(["git", "archive", folder.name], stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        pins = ["--constraint", "constraints.txt"] if (folder / "constraints.txt").exists() else []
        install = [programs / "pip", "install", "--quiet", *pins, ".", "gunicorn[fast]"]
        subprocess.run(install, cwd=folder, check=True)
    return programs / "ninelives"


def compared(part, other):
    """Yields each figure's median here and there, and the median of the rounds' ratios."""
    ours, theirs = defaultdict(list), defaultdict(list)
    turns = [(NINELIVES, ours), (other, theirs)]
    for _ in range(ROUNDS):
        for program, figures in turns:
            for name, figure in part(program):
                figures[name].append(figure)
        # Whichever goes second would otherwise always meet the same side of a drift.
        turns.reverse()
    for name, here in ours.items():
        there = theirs[name]
        ratios = [a.value / b.value for a, b in zip(here, there, strict=True) if b.value]
        ratio = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})" if ratios else ""
        yield name, _median(here), _median(there), ratio


def _median(figures):
    return Figure(median(each.value for each in figures), figures[0].unit)
