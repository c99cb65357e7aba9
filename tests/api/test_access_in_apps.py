"""Routes against the callers that an app and a tournament bring: organisers, confined keys, the suspended."""

import re
from types import SimpleNamespace

import pytest

from tests.leagues.nights import App, Night, check_in, finish
from tests.support.client import ROUTES
from tests.support.waiting import wait_until

# All belong to one app, but for the last two: another app's key, and a live operator confined to that app.
# The tournament is private, and its organiser is a player. The suspended player has entered it.
CALLERS = ["none", "player", "organiser", "suspended", "auditor", "operator", "app", "rival", "rival staff"]
G, T, P = "/v1/games/{game_id}", "/v1/tournaments/{tournament_id}", "/v1/players/{player_id}"
DISPUTE = G + "/disputes/{dispute_id}"

# fmt: off
#                                          none plyr org. susp aud. oper app  riv. r.st
INSIDERS =                                 "401 200  200  403  200  200  200  404  404"
NOBODY =                                   "401 403  403  403  403  403  403  404  404"
REFEREES =                                 "401 403  200  403  200  200  403  404  404"
MODERATORS =                               "401 403  403  403  403  200  200  404  404"
ARBITERS =                                 "401 403  200  403  200  200  200  404  404"
REVIEWERS =                                "401 403  403  403  200  200  200  404  404"
READERS =                                  "404 200  200  403  200  200  200  404  404"

# The request, its body, and the statuses during the game and after it.
TABLE = [
    ("GET", G, None, INSIDERS, INSIDERS),
    ("GET", G + "/events", None, INSIDERS, INSIDERS),
    ("GET", G + "?reveal=all", None, NOBODY, INSIDERS),
    ("GET", G + "/events?seat=1", None, NOBODY, INSIDERS),
    ("GET", G + "/record", None, NOBODY, INSIDERS),
    ("GET", G + "/annex", None,            "401 200  403  403  403  403  403  404  404", INSIDERS),
    ("GET", G + "/disputes", None, INSIDERS, INSIDERS),
    ("GET", DISPUTE, None, INSIDERS, INSIDERS),
    ("GET", T + "/rounds", None, READERS, READERS),
    ("GET", T, None, READERS, READERS),
    ("GET", T + "/standings.csv", None, READERS, READERS),
    ("GET", T + "/record", None, READERS, READERS),
    ("GET", T + "/disputes", None, ARBITERS, ARBITERS),
    ("GET", P + "/rating/history", None,   "401 200  403  403  200  200  200  404  404", None),
    ("GET", P + "/moderation", None, REVIEWERS, None),
    ("GET", "/metrics", None,              "401 403  403  403  403  403  403  403  403", None),
    ("POST", G + "/pause", None, REFEREES, None),
    ("POST", G + "/resume", None, REFEREES, None),
    ("POST", G + "/bots", None, NOBODY, None),
    ("POST", G + "/disputes", {"seq": 1, "reason": "r"}, "401 201 201 403 201 201 201 404 404", None),
    ("POST", DISPUTE + "/ruling", {"outcome": "rejected", "note": "n"}, ARBITERS, None),
    ("POST", G + "/forfeit", {"seat": 2}, ARBITERS, None),
    ("PATCH", T, {"name": "Night"},        "401 403  200  403  403  403  403  404  404", None),
    ("PUT", "/v1/me/blocks/{other_id}", None,    "401 204 204 403 403 403 403 403 403", None),
    ("DELETE", "/v1/me/blocks/{other_id}", None, "401 204 204 403 403 403 403 403 403", None),
    ("POST", "/v1/reports", {"player_id": "0", "reason": "r"}, "401 404 404 403 403 403 403 403 403", None),
    ("POST", "/v1/reports/{report_id}/close", None, REVIEWERS, None),
    ("PATCH", P, {"name": "N"}, MODERATORS, None),
    ("POST", "/v1/players/{other_id}/suspend", None, MODERATORS, None),
    ("POST", "/v1/players/{other_id}/reinstate", None, MODERATORS, None),
    ("POST", "/v1/tournaments", {"name": "N", "rounds": 1, "table_size": 2},
                                           "401 201  201  403  403  403  201  201  403", None),
    ("POST", T + "/start", None,           "401 403  200  403  403  403  403  404  404", None),
    ("POST", T + "/join", None,            "401 200  200  403  403  403  403  404  404", None),
    ("POST", T + "/withdraw", None,        "401 200  200  403  403  403  403  404  404", None),
    ("POST", T + "/cancel", None,          "401 403  200  403  403  200  200  404  404", None),
]
# fmt: on


