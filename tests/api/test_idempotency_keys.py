import hmac

import pytest

from ninelives.events.store.claims import REPLAYABLE_MS
from ninelives.service.accounts.accounts import token_text
from tests.support.http_games import Match


def keyed(key):
    return {"headers": {"Idempotency-Key": key}}


def test_the_same_key_quoted_or_bare_gives_the_same_game(service):
    player = service.player()
    first = player.send("POST", "/v1/games", {"max_players": 3, "visibility": "public"}, **keyed('"abc"'))
    again = player.on(service.webs[1]).send(
        "POST", "/v1/games", {"visibility": "public", "max_players": 3}, **keyed("abc")
    )
    assert (first.status_code, again.status_code) == (201, 201)
    assert again.json()["events"] == first.json()["events"]
    assert (first.headers.get("Idempotent-Replayed"), again.headers.get("Idempotent-Replayed")) == (
        None,
        "true",
    )


def test_a_key_belongs_to_its_caller(service):
    assert (
        len({player.post("/v1/games", **keyed("shared"))["view"]["id"] for player in service.players(2)}) == 2
    )


def test_a_key_with_another_body_or_route_is_refused(service):
    player = service.player()
    player.post("/v1/games", **keyed("k"))
    for path, body in [("/v1/games", {"max_players": 2}), ("/v1/me/tokens", None)]:
        problem = player.refused("POST", path, body, **keyed("k"))
        assert (problem["status"], problem["errors"][0]["pointer"]) == (422, "/Idempotency-Key")


def test_a_request_that_was_invalid_does_not_use_up_its_key(service):
    player = service.player()
    player.refused("POST", "/v1/games", {"visibility": "public", "options": {"nope_ms": 100}}, **keyed("k"))
    assert player.send("POST", "/v1/games", **keyed("k")).status_code == 201


def test_a_key_is_kept_for_24_hours_and_is_then_free(service):
    player, store = service.player(), service.wired.store
    before = set(store.scan("nl:reservation:*"))
    first = player.post("/v1/games", **keyed("k"))["view"]["id"]
    (stored,) = set(store.scan("nl:reservation:*")) - before
    assert REPLAYABLE_MS - 60_000 < store.call("PTTL", stored) <= 24 * 3_600_000
    store.call("DEL", stored)
    assert player.post("/v1/games", **keyed("k"))["view"]["id"] != first


@pytest.mark.parametrize("key", ["", '""', "k" * 256])
def test_a_key_is_bounded(service, key):
    assert service.player().refused("POST", "/v1/games", **keyed(key))["code"] == "invalid_request"


def test_bots_and_disputes_are_made_once(service):
    host = service.player()
    match = Match.lobby([host])
    assert [len(host.post(f"{match.path}/bots", **keyed("bot"))["view"]["players"]) for _ in range(2)] == [
        2,
        2,
    ]
    host.post(f"{match.path}/start")
    first, again = (
        host.post(f"{match.path}/disputes", {"seq": 1, "reason": "r"}, **keyed("d")) for _ in range(2)
    )
    assert host.get(f"{match.path}/disputes")["items"] == [first] == [again]


def test_a_replay_gives_the_same_token_and_never_revives_a_revoked_one(service):
    player = service.player()
    issued = player.post("/v1/me/tokens", **keyed("t"))
    assert player.post("/v1/me/tokens", **keyed("t")) == issued
    other_device = service.client(issued["token"])
    assert other_device.refused("POST", "/v1/me/tokens", **keyed("t"))["code"] == "invalid_request"

    player.delete(f"/v1/me/tokens/{issued['id']}")
    assert player.refused("POST", "/v1/me/tokens", **keyed("t"))["code"] == "not_found"
    assert other_device.send("GET", "/v1/me").status_code == 401


def test_sign_up_never_replays_a_token(service):
    first, again = (service.client().post("/v1/players", {"name": "N"}, **keyed("k")) for _ in range(2))
    assert first["token"] != again["token"]


def test_a_keyed_token_cannot_be_worked_out_from_the_token_that_asked_for_it(service):
    player = service.player()
    issued = player.post("/v1/me/tokens", **keyed("only the client knows this"))

    def derived_with(key):
        message = f"{issued['id']} {player.id} {key}".encode()
        return token_text(player.id, hmac.digest(player.token.encode(), message, "sha256"))

    assert derived_with("only the client knows this") == issued["token"] != derived_with("a guess")


def test_a_replay_never_brings_an_erased_player_back(service):
    app, body = service.key("app"), {"external_id": "7", "name": "Gone"}
    erased = app.post("/v1/app/players", body, **keyed("k"))["id"]
    app.delete(f"/v1/app/players/{erased}")
    assert app.refused("POST", "/v1/app/players", body, **keyed("k"))["code"] == "not_found"
    assert app.post("/v1/app/players", body)["id"] != erased
    assert service.wired.accounts.fresh(erased) is None
