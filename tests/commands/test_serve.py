import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.client import Client
from tests.support.http_games import Match, types_of
from tests.support.processes import NINELIVES, clean_environ, ninelives, process_table
from tests.support.serving import still_running
from tests.support.waiting import wait_until


@pytest.mark.parametrize("number", [pytest.param(signal.SIGINT, marks=pytest.mark.ci), signal.SIGTERM])
@pytest.mark.slow
def test_ctrl_c_or_sigterm_stops_everything_cleanly(serve, number):
    running = serve()
    match = Match.started(running.players(2))
    family = running.family()
    with match.players[0].stream(match.path) as events:
        next(events)
        assert running.stop(number) == 0
        assert list(events) == []
    assert still_running(family) == []
    assert running.output.splitlines()[-4:-1] == [
        "Nine Lives is ready. Press Ctrl-C to stop.",
        f"  Play  {running.url}/",
        f"  Docs  {running.url}/docs",
    ]


@pytest.mark.slow
@pytest.mark.ci
def test_after_kill_9_in_a_nope_window_every_event_is_there_and_the_window_closes_once(serve):
    running = serve()
    match = Match.dealt(running.players(2), {0: "skip"}, nope_ms=1_000)
    match.act(0, "play", cards=["skip"])
    acknowledged = match.events()
    running.kill()

    running.start()
    wait_until(lambda: match.view()["prompt"]["kind"] == "turn")
    events = match.events()
    assert events[: len(acknowledged)] == acknowledged
    assert types_of(events).count("nope_window_closed") == 1
    assert match.view()["turn"]["seat"] == 1
    assert match.concede_to(0).players[0].get(f"{match.path}/verdict")["sound"]


@pytest.mark.slow
@pytest.mark.ci
def test_children_that_die_are_restarted_and_none_outlives_a_killed_serve(serve):
    running = serve()
    match = Match.dealt(running.players(2), {0: "skip"}, nope_ms=100)

    def restarted():
        lines = (line for line in running.output.splitlines() if line.startswith("{"))
        return {json.loads(line).get("child") for line in lines}

    def is_back():
        with suppress(httpx.TransportError):
            return Client(running.url).send("GET", "/readyz").is_success

    def kill_children_of(parents):
        for child, (parent, _) in process_table().items():
            if parent in parents:
                with suppress(ProcessLookupError):
                    os.kill(child, signal.SIGKILL)

    def workers_are_forked():
        # `serve`, Redis, the web server and its process, the worker and its three.
        return len(running.family()) >= 8

    wait_until(workers_are_forked)
    kill_children_of([each for each, (parent, _) in process_table().items() if parent == running.popen.pid])
    wait_until(lambda: restarted() >= {"timers", "feeds", "slow-jobs"})
    kill_children_of([running.popen.pid])
    wait_until(lambda: restarted() >= {"redis", "web", "worker"} and is_back())
    match.act(0, "play", cards=["skip"])
    wait_until(lambda: match.view()["turn"]["seat"] == 1)

    family = running.family()
    running.popen.kill()
    wait_until(lambda: still_running(family) == [])


@pytest.mark.slow
def test_a_data_folder_with_a_long_odd_path_works_and_is_kept_private(serve, tmp_path):
    folder = tmp_path / ("a long name, with ? and % and ünïcode " * 3) / "data"
    running = serve(folder)
    assert Match.started(running.players(2)).view()["status"] == "playing"
    assert (folder.stat().st_mode & 0o777, (folder / "signing-key").stat().st_mode & 0o777) == (0o700, 0o600)

    second = ninelives("serve", "--port", 0, "--data-dir", folder)
    assert second.returncode == 1
    assert re.fullmatch(
        rf"Error: The data folder .* is in use by process {running.popen.pid}\. .*\n", second.stderr
    )


@pytest.mark.slow
def test_staff_keys_are_made_listed_and_revoked_whether_or_not_serve_is_running(serve, tmp_path):
    def keys(*arguments):
        done = ninelives("keys", *arguments, "--data-dir", tmp_path / "data")
        assert done.returncode == 0, done.stderr
        return done.stdout

    (tmp_path / "data").mkdir()
    before = keys("create", "--role", "auditor", "--name", "Desk", "--live")
    running = serve()
    during = keys("create", "--role", "operator")
    assert re.fullmatch(r"\w+\n\w+\n", before + during)
    auditor, operator = Client(running.url, before.strip()), Client(running.url, during.strip())
    me = auditor.get("/v1/me")
    assert (me["role"], me["name"], me["live"], operator.get("/v1/me")["role"]) == (
        "auditor",
        "Desk",
        True,
        "operator",
    )

    keys("revoke", me["id"])
    wait_until(lambda: auditor.send("GET", "/v1/me").status_code == 401)
    assert re.search(rf"{me['id']} +auditor +revoked .* Desk", listed := keys("list"))
    assert operator.token not in listed
    assert [key["revoked"] for key in json.loads(keys("list", "--json"))] == [True, False]


@pytest.mark.slow
def test_a_rotated_key_stays_listed_and_a_game_that_spans_both_verifies(serve, tmp_path):
    running = serve()
    match = Match.started(running.players(2))
    early = match.players[0].get(f"{match.path}/events")["receipt"]
    running.stop()
    assert ninelives("signing-key", "--rotate", "--data-dir", tmp_path / "data").returncode == 0
    running.start()

    record, keys = match.concede_to(0).record(), Client(running.url).get("/v1/signing-keys")
    assert [(key["key_id"], key["current"]) for key in keys["keys"]] == [
        (record["receipt"]["key_id"], True),
        (early["key_id"], False),
    ]
    for name, value in {"record": record, "keys": keys, "receipt": early}.items():
        (tmp_path / name).write_text(json.dumps(value))
    assert (
        ninelives(
            "verify", "record", "--signing-keys", "keys", "--receipt", "receipt", cwd=tmp_path
        ).returncode
        == 0
    )


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
@pytest.mark.slow
@pytest.mark.ci
def test_the_first_game_of_the_readme_runs(serve, request, tmp_path):
    root = request.config.rootpath
    section = (root / "README.md").read_text().partition("## A first game")[2]
    script = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    (tmp_path / ".venv").symlink_to(Path(NINELIVES).parents[1])
    script = script.replace("http://127.0.0.1:8000", serve().url)
    done = subprocess.run(
        ["sh", "-eu", "-c", script],
        cwd=tmp_path,
        env=clean_environ(no_proxy="*"),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert '"type":"card_drawn"' in done.stdout
    assert ": sound." in done.stdout
