"""The library as its users get it, from `npm pack`."""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.bad_link import bad_link
from tests.support.processes import Process, clean_environ, ninelives
from tests.support.serving import Serve
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
TYPED = """
import { Client, type GameEvent } from "ninelives-client";

const game = await new Client("").createGame({ options: { grace_ms: 2000 } });
const event: GameEvent = game.events[0];
if (event.type === "card_drawn") {
  const drawn: [number, string | undefined] = [event.data.seat, event.secret?.data.card];
  // @ts-expect-error
  event.data.winner;
}
if (event.type === "game_finished") event.data.winner.toFixed();
// @ts-expect-error
event.type === "card_drwan";
// @ts-expect-error
game.act({ type: "draw" });
"""


def npm(*arguments, cwd):
    done = subprocess.run(["npm", *map(str, arguments)], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    npm("pack", "--pack-destination", folder, cwd=ROOT / "clients" / "javascript")
    (folder / "package.json").write_text("{}")
    npm("install", "--offline", *folder.glob("*.tgz"), cwd=folder)
    shutil.copy(ROOT / "examples" / "bot.mjs", folder)
    return folder


def test_an_events_data_narrows_by_its_type(project):
    (project / "typed.mts").write_text(TYPED)
    options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    command = [ROOT / "clients" / "javascript" / "node_modules" / ".bin" / "tsc", *options, "typed.mts"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_example_plays_the_python_bot_through_a_bad_link_and_a_restart(project, tmp_path):
    assert len((project / "bot.mjs").read_text().splitlines()) < 40
    with ExitStack() as stack:
        server = Serve(tmp_path / "data", tmp_path / "serve.log")
        stack.callback(server.stop)
        link = stack.enter_context(bad_link(server.url))
        [host] = server.players(1)
        options = {"grace_ms": 2_000, "ready_check": True}
        view = host.post("/v1/games", {"max_players": 3, "options": options})["view"]
        path = f"/v1/games/{view['id']}"
        commands = {
            "node": ["node", project / "bot.mjs", link.url],
            "python": [sys.executable, ROOT / "examples" / "bot.py", server.url],
        }
        bots = []
        for name, command in commands.items():
            bots.append(Process([*command, view["invite_code"]], tmp_path / name, clean_environ()))
            stack.callback(bots[-1].kill)
            wait_until(lambda: len(host.get(path)["players"]) > len(bots), f"the {name} bot")
        host.post(f"{path}/start")
        wait_until(lambda: host.get(path)["status"] == "playing", "the ready check")
        conceded = host.post(f"{path}/concede")["view"]["version"]
        wait_until(lambda: host.get(path)["version"] > conceded + 4, "the first moves")
        server.kill()
        server.start()
        assert host.get(path)["status"] == "playing"
        assert [bot.popen.wait(200) for bot in bots] == [0, 0], [bot.output for bot in bots]
        record, keys = host.get(f"{path}/record"), host.get("/v1/signing-keys")

    assert sorted("I won." in bot.output for bot in bots) == [False, True]
    assert "Checked signatures." in bots[0].output
    own = [event for event in record["events"] if event["data"].get("seat") == 1]
    assert "seed_revealed" in [event["type"] for event in own]
    answers = [event["data"] for event in own if "by" in event["data"]]
    assert answers and all(each["by"] == "player" and each["think_ms"] is not None for each in answers)
    files = {"record": json.dumps(record), "keys": json.dumps(keys), "kept": bots[0].output.splitlines()[-1]}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    verdict = ninelives("verify", "record", "--keys", "keys", "--receipt", "kept", cwd=tmp_path)
    assert (verdict.returncode, "1 kept receipt" in verdict.stdout) == (0, True), verdict.stdout
