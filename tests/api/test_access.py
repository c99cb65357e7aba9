"""Every route against every kind of caller, during and after a game."""

import json
from types import SimpleNamespace

import pytest

from tests.api.test_access_in_apps import TABLE as IN_APPS
from tests.support.client import HTTP, ROUTES
from tests.support.http_games import Match

# The game is public for the spectator and private for everyone else. `app` is an app whose game it is not.
CALLERS = ["none", "stranger", "spectator", "player", "eliminated", "auditor", "live", "operator", "app"]
G = "/v1/games/{game_id}"
DISPUTE = G + "/disputes/{dispute_id}"
APP_PLAYER = "/v1/app/players/{player_id}"
NAME = {"name": "N"}

# fmt: off
#                                          none str. spec plyr elim aud. live oper app
ANYONE =                                   "200 200  200  200  200  200  200  200  200"
SIGNED_IN =                                "401 200  200  200  200  200  200  200  200"
VIEWERS =                                  "401 404  200  200  200  200  200  200  404"
STAFF =                                    "401 403  403  403  403  200  200  200  403"
LIVE_KEY =                                 "401 404  403  403  403  403  200  403  404"
INSIDERS =                                 "401 404  403  200  200  200  200  200  404"
NOBODY =                                   "401 404  403  403  403  403  403  403  404"
def players(status): return         f"401 {status} {status} {status} {status} 403 403 403 403"
def seated(player, eliminated): return f"401 404 403 {player} {eliminated} 403 403 403 404"
def staff(status): return           f"401 404 403 403 403 {status} {status} {status} 404"
def apps(status): return            f"401 403 403 403 403 403 403 403 {status}"

