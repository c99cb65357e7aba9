"""Seeds that come with a seat, tables that an app hosts, and who is shown a rematch."""

import pytest

from tests.clients.steps import app_players, wait_for_list
from tests.support.http_games import UNHURRIED, Match

SEED, OTHER = "ab" * 16, "cd" * 32


@pytest.fixture
def app(service):
    return service.key("app")


def path_of(update):
    return f"/v1/games/{update['view']['id']}"


@pytest.mark.parametrize("way", ["join", "quick match", "rematch"])
def test_a_seed_comes_with_a_seat_at_an_open_table_and_a_repeat_adds_nothing(app, way):
    first, second = players = app_players(app, 2)
    body = {"max_players": 2, "options": UNHURRIED}
    if way == "rematch":
        route, body = f"{Match.started(players).concede_to(0).path}/rematch", {}
    else:
        route = "/v1/games" if way == "join" else "/v1/quick-match"
    opened = first.post(route, body if way == "join" else body | {"seed": OTHER})
    path = path_of(opened)
    opened = first.post(f"{path}/seed", {"seed": SEED.upper()})
    if way == "join":
        route, body = f"{path}/join", {"invite_code": opened["view"]["invite_code"]}
    assert first.post(route, body | {"seed": OTHER})["receipt"] == opened["receipt"]
    joined = second.post(route, body | {"seed": OTHER.upper()})
    assert joined["view"]["status"] == ("lobby" if way == "join" else "playing")
    if way == "join":
        first.post(f"{path}/start")
    first.post(f"{path}/concede")
    _, seeded, seated, *_ = first.get(f"{path}/record")["events"]
    assert (seeded["data"]["seed"], seated["data"]["seed"]) == (SEED, OTHER)
    verdict = first.get(f"{path}/verdict")
    assert (verdict["sound"], verdict["seeded_by"]) == (True, [first.id, second.id])


@pytest.mark.parametrize("seed", ["", "a" * 31, "a" * 65, "g" * 32, SEED + "\n", 5])
def test_a_bad_seed_is_refused_on_every_route(service, seed):
    match = Match.lobby(service.players(1))
    for route in (
        "/v1/quick-match",
        *(f"{match.path}/{to}" for to in ("join", "rematch", "seed")),
    ):
        problem = match.players[0].refused("POST", route, {"seed": seed})
        assert [each["pointer"] for each in problem["errors"]] == ["/seed"]


def test_an_app_gives_no_seed_for_its_players(app):
    body = {"player_ids": [app_players(app, 1)[0].id], "seed": SEED}
    assert app.refused("POST", "/v1/app/games", body)["errors"][0]["pointer"] == "/seed"


def test_a_second_seed_is_refused_by_a_join_and_left_out_by_quick_match(app):
    host, guest = app_players(app, 2)
    body = {"max_players": 3, "options": UNHURRIED}
    path = path_of(host.post("/v1/quick-match", body))
    guest.post(f"{path}/join", {"seed": SEED})
    guest.post(f"{path}/leave")
    assert guest.refused("POST", f"{path}/join", {"seed": OTHER})["code"] == "already_seeded"
    update = guest.post("/v1/quick-match", body | {"seed": OTHER})
    assert (path_of(update), update["events"][-1]["data"]["seed"]) == (path, None)


@pytest.mark.parametrize("visibility", ["private", "public"])
@pytest.mark.parametrize("seated", [1, 2])
def test_an_apps_table_is_run_by_the_app_and_is_only_for_those_it_seated(app, visibility, seated):
    stranger, other, *players = app_players(app, 2 + seated)
    terms = {"max_players": 4, "options": UNHURRIED}
    ids = [each.id for each in players]
    update = app.post("/v1/app/games", terms | {"player_ids": ids, "visibility": visibility})
    path, first = path_of(update), players[0]
    assert (update["view"]["host"], update["events"][0]["data"]["hosted_by_app"]) == (None, True)
    bot = app.post(f"{path}/bots")["view"]["players"][-1]["player_id"]
    assert first.refused("POST", f"{path}/start")["code"] == "forbidden"
    assert first.refused("POST", f"{path}/bots")["code"] == "forbidden"
    for each in (*ids[1:], bot):
        assert first.refused("DELETE", f"{path}/players/{each}")["code"] == "forbidden"

    invite = {"invite_code": first.get(path)["invite_code"]}
    assert stranger.refused("POST", f"{path}/join", invite)["code"] == "forbidden"
    wait_for_list(first, "/v1/me/games", [Match(players, update["view"])])
    wait_for_list(stranger, "/v1/lobbies", [Match.lobby([other], "public", max_players=2)])
    assert path_of(stranger.post("/v1/quick-match", terms)) != path

    if seated > 1:
        first.post(f"{path}/leave")
        assert first.post(f"{path}/join")["view"]["you"]["seat"] == 2
    assert app.post(f"{path}/start")["view"]["status"] == "playing"


def test_a_rematch_shows_only_to_those_who_sit_in_it_or_still_may(service):
    match = Match.started(service.players(4)).concede_to(0)
    route, (host, guest, removed, absent) = f"{match.path}/rematch", match.players
    path = path_of(host.post(route))
    guest.post(route)
    removed.post(route)
    host.delete(f"{path}/players/{removed.id}")
    assert removed.refused("GET", route)["code"] == "not_found"
    assert absent.get(route)["status"] == "lobby"
    host.post(f"{path}/start")
    assert {each.refused("GET", route)["code"] for each in (removed, absent)} == {"not_found"}
    assert guest.get(route)["status"] == "playing"
