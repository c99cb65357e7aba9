"""What only the Python library does, and its guards. test_scenarios.py has what both libraries do."""

import copy
import runpy
import stat
import threading
from typing import is_typeddict

import httpx
import pytest
import yaml

from ninelives_client import Client, Problem, play, random_action, shapes
from tests.libraries.programs import ROOT
from tests.support.http_games import UNHURRIED, Match


@pytest.fixture
def client(service):
    with Client(service.url) as client:
        client.sign_up("Player")
        yield client


def with_a_bot(client, **options):
    game = client.create_game(options=UNHURRIED | options)
    game.post("bots")
    return game


def test_a_bot_plays_several_games_at_once(client):
    games, met, waited = [with_a_bot(client) for _ in range(2)], threading.Barrier(2), set()
    for game in games:
        game.post("start", first_seat=0)

    def bot(view):
        if view["id"] not in waited:
            waited.add(view["id"])
            met.wait(30)
        return random_action(view)

    assert set(play(bot, *games)) <= {"won", "lost"}
    assert [(game.sealed_deal, game.foreign_moves) for game in games] == [(True, [])] * 2


def test_a_fault_in_the_bot_ends_the_play(client):
    game = with_a_bot(client)
    game.post("start", first_seat=0)
    with pytest.raises(ZeroDivisionError):
        play(lambda _: 1 / 0, game)
    with pytest.raises(Problem) as refused:
        game.play(lambda view: {"type": "nope", "prompt": view["prompt"]["id"]})
    assert refused.value.code == "illegal_action"


def test_a_concession_is_signed(client):
    game = with_a_bot(client, ready_check=False)
    game.post("start", first_seat=0)
    game.post("concede")
    assert (game.outcome, game.foreign_moves) == ("lost", [])
    assert "move_signed" in [event["type"] for event in game.events]


def test_only_a_request_whose_outcome_is_unknown_is_sent_again(service):
    faults = [httpx.Response(502), httpx.Response(200, text="<html>")]
    made, real = [], httpx.HTTPTransport()

    def faulty(request):
        made.append(response := real.handle_request(request))
        response.read()
        return faults.pop(0) if faults else response

    http = httpx.Client(transport=httpx.MockTransport(faulty))
    with real, Client(service.url, service.player().token, http=http) as client:
        view = client.post("/v1/games")["view"]
        assert [each.json()["view"]["id"] for each in made] == [view["id"]] * 3
        with pytest.raises(Problem, match="max_players"):
            client.create_game(max_players=9)
        faults.append(httpx.Response(429, headers={"Retry-After": "60"}))
        with pytest.raises(Problem) as refused:
            client.get("/v1/me")
    assert (refused.value.retry_after_s, len(made)) == (60, 5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["localhost:8000"], "must begin with http"), (["http://localhost", "a tökén"], "A token has no")],
)
def test_a_slip_is_named_at_once(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Client(*arguments)


def test_any_change_to_an_update_is_found_and_none_of_it_is_taken(service, client):
    game = with_a_bot(client, ready_check=False)
    client.post(f"{game.path}/start", first_seat=0)
    held, update = game.events, client.get(f"{game.path}/events", after=len(game.events))
    other = client.post("/v1/games")["receipt"]
    forgeries = [
        lambda events, _: events[0]["data"].update(first_seat=1),
        lambda events, _: events[1]["secret"]["data"]["cards"].append("nope"),
        lambda events, _: events.pop(2),
        lambda events, _: events.pop(),
        lambda _, receipt: receipt.update(signature=other["signature"]),
        lambda _, receipt: receipt.update(key_id="0" * 16),
        lambda _, receipt: receipt.update(other, seq=receipt["seq"]),
    ]
    for forge in forgeries:
        forged = copy.deepcopy(update)
        forge(forged["events"], forged["receipt"])
        with pytest.raises(Problem) as refused:
            game.take(forged)
        assert (refused.value.code, game.events) == ("bad_chain", held)
    game.take(update)
    assert game.receipts == [update["receipt"]]
    with Client(service.url, client.token, signing_keys=[]) as wary, pytest.raises(Problem, match="unknown"):
        wary.game(game.id)


def test_a_seed_is_shown_to_one_check_only_and_kept_from_other_users(tmp_path):
    seeds = Client("http://localhost", storage=tmp_path).seeds
    body = seeds.reveal(sealed := seeds.seal(), "a check")
    seeds = Client("http://localhost", storage=tmp_path).seeds
    assert body["seed"] and seeds.reveal(sealed, "a check") == body
    assert seeds.reveal(sealed, "a rewritten check") is None
    assert {stat.S_IMODE(each.stat().st_mode) for each in tmp_path.rglob("*.json")} == {0o600}


def test_the_types_have_the_fields_of_the_spec():
    schemas = yaml.load((ROOT / "openapi.yaml").read_text(), yaml.CSafeLoader)["components"]["schemas"]
    # The library adds the one, and the other is for staff.
    left_out = {"Action": {"signed"}, "View": {"revealed"}}
    typed = {name: kind for name, kind in vars(shapes).items() if is_typeddict(kind)}
    assert len(typed) > 10
    for name, kind in typed.items():
        assert set(kind.__annotations__) == set(schemas[name]["properties"]) - left_out.get(name, set()), name


def test_an_invite_code_opens_a_private_table_that_is_also_named_by_its_id(service, client):
    match = Match.lobby([service.player()])
    assert client.join(match.invite["invite_code"], game_id=match.id).view["you"]["seat"] == 1


@pytest.mark.parametrize("name", ["bot.py", "night.py"])
def test_an_example_with_no_url_says_how_to_run_it(name, monkeypatch):
    monkeypatch.setattr("sys.argv", [name])
    with pytest.raises(SystemExit, match=f"python {name} SERVER_URL"):
        runpy.run_path(str(ROOT / "examples" / name))