# The request, its body, and the statuses during the game and after it. The player is the host, at seat 0.
TABLE = [
    ("GET", G, None, VIEWERS, VIEWERS),
    ("GET", G + "?at=3", None, VIEWERS, VIEWERS),
    ("GET", G + "?seat=0", None,           "401 404  403  200  403  403  200  403  404", INSIDERS),
    ("GET", G + "?seat=2", None, LIVE_KEY, INSIDERS),
    ("GET", G + "?seat=2&at=8", None, LIVE_KEY, INSIDERS),
    ("GET", G + "?reveal=all", None, LIVE_KEY, INSIDERS),
    ("GET", G + "/events", None, VIEWERS, VIEWERS),
    ("GET", G + "/events?seat=2", None, LIVE_KEY, INSIDERS),
    ("GET", G + "/events?reveal=all", None, LIVE_KEY, INSIDERS),
    ("GET", G + "/stream", None, VIEWERS, VIEWERS),
    ("POST", G + "/tickets", None, VIEWERS.replace("200", "201"), VIEWERS.replace("200", "201")),
    ("GET", G + "/record", None, NOBODY, INSIDERS),
    ("GET", G + "/proof", None, VIEWERS.replace("200", "409"), VIEWERS),
    ("GET", G + "/bundle", None, NOBODY, INSIDERS),
    ("GET", "/v1/ledger/tile/{name}", None, ANYONE.replace("200", "404"), ...),
    ("GET", G + "/verdict", None, NOBODY, INSIDERS),
    ("GET", G + "/annex", None,            "401 404  403  200  200  403  200  403  404", INSIDERS),
    ("POST", G + "/join", None,            "401 404  409  200  200  403  403  403  404", ...),
    ("POST", G + "/seed", {"seed": "0" * 32}, seated(409, 409), ...),
    ("POST", G + "/ready", {"seed": "0" * 32, "next_seed_hash": "0" * 64}, seated(409, 409), ...),
    ("POST", G + "/leave", None,           "401 404  409  409  409  403  403  403  404", ...),
    ("POST", G + "/start", None, seated(200, 403), ...),
    ("POST", G + "/bots", None, seated(409, 403), ...),
    ("DELETE", G + "/players/{other_id}", None, seated(409, 403), ...),
    ("POST", G + "/actions", {"type": "draw", "prompt": 9}, seated(200, 422), seated(409, 409)),
    ("POST", G + "/concede", None, seated(200, 200), seated(409, 200)),
    ("POST", G + "/back", None, seated(200, 200), ...),
    ("POST", G + "/rematch", None, seated(409, 409), seated(200, 200)),
    ("GET", G + "/rematch", None, seated(409, 409), seated(404, 404)),
    ("DELETE", G + "/rematch", None, seated(409, 409), seated(204, 204)),
    ("GET", G + "/presence", None, VIEWERS, VIEWERS),
    ("POST", G + "/pause", None, staff(200), staff(409)),
    ("POST", G + "/resume", None, staff(200), staff(409)),
    ("POST", G + "/forfeit", {"seat": 2}, staff(200), staff(409)),
    ("POST", G + "/cancel", None,          "401 404  403  403  403  403  403  200  404",
                                           "401 404  403  403  403  403  403  409  404"),
    ("POST", G + "/disputes", {"seq": 1, "reason": "r"},
                                           "401 404  403  201  201  201  201  201  404", ...),
    ("GET", G + "/disputes", None, INSIDERS, INSIDERS),
    ("GET", DISPUTE, None,                 "401 404  403  200  404  200  200  200  404", INSIDERS),
    ("POST", DISPUTE + "/ruling", {"outcome": "rejected", "note": "n"}, staff(200), ...),
    ("GET", "/v1/disputes", None,          "401 403  403  403  403  200  200  200  200", ...),
    ("GET", "/v1/suspensions", None,       "401 403  403  403  403  200  200  200  200", ...),
    ("GET", "/v1/records?player_id={player_id}", None, STAFF, ...),
    ("GET", "/v1/games", None,             "401 403  403  403  403  200  200  200  200", ...),
    ("GET", "/metrics", None,              "401 403  403  403  403  403  403  200  403", ...),
    ("GET", "/v1/lobbies", None, SIGNED_IN, ...),
    ("GET", "/v1/standings", None, SIGNED_IN, ...),
    ("GET", "/v1/players/{player_id}/history", None, SIGNED_IN[:-3] + "404", ...),
    ("GET", "/v1/players/{player_id}/statistics", None, SIGNED_IN[:-3] + "404", ...),
    ("GET", "/v1/ratings", None, SIGNED_IN, ...),
    ("GET", "/v1/players/{player_id}/rating", None, SIGNED_IN[:-3] + "404", ...),
    ("GET", "/v1/players/{player_id}/rating/history", None, "401 403 403 200 403 200 200 200 404", ...),
    ("GET", "/v1/tournaments", None, SIGNED_IN, ...),
    ("GET", "/v1/me/blocks", None, players(200), ...),
    ("GET", "/v1/reports", None,           "401 403  403  403  403  200  200  200  200", ...),
    ("GET", "/v1/players/{player_id}/moderation", None, "401 403 403 403 403 200 200 200 404", ...),
    ("POST", "/v1/players", NAME, ANYONE.replace("200", "201"), ...),
    ("GET", "/v1/me", None, SIGNED_IN, ...),
    ("PATCH", "/v1/me", NAME, players(200), ...),
    ("DELETE", "/v1/me", None, players(204), ...),
    ("GET", "/v1/me/games", None, players(200), ...),
    ("GET", "/v1/me/stream", None, players(200), ...),
    ("POST", "/v1/me/tickets", None, players(201), ...),
    ("GET", "/v1/watch", None, SIGNED_IN, ...),
    ("GET", "/v1/me/tokens", None, players(200), ...),
    ("POST", "/v1/me/tokens", None, players(201), ...),
    ("DELETE", "/v1/me/tokens/{token_id}", None, players(204), ...),
    ("POST", "/v1/me/sign-in-codes", None, players(201), ...),
    ("POST", "/v1/sign-in", {"code": "AAAAA-AAAAA"}, ANYONE.replace("200", "401"), ...),
    ("POST", "/v1/games", None, players(201), ...),
    ("POST", "/v1/invites/lookup", {"invite_code": "AAAAAAAA"}, players(404), ...),
    ("POST", "/v1/quick-match", {"options": {"turn_ms": 654_321}}, players(200), ...),
    ("POST", "/v1/app/players", {"name": "N", "external_id": "1"}, apps(201), ...),
    ("GET", APP_PLAYER, None, apps(404), ...),
    ("PATCH", APP_PLAYER, NAME, apps(404), ...),
    ("DELETE", APP_PLAYER, None, apps(404), ...),
    ("POST", APP_PLAYER + "/tokens", None, apps(404), ...),
    ("GET", APP_PLAYER + "/tokens", None, apps(404), ...),
    ("DELETE", APP_PLAYER + "/tokens/{token_id}", None, apps(404), ...),
    ("POST", "/v1/app/games", {"player_ids": ["0" * 20]}, apps(422), ...),
    ("POST", "/v1/app/webhooks", {"url": "not a URL"}, apps(422), ...),
    ("GET", "/v1/app/webhooks", None, apps(200), ...),
    ("POST", "/v1/app/webhooks/{webhook_id}/enable", None, apps(404), ...),
    ("DELETE", "/v1/app/webhooks/{webhook_id}", None, apps(204), ...),
    *(("GET", path, None, ANYONE, ...) for path in (
        "/v1/signing-keys", "/v1/catalogue", "/healthz", "/readyz", "/openapi.json",
        "/v1/ledger", "/v1/ledger/checkpoint",
        "/docs", "/docs/{name}", "/", "/assets/{name}",
    )),
]
# fmt: on


