"""Each library as its users get it: installed outside the checkout, and running its first sample."""

import re
import shutil
import sys
from contextlib import ExitStack

import pytest

from tests.libraries.programs import ROOT, library_environ, output_of
from tests.support.http_games import Match
from tests.support.processes import Process, ninelives
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
SOURCES = [pytest.param("file", marks=pytest.mark.ci), "git"]
TYPED = """
import { Client, type GameEvent } from "ninelives-client";

const client = new Client("");
const game = await client.createGame({ options: { nope_ms: 2000 } });
const event: GameEvent = game.events[0];
if (event.type === "card_drawn") {
  const drawn: [number, string | undefined] = [event.data.seat, event.secret?.data.card];
  // @ts-expect-error
  event.data.winner;
}
// @ts-expect-error
event.type === "card_drwan";
// @ts-expect-error
game.act({ type: "draw" });

const pile: number = (await client.get(`/v1/games/${game.id}`)).draw_pile;
const first: GameEvent = (await client.get(`${game.path}/events`, { after: 3 })).events[0];
// @ts-expect-error
(await client.get("/v1/me")).draw_pile;
// @ts-expect-error
(await client.get("/v1/no-such-route")).items;
// @ts-expect-error
client.get("/v1/lobbies", { limit: "ten" });
// @ts-expect-error
client.post("/v1/players", { nmae: "Mina" });
"""


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository with what a fresh clone has of the libraries, and none of what was built here."""
    folder = tmp_path_factory.mktemp("clone")
    listed = output_of("git", "ls-files", "-co", "--exclude-standard", "clients", "openapi.yaml", cwd=ROOT)
    for name in listed.splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Add the libraries"]):
        output_of(*git, *step, cwd=folder)
    return folder


def first_sample(page, language, url):
    sample = re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]
    assert len(sample.splitlines()) <= 10
    return sample.replace("http://127.0.0.1:8000", url)


@pytest.mark.parametrize("source", SOURCES)
def test_the_javascript_package_plays_a_game_and_has_types(service, node, clone, tmp_path, source):
    (tmp_path / "package.json").write_text("{}")
    if source == "file":
        output_of("npm", "pack", "--pack-destination", tmp_path, cwd=clone / "clients" / "javascript")
        output_of("npm", "install", "--offline", *tmp_path.glob("*.tgz"), cwd=tmp_path)
    else:
        # npm installs only from a repository's root.
        url = f"git+{clone.as_uri()}#path:clients/javascript"
        pinned = url.replace("#", f"#{output_of('git', 'rev-parse', 'HEAD', cwd=clone).strip()}&")
        (tmp_path / "pnpm-workspace.yaml").write_text(f'onlyBuiltDependencies: ["ninelives-client@{pinned}"]')
        output_of("npx", "--yes", "pnpm@10", "add", url, cwd=tmp_path)
    (tmp_path / "play.mjs").write_text(first_sample("javascript.md", "js", service.url))
    assert output_of("node", "play.mjs", cwd=tmp_path) in ("won\n", "lost\n")
    (tmp_path / "typed.mts").write_text(TYPED)
    tsc = ROOT / "clients" / "javascript" / "node_modules" / ".bin" / "tsc"
    output_of(
        tsc, "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.mts", cwd=tmp_path
    )


@pytest.mark.parametrize("source", SOURCES)
def test_the_python_package_plays_a_game_with_nothing_of_the_servers(service, clone, tmp_path, source):
    python, wanted = tmp_path / "venv" / "bin" / "python", f"git+{clone.as_uri()}#subdirectory=clients/python"
    if source == "file":
        output_of(
            sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, clone / "clients" / "python"
        )
        [wanted] = tmp_path.glob("*.whl")
    output_of(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    output_of(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wanted)
    (tmp_path / "play.py").write_text(first_sample("python.md", "python", service.url))
    assert output_of(python, "-I", "play.py", cwd=tmp_path) in ("won\n", "lost\n")
    assert list(tmp_path.glob("venv/lib/*/site-packages/ninelives_client/py.typed"))
    assert not list(tmp_path.glob("venv/lib/*/site-packages/flask"))


@pytest.mark.ci
def test_the_two_examples_play_each_other(service, node, tmp_path):
    match, bots = Match.lobby([host := service.player()]), []
    with ExitStack() as stack:
        for program, name in (("node", "bot.mjs"), (sys.executable, "bot.py")):
            command = [program, ROOT / "examples" / name, service.url, match.invite["invite_code"]]
            bots.append(Process(command, tmp_path / f"{name}.log", library_environ()))
            stack.callback(bots[-1].kill)
        wait_until(lambda: len(match.view()["players"]) == 3, "both examples")
        host.post(f"{match.path}/start")
        wait_until(lambda: match.view()["status"] == "playing", "the ready check")
        host.post(f"{match.path}/concede")
        assert [bot.popen.wait(200) for bot in bots] == [0, 0], [bot.output for bot in bots]
    assert sorted("I won." in bot.output for bot in bots) == [False, True]
    (tmp_path / "record.json").write_text(host.send("GET", f"{match.path}/record").text)
    for bot in bots:
        (tmp_path / "kept.json").write_text(bot.output.splitlines()[-1])
        verdict = ninelives("verify", "record.json", "--receipt", "kept.json", cwd=tmp_path)
        assert (verdict.returncode, "1 kept receipt" in verdict.stdout) == (0, True), verdict.stdout
