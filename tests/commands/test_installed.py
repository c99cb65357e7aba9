"""The package, installed away from the checkout."""

import random
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.client import Client
from tests.support.http_games import Match

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
PACKAGES = ("events", "projections", "service")


def run(*command, cwd=None):
    done = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(request, tmp_path_factory):
    """A new repository of the tracked files as they stand, so that no leftover of a build can hide a gap."""
    root, copy = request.config.rootpath, tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", cwd=root).splitlines():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / name, copy / name, follow_symlinks=False)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "--all"], [*identity, "commit", "--message", "Copy"]):
        run("git", *command, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_exactly_the_tracked_source(repository, wheel):
    tracked = {f"ninelives/{name}" for name in run("git", "ls-files", *PACKAGES, cwd=repository).splitlines()}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == tracked


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_once_installed_serve_plays_a_game(source, repository, wheel, serve, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    package = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    run(tmp_path / "venv/bin/pip", "install", "--constraint", repository / "requirements.txt", package)

    running = serve(program=tmp_path / "venv/bin/ninelives", cwd=tmp_path)
    match = Match.started(running.players(3))
    assert match.play_out(random.Random(0))["status"] == "finished"
    assert match.players[0].get(f"{match.path}/verdict")["sound"]
    for path in ("/", "/docs", "/docs/swagger-ui-bundle.js", "/openapi.json"):
        assert Client(running.url).send("GET", path).status_code == 200
