from contextlib import closing

import pytest

from ninelives.service.api.app import create_app
from ninelives.service.settings import read_settings
from ninelives.service.wiring import Services
from tests.clients.steps import app_game, app_players, every_item, wait_for_list
from tests.support.http_games import UNHURRIED, Match, at_once
from tests.support.processes import variables
from tests.support.waiting import wait_until


@pytest.fixture
def app(service):
    return service.key("app")


def test_a_user_of_an_app_has_one_player_until_it_is_erased(service, app):
    user = {"external_id": "ユーザー 7", "name": "Seven"}
    responses = at_once(*[lambda: app.send("POST", "/v1/app/players", user)] * 5)
    assert sorted(each.status_code for each in responses) == [200] * 4 + [201]
    (player_id,) = {each.json()["id"] for each in responses}
    assert service.key("app").post("/v1/app/players", user)["id"] != player_id
    path = f"/v1/app/players/{player_id}"
    device = service.client(app.post(f"{path}/tokens")["token"])
    app.patch(path, {"name": "Eight"})
    assert device.get("/v1/me") == app.get(path) == responses[0].json() | {"name": "Eight"}
    app.delete(path)
    assert device.refused("GET", "/v1/me")["code"] == "unauthenticated"
    assert app.post("/v1/app/players", user)["id"] != player_id


def test_an_app_lists_and_revokes_its_players_tokens(app):
    (player,) = app_players(app, 1)
    path = f"/v1/app/players/{player.id}/tokens"
    (token,) = app.get(path)["items"]
    app.delete(f"{path}/{token['id']}")
    assert app.get(path)["items"] == []
    assert player.refused("GET", "/v1/me")["code"] == "unauthenticated"


def test_a_second_key_of_the_app_reaches_the_same_players(service, app):
    (player,) = app_players(app, 1)
    second = service.key("app", app_id=app.get("/v1/me")["app_id"])
    assert second.get(f"/v1/app/players/{player.id}")["id"] == player.id


@pytest.mark.parametrize("whose", ["another app's", "open"])
def test_an_app_reaches_no_player_or_game_but_its_own(service, app, whose):
    players = service.players(2) if whose == "open" else app_players(service.key("app"), 2)
    ended, lobby = Match.started(players).concede_to(0), Match.lobby(players, "public")
    other = players[0].id
    wait_for_list(players[0], f"/v1/players/{other}/history", [ended])
    attempts = [
        *((method, f"/v1/app/players/{other}", None) for method in ("GET", "DELETE")),
        ("PATCH", f"/v1/app/players/{other}", {"name": "Mine"}),
        *((method, f"/v1/app/players/{other}/tokens", None) for method in ("GET", "POST")),
        (
            "DELETE",
            f"/v1/app/players/{other}/tokens/{players[0].get('/v1/me/tokens')['items'][0]['id']}",
            None,
        ),
        ("POST", f"/v1/app/players/{app.id}/tokens", None),
        *(("GET", f"/v1/players/{other}/{what}", None) for what in ("history", "statistics")),
        *(
            ("GET", f"{ended.path}/{what}", None)
            for what in ("events", "stream", "record", "annex", "verdict")
        ),
        *(("POST", f"{lobby.path}/{what}", None) for what in ("start", "cancel", "bots", "tickets", "join")),
        ("DELETE", f"{lobby.path}/players/{other}", None),
        ("GET", lobby.path, None),
    ]
    assert {app.refused(*each)["code"] for each in attempts} == {"not_found"}
    assert (
        app.refused("POST", "/v1/app/games", {"player_ids": [other]})["errors"][0]["pointer"]
        == "/player_ids/0"
    )
    for path in ("/v1/games", "/v1/lobbies", "/v1/standings"):
        assert every_item(app, path) == []
    assert every_item(app, "/v1/games", player_id=other) == []


