"""The package, installed away from the checkout."""

import random
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from contextlib import ExitStack
from urllib.parse import quote

import pytest

from tests.commands.hosting import Nginx, Procfile, documented_settings
from tests.storage.servers import PASSWORD, S3Server, SecureRedis, certificate_in
from tests.support.client import Client, random_action
from tests.support.http_games import Match
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
PACKAGES = ("events", "projections", "service")


# Chosen to use the dependencies, and to need few tools.
LOWER_BOUND_TESTS = [
    "tests/api/test_whole_games.py",
    "tests/api/test_bad_requests.py",
    "tests/audit/test_report_command.py",
    "tests/clients/test_webhooks.py",
    "tests/commands/test_export.py",
    "tests/storage/test_archive_checks.py",
    "tests/storage/test_managed_redis.py",
]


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


@pytest.mark.ci
def test_the_wheel_holds_exactly_the_tracked_source(repository, wheel):
    tracked = {f"ninelives/{name}" for name in run("git", "ls-files", *PACKAGES, cwd=repository).splitlines()}
    library = "ninelives/service/web/client"
    tracked.remove(library)
    tracked |= {f"{library}/{each.name}" for each in (repository / "clients/javascript/src").glob("*.js")}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == tracked


@pytest.mark.parametrize("source", [pytest.param("wheel", marks=pytest.mark.ci), "git"])
def test_once_installed_serve_plays_a_game(source, repository, wheel, serve, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    package = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    run(tmp_path / "venv/bin/pip", "install", "--constraint", repository / "constraints.txt", package)

    running = serve(program=tmp_path / "venv/bin/ninelives", cwd=tmp_path)
    match = Match.started(running.players(3))
    assert match.play_out(random.Random(0))["status"] == "finished"
    assert match.players[0].get(f"{match.path}/verdict")["sound"]
    for path in ("/", "/docs", "/docs/swagger-ui-bundle.js", "/openapi.json"):
        assert Client(running.url).send("GET", path).status_code == 200


def test_a_buildpack_host_plays_a_game_over_a_stream_through_nginx(repository, tmp_path):
    run(sys.executable, "-m", "venv", venv := tmp_path / "venv")
    run(venv / "bin/pip", "install", "-r", "requirements.txt", cwd=repository)
    installed = run(venv / "bin/pip", "freeze").lower()
    assert "ninelives" in installed and not re.search(r"(pytest|playwright|mypy|ruff)==", installed)
    named = tuple(map(int, (repository / ".python-version").read_text().split(".")))
    assert len(named) == 2 and named >= (3, 11)

    with ExitStack() as stack:
        pem, page = certificate_in(tmp_path), (repository / "docs/operations.md").read_text()
        redis = SecureRedis(tmp_path / "redis", stack, pem, "maxclients 20", "tls-auth-clients no")
        stack.callback((bucket := S3Server(tmp_path / "s3", "games")).kill)
        settings = documented_settings(page) | bucket.variables
        settings |= {
            "REDIS_URL": f"rediss://:{quote(PASSWORD, safe='')}@127.0.0.1:{redis.port}?ssl_cert_reqs=none",
            "NINELIVES_SIGNING_KEY": run(venv / "bin/ninelives", "signing-key").strip(),
            "NINELIVES_ARCHIVE_URL": "s3://games/archive",
            "NINELIVES_ARCHIVE_AFTER_MS": 0,
            "NINELIVES_SIGNUPS_PER_MINUTE": 4,
        }
        host = Procfile(stack, repository, venv, settings)
        url = Nginx(tmp_path / "nginx", stack, page, pem, host.port).url

        players = [Client.sign_up(url, name) for name in ("Ann", "Bo")]
        match, rng = Match.started(players), random.Random(0)
        # Each move is chosen from what the stream gave, so a proxy that buffers would stop the game.
        with players[0].stream(match.path) as first, players[1].stream(match.path) as second:
            for updates in zip(*(_views(each) for each in (first, second)), strict=True):
                if updates[0]["status"] != "playing":
                    break
                seat = rng.choice(updates[0]["prompt"]["waiting_for"])
                players[seat].post(f"{match.path}/actions", random_action(updates[seat], rng))
        assert updates[0]["status"] == "finished"
        wait_until(lambda: not redis.ask("KEYS", f"*:game:{match.id}"), "the worker to archive it", 60)
        assert players[0].get(f"{match.path}/verdict")["sound"]

        # The limit counts the address that nginx saw, whatever the client claims, and not nginx's own.
        def sign_up(at, claimed):
            return Client(at).send("POST", "/v1/players", {"name": "Cy"}, {"X-Forwarded-For": claimed})

        assert 429 in [sign_up(url, f"192.0.2.{each}").status_code for each in range(10)]
        assert sign_up(f"http://127.0.0.1:{host.port}", "192.0.2.1").status_code == 201
        assert '"level": "error"' not in host.output and "archive_unusable" not in host.output


def _views(stream):
    return (each["data"]["view"] for each in stream if each.get("event") == "update")


def test_it_works_with_the_oldest_versions_that_it_allows(repository, tmp_path):
    project = tomllib.loads((repository / "pyproject.toml").read_text())["project"]
    oldest = [re.sub(r">=([^,]+).*", r"==\1", each) for each in project["dependencies"]]
    assert all("==" in each for each in oldest)
    tools = [
        each for each in project["optional-dependencies"]["dev"] if re.match("pytest|httpx|hypo|rfc", each)
    ]
    run(sys.executable, "-m", "venv", venv := tmp_path / "venv")
    run(venv / "bin/pip", "install", *oldest, *tools, repository)
    described = run(venv / "bin/python", "-m", "ninelives.service.api.openapi")
    assert described == (repository / "openapi.yaml").read_text()
    run(
        venv / "bin/pytest",
        "-m",
        "not slow",
        f"--basetemp={tmp_path / 't'}",
        *LOWER_BOUND_TESTS,
        cwd=repository,
    )