def scene(service):
    app, rival = App(service), App(service)
    organiser, suspended, other, *players = app.players(6)
    night = Night(organiser, [suspended, *players], rounds=2, break_ms=600_000)
    app.key.post(f"/v1/players/{suspended.id}/suspend")
    (table,) = map(check_in, night.start())
    player = table.players[0]
    ids = {
        "game_id": table.id,
        "tournament_id": night.id,
        "dispute_id": player.post(f"{table.path}/disputes", {"seq": 2, "reason": "r"})["id"],
        "report_id": player.post("/v1/reports", {"player_id": other.id, "reason": "r"})["id"],
        "player_id": player.id,
        "other_id": other.id,
    }
    staff = [
        app.staff("auditor"),
        app.staff("operator"),
        app.key,
        rival.key,
        rival.staff("operator", live=True),
    ]
    callers = dict(zip(CALLERS, [service.client(), player, organiser, suspended, *staff], strict=True))
    return SimpleNamespace(app=app, table=table, ids=ids, callers=callers)


def statuses(current, kind, column):
    rows = [row for row in TABLE if row[column]]
    found = {
        row[:2]: current.callers[kind].send(row[0], row[1].format(**current.ids), row[2]).status_code
        for row in rows
    }
    return found, {row[:2]: int(row[column].split()[CALLERS.index(kind)]) for row in rows}


@pytest.fixture(scope="module")
def ended(service):
    current = scene(service)
    finish(current.table)
    return current


@pytest.mark.parametrize("kind", CALLERS)
def test_every_route_against_every_caller(service, ended, kind):
    for current, column in ((scene(service), 3), (ended, 4)):
        found, expected = statuses(current, kind, column)
        assert found == expected


def path_of(route, ids):
    return re.sub(r"{(\w+)}", lambda name: ids.get(name[1], "0"), route.path)


def test_a_suspended_player_may_only_erase_themselves(ended):
    routes = [
        route
        for route in ROUTES
        if "player" in (route.roles or ()) and (route.method, route.path) != ("DELETE", "/v1/me")
    ]
    suspended = ended.callers["suspended"]
    assert {suspended.refused(route.method, path_of(route, ended.ids))["code"] for route in routes} == {
        "suspended"
    }


def test_no_key_of_one_app_reads_anything_of_another(service, ended):
    app, ids = ended.app, ended.ids
    rated = finish(app.game(ended.table.players, rated=True, label="l", visibility="public"))
    running = app.game(ended.table.players, visibility="public")
    lobby = ended.callers["player"].post("/v1/games", {"visibility": "public"})["view"]["id"]
    wait_until(lambda: app.key.get("/v1/ratings")["items"])
    private = {*ids.values(), app.id, rated.id, running.id, lobby}
    routes = [route for route in ROUTES if route.method == "GET" and (route.roles or route.token_optional)]
    paths = [path_of(route, ids) for route in routes if "stream" not in route.path]
    paths += [f"/v1/{name}?player_id={ids['player_id']}" for name in ("games", "records")]
    paths += ["/v1/standings?since_ms=0", "/v1/standings?label=l", "/v1/games?label=l", running.path]

    def learnt(caller):
        said = "".join(caller.send("GET", path).text for path in paths)
        return {each for each in private if each in said}

    assert learnt(ended.callers["operator"]) == private
    assert learnt(ended.callers["rival"]) == learnt(ended.callers["rival staff"]) == set()
    assert ended.callers["rival staff"].refused("GET", f"{running.path}/stream")["code"] == "not_found"


def test_an_organiser_is_shown_no_card_of_a_running_game(service):
    current = scene(service)
    routes = [
        route for route in ROUTES if route.method == "GET" and re.search("{(game|tournament)_id}", route.path)
    ]
    paths = [path_of(route, current.ids) for route in routes if "stream" not in route.path]
    said = "".join(current.callers["organiser"].send("GET", path).text for path in paths)
    secrets = [each["secret"] for each in service.wired.log.load(current.table.id).events if each["secret"]]
    assert current.ids["dispute_id"] in said
    assert (
        not any(each["salt"] in said for each in secrets) and '"hand"' not in said and '"hands"' not in said
    )
