"""The released code, installed from git, beside this code on one Redis."""

import json
import subprocess
import sys
import sysconfig
import venv
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from tests.support.client import Client
from tests.support.http_games import Match
from tests.support.processes import Process, Service, Web
from tests.support.waiting import wait_until

RELEASE = "c8c9261"
ROOT = Path(__file__).parents[2]
HURRIED = {"nope_ms": 100, "turn_ms": 100, "choice_ms": 100}

pytestmark = pytest.mark.slow


def from_git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Its `ninelives` command. It borrows this environment's libraries."""
    folder = tmp_path_factory.mktemp("released")
    (folder / "source.tar").write_bytes(from_git("archive", "--prefix=source/", RELEASE))
    venv.create(folder / "venv")
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", "install", "--quiet"]
    subprocess.run([*pip, "--no-deps", folder / "source.tar"], check=True)
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    program = folder / "venv/bin/ninelives"
    assert subprocess.run([program, "report", "--help"], capture_output=True).returncode == 2, (
        "it is this code"
    )
    return program


def caller_on(web, client):
    """Replies are not held to our schemas, since they may be the release's."""
    return Client(web.url, client.token, client.id, checked=False)


def test_an_upgrade_as_the_docs_give_it(released, tmp_path):
    with ExitStack() as stack:
        service = Service(
            tmp_path, stack, webs=0, workers=0, archive_url=tmp_path / "archive", archive_after_ms=0
        )
        old_web = Web(tmp_path / "old-web.log", service.environ, released)
        stack.callback(old_web.kill)
        old_worker = Process([released, "worker"], tmp_path / "old-worker.log", service.environ)
        stack.callback(old_worker.kill)
        old_web.wait()
        people = [Client(old_web.url, checked=False).post("/v1/players", {"name": "P"}) for _ in range(2)]
        people = [Client(None, each["token"], each["id"]) for each in people]

        def at(web):
            return [caller_on(web, each) for each in people]

        def moved(match, *webs):
            match.players = [caller_on(web, each) for web, each in zip(webs, people, strict=True)]
            return match

        def played(match):
            assert match.play_out()["status"] == "finished"
            return match

        def left_to_the_workers(match):
            wait_until(lambda: service.wired.games.get(match.id).state.over, "the timeouts", 120)
            wait_until(lambda: service.wired.log.load(match.id).edition, "the archive", 60)
            return match

        before = Match.started(at(old_web))
        before.act(0, "draw")

        # Step 1: new processes start beside the old, held to rules version 1.
        new_web = service.add_web(max_rules_version=1)
        refusal = at(new_web)[0].refused("POST", "/v1/games", {"options": {"deal": "booklet"}})
        assert (refusal["code"], "version 2" in refusal["detail"]) == ("unavailable", True)
        matches = [
            played(moved(before, new_web, new_web)),
            played(moved(Match.started(at(new_web)), old_web, old_web)),
            played(moved(Match.started(at(new_web)), old_web, new_web)),
            left_to_the_workers(Match.started(at(new_web), **HURRIED)),
        ]
        late = matches[-1]
        late.players[0].post(f"{late.path}/disputes", {"seq": 2, "reason": "Made by the new code."})
        assert late.send(0, "draw", prompt=5, think_ms=3).status_code == 409
        service.add_worker(max_rules_version=1)
        matches.append(left_to_the_workers(Match.started(at(old_web), **HURRIED)))
        for web in (old_web, new_web):
            path = f"/v1/players/{people[0].id}/statistics"
            wait_until(lambda: at(web)[0].get(path)["played"] == len(matches), "the lists")  # noqa: B023
        for match in matches:
            assert moved(match, old_web, old_web).record() == moved(match, new_web, new_web).record()
        assert '"level": "error"' not in old_web.output + old_worker.output

        # Step 2: the old processes go. Step 3: the setting goes.
        assert (old_web.stop(), old_worker.stop()) == (0, 0)
        newest = service.add_web()
        booklet = played(Match.started(at(newest), deal="booklet"))
        assert booklet.players[0].get(f"{booklet.path}/verdict")["sound"]
        assert '"level": "error"' not in service.logs()

        (tmp_path / "keys.json").write_text(json.dumps(at(newest)[0].get("/v1/signing-keys")))
        (tmp_path / "games.json").write_text(json.dumps([match.record() for match in matches]))
    for program in (released, Path(sys.executable).with_name("ninelives")):
        command = [program, "verify", "games.json", "--signing-keys", "keys.json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, f"{len(matches)} sound" in done.stdout) == (0, True), done.stdout


def test_the_openapi_document_only_gains():
    old, new = (
        yaml.safe_load(from_git("show", f"{RELEASE}:openapi.yaml")),
        (ROOT / "openapi.yaml").read_text(),
    )
    new = yaml.safe_load(new)
    # Null only in a referee's own dispute, which is listed to those who ask `with_staff`.
    for name in ("seat", "player_id"):
        new["components"]["schemas"]["Dispute"]["properties"][name]["type"].remove("null")
        old_field = old["components"]["schemas"]["Dispute"]["properties"][name]
        old_field["type"] = [old_field["type"]]
    assert list(losses(old["paths"], new["paths"], old, new, "paths", set())) == []
    assert list(losses(old["webhooks"], new["webhooks"], old, new, "webhooks", set())) == []
    assert old["components"]["schemas"].keys() <= new["components"]["schemas"].keys()


def losses(was, now, old, new, where, seen):
    """Where `now` lacks something of `was`, or asks more of a request. Words and examples may change."""
    if isinstance(was, dict) and isinstance(now, dict):
        if "$ref" in was and "$ref" in now:
            if (pair := (was["$ref"], now["$ref"])) in seen:
                return
            seen.add(pair)
            was, now = (
                whole["components"][ref.split("/")[2]][ref.split("/")[3]]
                for whole, ref in zip((old, new), pair, strict=True)
            )
        for name, value in was.items():
            is_field = where.endswith("properties")
            # The release gave the stream the type of its frames, and not that of what it yields.
            if name in ("description", "summary", "examples", "text/event-stream") and not is_field:
                continue
            if name == "required" and "requestBody" in where and isinstance(value, list):
                yield from (f"{where} now needs {each}" for each in now.get(name, []) if each not in value)
            elif name == "maxItems" and now.get(name, 0) > value:
                continue
            elif name not in now:
                yield f"{where}/{name}"
            else:
                yield from losses(value, now[name], old, new, f"{where}/{name}", seen)
    elif isinstance(was, list) and isinstance(now, list):
        for each in was:
            if all(any(losses(each, other, old, new, where, set(seen))) for other in now):
                yield f"{where}: {each}"
    elif was != now and not (isinstance(now, list) and was in now and "requestBody" in where):
        yield f"{where}: {was} is now {now}"
