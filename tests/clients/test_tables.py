"""Getting to a table."""

from collections import Counter

import pytest

from tests.clients.steps import app_game, app_players
from tests.support.http_games import UNHURRIED, Match, at_once
from tests.support.waiting import wait_until


@pytest.fixture
def app(service):
    return service.key("app")


def quick_match(player, seats=2, headers=None, **options):
    body = {"max_players": seats, "options": UNHURRIED | options}
    return player.post("/v1/quick-match", body, headers=headers)["view"]


def test_an_invite_code_finds_its_game_however_it_is_typed_until_the_game_is_over(service):
    host, guest = service.players(2)
    match = Match.lobby([host])
    code = match.invite["invite_code"]
    for typed in (code, f" {code[:4].lower()}-{code[4:]} "):
        found = guest.post("/v1/invites/lookup", {"invite_code": typed})
        assert (found["id"], found["players"][0]["name"]) == (match.id, "Player 0")
    assert guest.refused("GET", match.path)["code"] == "not_found"
    assert guest.refused("POST", "/v1/invites/lookup", {"invite_code": "é" + code})["code"] == "not_found"
    host.post(f"{match.path}/leave")
    assert guest.refused("POST", "/v1/invites/lookup", match.invite)["code"] == "not_found"


def test_a_quick_match_has_no_host_and_starts_when_full(app):
    first, second, third = app_players(app, 3)
    quick_match(first, 3)
    view = quick_match(second, 3)
    assert (view["visibility"], view["quick_match"], view["host"]) == ("public", True, None)
    path = f"/v1/games/{view['id']}"
    for caller in (first, app):
        for method, route in (("POST", "start"), ("POST", "bots"), ("DELETE", f"players/{second.id}")):
            assert caller.refused(method, f"{path}/{route}")["code"] == "forbidden"
    third.post(f"{path}/join")
    wait_until(lambda: [each.get(path)["status"] for each in (first, second)] == ["playing"] * 2, "the deal")


@pytest.mark.parametrize("key", [None, {"Idempotency-Key": "tonight"}])
def test_copies_of_a_quick_match_that_arrive_at_once_take_one_seat(service, app, key):
    first, second = app_players(app, 2)
    for player in (first, second):
        copies = [
            lambda web=web, who=player: quick_match(who.on(web), headers=key) for web in service.webs * 2
        ]
        (game_id,) = {each["id"] for each in at_once(*copies)}
    assert [each["player_id"] for each in app.get(f"/v1/games/{game_id}")["players"]] == [first.id, second.id]


def test_a_worker_seats_the_bots_that_were_asked_for(app):
    (player,) = app_players(app, 1)
    path = "/v1/games/" + player.post("/v1/quick-match", {"bots_after_ms": 300})["view"]["id"]
    wait_until(lambda: player.get(path)["status"] == "playing", "the deal")


