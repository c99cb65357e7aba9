"""What every library must come through against the real server, with no option set but its storage."""

import json
import random
import sys
from itertools import count
from pathlib import Path

import pytest

from ninelives.events.seeds import hash_of_seed
from ninelives.events.store import keys
from tests.libraries.programs import library_environ
from tests.libraries.relay import Relay
from tests.support.client import random_action
from tests.support.http_games import UNHURRIED, Match, types_of
from tests.support.processes import Process, ninelives, running_service
from tests.support.waiting import wait_until

HERE = Path(__file__).parent
COMMANDS = {
    "node": ["node", HERE / "player.mjs"],
    "react_native": ["node", HERE / "player.mjs"],
    "python": [sys.executable, "-P", HERE / "player.py"],
}
pytestmark = [pytest.mark.slow, pytest.mark.ci]


class Program(Process):
    """A library's player, in a process of its own."""

    def said(self, name):
        assert not self.popen.poll(), self.output
        lines = map(json.loads, self.output.split("\n")[:-1])
        return [line[name] for line in lines if name in line]

    def result(self):
        assert self.popen.wait(60) == 0, self.output
        return json.loads(self.output.splitlines()[-1])


@pytest.fixture(params=COMMANDS)
def run(request, tmp_path, node):
    """Starts a program as `who`, and waits for its game. The programs of one test share a storage."""
    programs, numbers = [], count()
    (tmp_path / "storage").mkdir()

    def start(who, way, argument, url=None, skips=0):
        asked = {"url": url or who.url, "token": who.token, "folder": str(tmp_path / "storage")}
        asked |= {"platform": request.param, "way": way, "argument": argument, "skips": skips}
        command = [*COMMANDS[request.param], json.dumps(asked)]
        programs.append(program := Program(command, tmp_path / f"log{next(numbers)}", library_environ()))
        wait_until(lambda: program.said("seated"), "the program's game")
        return program

    yield start
    for each in programs:
        each.kill()


@pytest.fixture(scope="module")
def breakable(tmp_path_factory):
    with running_service(tmp_path_factory.mktemp("breakable"), workers=0) as running:
        yield running


def seated(service, run, options=None, **how):
    """A lobby whose host is the test, with the program at seat 1."""
    host, guest = service.players(2)
    match = Match.lobby([host], **options or {})
    match.players.append(guest)
    return match, run(guest, "join", match.invite["invite_code"], **how)


def deal(match, first_seat=1):
    match.players[0].post(f"{match.path}/start", {"first_seat": first_seat})
    wait_until(lambda: match.view()["status"] == "playing", "the deal")


def play_on(match, moves=4, each_time=lambda: None):
    """Answers for seat 0 until the program has made that many more moves, or the game is over."""
    host, view = match.players[0], match.view()
    enough = len(moves_of(match)) + moves
    while view["status"] == "playing" and len(moves_of(match)) < enough:
        each_time()
        if view["you"]["seat"] in view["prompt"]["waiting_for"]:
            assert host.send("POST", f"{match.path}/actions", random_action(view)).status_code in (200, 409)
        update = host.get(f"{match.path}/events", after=view["version"], wait_ms=20_000)
        assert update["events"], "the program makes no move"
        view = update["view"]


def moves_of(match):
    seat = match.view(1)["you"]["seat"]
    return [e for e in match.events() if e["data"].get("seat") == seat and "by" in e["data"]]


def finish(match, program, unsigned=()):
    """Ends the game, and checks that the program sealed a seed and signed every move with one key."""
    match.players[0].send("POST", f"{match.path}/concede")
    result, verdict = program.result(), match.players[0].get(f"{match.path}/verdict")
    you = match.view(1)["you"]["seat"]
    assert result["outcome"] == ("won" if match.view()["winner"] == you else "lost")
    assert (result["id"], result["sealed_deal"], verdict["sound"]) == (match.id, True, True)
    own, authorship = moves_of(match), verdict["authorship"][you]
    assert [key["moves"] for key in authorship["keys"]] == [len(own) - len(unsigned)]
    assert authorship["unsigned"] == program.said("foreign") == list(unsigned)
    assert all(e["data"]["think_ms"] is not None for e in own if e["seq"] not in unsigned)
    return result


def verify(result, folder):
    (folder / "proof.json").write_text(json.dumps(result["proof"]))
    return ninelives("verify", folder / "proof.json")


def test_a_whole_game_and_its_proof(service, run, tmp_path):
    match, program = seated(service, run)
    deal(match)
    play_on(match, moves=1_000)
    verified = verify(finish(match, program), tmp_path)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    assert "1 kept receipt" in verified.stdout
    assert "has signed this ending, with the words" in verified.stdout