def test_an_apps_players_sit_only_with_each_other(service, app):
    (ours,), (theirs,), anyone = app_players(app, 1), app_players(service.key("app"), 1), service.player()
    for host, guest in [(ours, theirs), (ours, anyone), (anyone, ours)]:
        match = Match.lobby([host], "public")
        assert guest.refused("POST", f"{match.path}/join", match.invite)["code"] == "forbidden"
        assert guest.refused("POST", "/v1/invites/lookup", match.invite)["code"] == "not_found"
        assert guest.refused("GET", f"/v1/players/{host.id}/statistics")["code"] == "not_found"
    assert ours.refused("POST", "/v1/app/games", {"player_ids": [ours.id]})["code"] == "forbidden"


def test_an_app_sees_no_card_until_its_game_is_over(app):
    match = app_game(app, app_players(app, 2))
    update = app.get(f"{match.path}/events")
    assert update["view"]["you"] is None
    assert not any(each["secret"] for each in update["events"])
    for path, query in [("", {"seat": 0}), ("", {"reveal": "all"}), ("/record", {}), ("/annex", {})]:
        assert app.refused("GET", match.path + path, **query)["code"] == "forbidden"
    assert app.get(f"{match.concede_to(0).path}/record") == match.record()


def test_an_app_runs_a_tournament(app):
    players = app_players(app, 4)

    def winner_of(pair, name):
        body = {"player_ids": [each.id for each in pair], "options": UNHURRIED, "start": True}
        views = at_once(
            *[lambda: app.post("/v1/app/games", body, headers={"Idempotency-Key": name})["view"]] * 2
        )
        assert views[0]["id"] == views[1]["id"]
        return pair[Match(pair, views[0]).concede_to(1).view()["winner"]]

    champion = winner_of([winner_of(players[:2], "semi 1"), winner_of(players[2:], "semi 2")], "final")
    wait_until(lambda: [each["won"] for each in every_item(app, "/v1/standings")] == [2, 1, 0, 0])
    assert app.get("/v1/standings")["items"][0]["player_id"] == champion.id


def test_an_app_lets_its_players_seed_then_starts_the_game_and_cancels_it(app):
    match = app_game(app, app_players(app, 2), start=False)
    match.players[1].post(f"{match.path}/seed", {"seed": "c4" * 16})
    assert app.post(f"{match.path}/start", {"first_seat": 1})["view"]["turn"]["seat"] == 1
    assert match.players[0].refused("POST", f"{match.path}/cancel")["code"] == "forbidden"
    update = app.post(f"{match.path}/cancel")
    assert update["events"][-1]["data"] == {"reason": "app", "staff_id": app.id}
    assert app.post(f"{match.path}/cancel")["receipt"] == update["receipt"]
    verdict = app.get(f"{match.path}/verdict")
    assert (verdict["sound"], verdict["seeded_by"]) == (True, [match.players[1].id])


def test_a_table_that_cannot_be_laid_is_refused_by_name(app):
    one, two, three = (each.id for each in app_players(app, 3))
    for pointer, body in [
        ("/player_ids", {"player_ids": [one, one]}),
        ("/player_ids", {"player_ids": [one, two, three], "max_players": 2}),
        ("/start", {"player_ids": [one], "start": True}),
        ("/first_seat", {"player_ids": [one, two], "start": True, "first_seat": 2}),
    ]:
        assert app.refused("POST", "/v1/app/games", body)["errors"][0]["pointer"] == pointer


def test_with_sign_up_closed_players_come_through_an_app(service):
    closed = Services(read_settings(service.environ | variables(open_signup="off")))
    with closing(closed.store):
        closed.check_in()
        post, key = create_app(closed).test_client().post, service.key("app").token
        assert post("/v1/players", json={"name": "Anyone"}).json["code"] == "forbidden"
        user = {"name": "Anyone", "external_id": "1"}
        assert (
            post("/v1/app/players", json=user, headers={"Authorization": f"Bearer {key}"}).status_code == 201
        )
