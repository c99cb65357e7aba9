"""What the libraries' tests run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.processes import clean_environ

ROOT = Path(__file__).parents[2]


def library_environ():
    """For a program that imports the Python library from this checkout."""
    return clean_environ(PYTHONPATH=ROOT / "clients" / "python", no_proxy="127.0.0.1")


def require(*programs, in_ci=True):
    """Skips the test if one is missing, or fails it where CI should have installed them."""
    if missing := [each for each in programs if not shutil.which(each)]:
        (pytest.fail if in_ci and os.environ.get("CI") else pytest.skip)(f"needs {' and '.join(missing)}")


def output_of(*command, **options):
    """Runs a program, which must succeed."""
    options.setdefault("env", clean_environ())
    done = subprocess.run([str(each) for each in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