@pytest.mark.parametrize(("seats", "crowd"), [(2, 20), (5, 30), pytest.param(2, 240, marks=pytest.mark.slow)])
def test_a_crowd_that_asks_at_once_fills_every_table(service, app, seats, crowd):
    players = [each.on(service.webs[place % 2]) for place, each in enumerate(app_players(app, crowd))]

    def sit(player):
        # On a very slow machine the end of the queue is told to ask again.
        response = player.send("POST", "/v1/quick-match", {"max_players": seats, "options": UNHURRIED})
        return response.status_code != 503 and response.json()["view"]

    views = at_once(*(lambda each=each: wait_until(lambda: sit(each), "a seat", 120) for each in players))
    assert "every table filled" not in service.logs()
    tables = Counter(each["id"] for each in views)
    assert list(tables.values()) == [seats] * (crowd // seats)
    paths = [(player, f"/v1/games/{view['id']}") for player, view in zip(players, views, strict=True)]
    wait_until(lambda: {player.get(path)["status"] for player, path in paths} == {"playing"}, "every deal")


def test_everyone_who_asks_for_a_rematch_meets_at_one_table_on_the_same_terms(service):
    match = Match.started(service.players(3), special_combos=False)
    path, (first, *others) = f"{match.path}/rematch", match.players
    assert first.refused("POST", path)["code"] == "not_over"
    match.concede_to(0)
    assert first.refused("GET", path)["code"] == "not_found"
    assert service.player().refused("POST", path)["code"] == "not_found"
    asked = at_once(*(lambda each=each: each.post(path) for each in others))
    offered = first.get(path)
    assert (offered["status"], len(offered["players"])) == ("lobby", 2)
    update = first.post(path)
    assert {each["view"]["id"] for each in [*asked, first.post(path)]} == {update["view"]["id"]}
    assert (update["view"]["status"], update["view"]["options"]) == ("playing", match.view()["options"])
    assert update["events"][0]["data"]["rematch_of"] == match.id


def test_a_rematch_keeps_its_bots_and_is_not_for_spectators(service):
    match = Match.lobby(service.players(1), "public")
    (host,) = match.players
    host.post(f"{match.path}/bots")
    host.post(f"{match.path}/start")
    match.concede_to(1)
    assert service.player().refused("POST", f"{match.path}/rematch")["code"] == "forbidden"
    view = host.post(f"{match.path}/rematch")["view"]
    assert (view["status"], [each["bot"] for each in view["players"]]) == ("playing", [False, True])


def test_an_abandoned_rematch_can_be_asked_for_again_ten_times(service):
    match = Match.started(service.players(2)).concede_to(0)
    for _ in range(10):
        view = match.players[0].post(f"{match.path}/rematch")["view"]
        assert view["status"] == "lobby"
        match.players[0].post(f"/v1/games/{view['id']}/leave")
    assert match.players[0].refused("POST", f"{match.path}/rematch")["code"] == "limit_reached"


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_only_the_host_removes_a_player_and_it_is_for_good(service, visibility):
    match = Match.lobby(service.players(3), visibility)
    host, pest, guest = match.players
    path = f"{match.path}/players/{pest.id}"
    assert guest.refused("DELETE", path)["code"] == "forbidden"
    assert host.refused("DELETE", f"{match.path}/players/{host.id}")["code"] == "invalid_request"
    view = host.delete(path)["view"]
    assert [each["player_id"] for each in view["players"]] == [host.id, guest.id]
    assert host.delete(path)["view"]["version"] == view["version"]
    assert pest.refused("POST", f"{match.path}/join", match.invite)["code"] == "forbidden"
    host.post(f"{match.path}/start")
    assert host.refused("DELETE", f"{match.path}/players/{guest.id}")["code"] == "not_in_lobby"


def test_every_way_to_a_table_keeps_to_the_bound_on_open_games(tight):
    player, other = tight.players(2)
    ended = Match.started([player, other]).concede_to(0)
    theirs, running = Match.lobby([other]), Match.started([player, other])
    responses = at_once(*[lambda: player.send("POST", "/v1/games")] * 6)
    assert sorted(each.status_code for each in responses) == [201] * 2 + [409] * 4
    for path, body in [
        (f"{theirs.path}/join", theirs.invite),
        ("/v1/quick-match", None),
        (f"{ended.path}/rematch", None),
    ]:
        assert player.refused("POST", path, body)["code"] == "limit_reached"
    running.concede_to(1)
    player.post(f"{theirs.path}/join", theirs.invite)
    player.post(f"{theirs.path}/leave")
    player.post("/v1/games")


def test_a_table_refused_for_one_busy_player_names_them_and_costs_the_others_nothing(tight):
    app = tight.key("app")
    free, busy = app_players(app, 2)
    for _ in range(3):
        app_game(app, [busy], start=False)
    problems = [app.refused("POST", "/v1/app/games", {"player_ids": [free.id, busy.id]}) for _ in range(3)]
    free.post("/v1/games")
    assert all(each["code"] == "limit_reached" and busy.id in each["detail"] for each in problems)