def scene(service, over, public):
    """Seat 1 has conceded, and seat 0 has opened a dispute."""
    match = Match.started(service.players(3), visibility="public" if public else "private")
    match.players[1].post(f"{match.path}/concede")
    dispute = match.players[0].post(f"{match.path}/disputes", {"seq": 2, "reason": "r"})
    if over:
        match.concede_to(0)
    return SimpleNamespace(match=match, dispute_id=dispute["id"])


def caller_of(service, kind, match):
    if kind in ("player", "eliminated"):
        return match.players[kind == "eliminated"]
    if kind in ("none", "stranger", "spectator"):
        return service.client() if kind == "none" else service.player()
    return service.key("auditor", live=True) if kind == "live" else service.key(kind)


@pytest.mark.parametrize("over", [False, True], ids=["during", "after"])
@pytest.mark.parametrize("kind", CALLERS)
def test_every_route_against_every_caller(service, kind, over):
    found, expected, current = {}, {}, None
    for method, template, body, during, after in TABLE:
        if over and not template.startswith(G):
            continue
        if current is None:
            current = scene(service, over, public=kind == "spectator")
            match, caller = current.match, caller_of(service, kind, current.match)
        path = template.format(
            game_id=match.id,
            dispute_id=current.dispute_id,
            player_id=match.players[0].id,
            other_id=match.players[2].id,
            token_id="0",
            webhook_id="0",
            name="docs.js" if template.startswith("/docs") else "index.html",
        )
        if path.endswith("/stream"):
            headers = {"Authorization": f"Bearer {caller.token}"} if caller.token else {}
            with HTTP.stream(method, caller.url + path, headers=headers) as response:
                pass
        else:
            response = caller.send(method, path, body)
        found[method, template] = response.status_code
        expected[method, template] = int(
            (after if over and after is not ... else during).split()[CALLERS.index(kind)]
        )
        # The next row needs a game, and a caller, that this one has not changed.
        if method != "GET" and response.is_success and (template.startswith(G) or method == "DELETE"):
            current = None
    assert found == expected


def test_the_table_has_every_route():
    tested = {
        (method, template.partition("?")[0].replace("other_id", "player_id"))
        for method, template, *_ in (*TABLE, *IN_APPS)
    }
    assert tested == {(route.method, route.path) for route in ROUTES}


def test_no_route_gives_anyone_the_seed_or_a_hidden_card_while_the_game_runs(service):
    current = scene(service, over=False, public=True)
    match = current.match
    hidden = {
        entry["seq"]: entry["secret"] for entry in service.wired.log.load(match.id).events if entry["secret"]
    }
    for kind in CALLERS:
        caller = caller_of(service, kind, match)
        seat = {"player": 0, "eliminated": 1}.get(kind)
        paths = [
            row[1] for row in TABLE if row[0] == "GET" and row[1].startswith(G) and "stream" not in row[1]
        ]
        said = json.dumps(
            [
                caller.send("GET", path.format(game_id=match.id, dispute_id=current.dispute_id)).json()
                for path in paths
            ]
        )
        assert hidden[1]["data"]["server_seed"] not in said
        for seq, secret in hidden.items():
            allowed = seat in secret["seen_by"] or (kind == "live" and seq != 1)
            assert (secret["salt"] in said) == allowed, (kind, seq)
        assert (json.dumps(match.view(2)["you"]["hand"]) in said) == (kind == "live")