def test_a_lost_reply(service, run):
    with Relay(service.url, loses_replies=True) as relay:
        match, program = seated(service, run, url=relay.url)
        deal(match)
        play_on(match)
        finish(match, program)
    assert len(relay.lost) > len(moves_of(match)) + 2
    assert [types_of(match.events()).count(each) for each in ("player_joined", "seed_sealed")] == [1, 0]


def test_a_cut_stream(service, run):
    with Relay(service.url) as relay:
        match, program = seated(service, run, url=relay.url)
        deal(match)
        play_on(match, moves=2, each_time=relay.cut)
        finish(match, program)
    assert len([each for each in relay.requests if "after_hash=" in each]) > 1


def test_a_restart_of_the_server(breakable, run):
    match, program = seated(breakable, run)
    deal(match)
    play_on(match, moves=1)
    breakable.webs[0].kill()
    breakable.webs[0].start()
    breakable.webs[0].wait()
    play_on(match)
    finish(match, program)


def test_a_restart_of_the_program_before_the_deal_and_after_it(service, run):
    match, program = seated(service, run)
    program.kill()
    program = run(match.players[1], "game", match.id)
    deal(match)
    play_on(match, moves=1)
    program.kill()
    program = run(match.players[1], "game", match.id)
    play_on(match, moves=2)
    finish(match, program)
    assert "seed_withheld" not in types_of(match.events())


def test_a_failed_ready_check(service, run):
    match, program = seated(service, run, {"choice_ms": 3_000})
    service.player().post(f"{match.path}/join", match.invite | {"seed_hash": hash_of_seed("ab" * 16)})
    match.players[0].post(f"{match.path}/start")
    wait_until(lambda: "ready_check_failed" in types_of(match.events()))
    deal(match)
    play_on(match, moves=1)
    finish(match, program)
    first, second = (each["data"] for each in match.events() if each["type"] == "seed_revealed")
    assert hash_of_seed(second["seed"]) == first["next_seed_hash"]


def test_a_seed_that_another_device_sealed(service, run):
    match = Match.lobby(service.players(2))
    match.players[1].post(f"{match.path}/seed", {"seed_hash": hash_of_seed("ab" * 16)})
    program = run(match.players[1], "game", match.id)
    deal(match)
    play_on(match, moves=1)
    finish(match, program)
    assert [types_of(match.events()).count(each) for each in ("seed_sealed", "seed_withheld")] == [1, 1]


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_a_lost_seat(service, run, visibility):
    match, program = seated(service, run, {"visibility": visibility})
    match.players[0].delete(f"{match.path}/players/{match.players[1].id}")
    match.players.pop()
    assert program.result()["outcome"] == "unseated"
    match.players[0].post(f"{match.path}/leave")


def test_a_requeue(service, run):
    """A block keeps two players at two tables, which become one when it is lifted."""
    first, second = service.players(2)
    terms = {"options": UNHURRIED | {"nope_ms": random.SystemRandom().randrange(100_000, 600_000)}}
    first.send("PUT", f"/v1/me/blocks/{second.id}").raise_for_status()
    match = Match([first, second], first.post("/v1/quick-match", terms)["view"])
    program = run(second, "quick_match", terms)
    [left] = program.said("seated")
    first.delete(f"/v1/me/blocks/{second.id}")
    wait_until(lambda: match.view()["status"] == "playing", "the two to meet")
    assert second.get(f"/v1/games/{left}/events")["events"][-1]["data"]["reason"] == "requeue"
    play_on(match, moves=1)
    finish(match, program)


def test_a_rewritten_history(breakable, run, tmp_path):
    """The store goes back to before the program's move, which it then has to make again."""
    match, program = seated(breakable, run)
    deal(match, first_seat=0)
    earlier = breakable.redis.ask("DUMP", keys.game(match.id))
    lost = match.act(0, "draw")["view"]["version"]
    play_on(match, moves=1)
    breakable.redis.ask("RESTORE", keys.game(match.id), 0, earlier, "REPLACE")
    assert match.view()["version"] < lost
    play_on(match, moves=2)
    result = finish(match, program)
    assert len(result["receipts"]) == 2
    verified = verify(result, tmp_path)
    assert (verified.returncode, "UNSOUND" in verified.stdout) == (1, True), verified.stdout


def test_a_move_from_another_device(service, run):
    match, program = seated(service, run, skips=1)
    deal(match)
    token = match.players[1].post("/v1/me/tokens", {})["token"]
    action = {"type": "draw", "prompt": match.view()["prompt"]["id"]}
    wait_until(lambda: program.said("skipped"), "the program to see its prompt")
    drawn = service.client(token).post(f"{match.path}/actions", action)["events"][0]["seq"]
    assert wait_until(lambda: program.said("foreign")) == [drawn]
    play_on(match, moves=1)
    finish(match, program, unsigned=[drawn])
