"""Lifetimes and last uses of tokens, and signing in a second device."""

import io
import json
import re

import pytest

from ninelives.service.accounts import sign_in_codes
from ninelives.service.accounts.accounts import LAST_USE_STEP_MS, MAX_TOKENS, Accounts
from ninelives.service.api.app import create_app
from ninelives.service.backup.restore import check_backup
from tests.clients.steps import app_player, last_word
from tests.support.client import Client
from tests.support.http_games import Match, at_once
from tests.support.waiting import wait_until

TOKENS, CODES, SIGN_IN = "/v1/me/tokens", "/v1/me/sign-in-codes", "/v1/sign-in"
HOUR_MS = 3_600_000


def device(player, **body):
    issued = player.post(TOKENS, body)
    return Client(player.url, issued["token"], player.id), issued


def listed(player, token_id):
    return next((each for each in player.get(TOKENS)["items"] if each["id"] == token_id), None)


@pytest.mark.slow
def test_a_token_ends_on_time_with_its_stream_ticket_and_code(service):
    match = Match.started(service.players(2))
    player, keyed = match.players[0], {"Idempotency-Key": "k"}
    issued = player.post(TOKENS, {"lifetime_ms": 2_500}, headers=keyed)
    phone = Client(service.webs[1].url, issued["token"])
    ticket, code = phone.post(f"{match.path}/tickets")["ticket"], phone.post(CODES)["code"]
    assert player.post(TOKENS, {"lifetime_ms": 2_500}, headers=keyed)["expires_ms"] == issued["expires_ms"]
    with phone.stream(match.path) as stream:
        assert last_word(stream) == "unauthenticated"
    # Well before the stream's next heartbeat would have noticed.
    assert 0 <= service.wired.clock.now_ms() + 5 - issued["expires_ms"] < 2_400
    anyone = service.client()
    refusals = [
        phone.refused("GET", "/v1/me"),
        anyone.refused("GET", f"{match.path}/stream", ticket=ticket),
        anyone.refused("POST", SIGN_IN, {"code": code}),
    ]
    assert {each["code"] for each in refusals} == {"unauthenticated"}
    assert listed(player, issued["id"]) is None
    assert player.refused("POST", TOKENS, {"lifetime_ms": 2_500}, headers=keyed)["code"] == "not_found"


def test_a_token_is_refused_at_its_end_and_frees_its_place(service, monkeypatch):
    wired = service.wired
    player, _ = wired.players.sign_up("Ann")
    ends_ms = wired.clock.now_ms() + HOUR_MS
    texts = [wired.players.issue_token(player, None, expires_ms=ends_ms)[1] for _ in range(MAX_TOKENS - 1)]
    full = service.client(texts[0])
    assert {full.refused("POST", path)["code"] for path in (TOKENS, CODES)} == {"limit_reached"}
    monkeypatch.setattr(wired.clock, "now_ms", lambda: ends_ms - 1)
    assert wired.accounts.authenticate(texts[0])
    monkeypatch.setattr(wired.clock, "now_ms", lambda: ends_ms)
    assert wired.accounts.authenticate(texts[0]) is None
    wired.players.issue_token(player, None)
    assert len(wired.accounts.fresh(player.id).tokens) == 2


def test_no_token_outlives_the_one_that_issued_it(service):
    app = service.key("app")
    player = app_player(app)
    issued = app.post(f"/v1/app/players/{player.id}/tokens", {"lifetime_ms": HOUR_MS})
    assert abs(issued["expires_ms"] - issued["created_ms"] - HOUR_MS) < 1_000
    phone = service.client(issued["token"])
    ends = [
        phone.post(TOKENS)["expires_ms"],
        phone.post(TOKENS, {"lifetime_ms": 2 * HOUR_MS})["expires_ms"],
        service.client().post(SIGN_IN, {"code": phone.post(CODES)["code"]})["expires_ms"],
    ]
    assert ends == [issued["expires_ms"]] * 3
    assert phone.post(TOKENS, {"lifetime_ms": 60_000})["expires_ms"] < issued["expires_ms"]
    assert player.post(TOKENS)["expires_ms"] is None


@pytest.mark.parametrize("lifetime_ms", [0, 999, -1, 1.5, "1000", True, 10**15])
def test_a_bad_lifetime_is_named(service, lifetime_ms):
    problem = service.player().refused("POST", TOKENS, {"lifetime_ms": lifetime_ms})
    assert problem["errors"][0]["pointer"] == "/lifetime_ms"


def test_a_use_on_one_process_shows_on_another_and_keeps_the_token_whole(service):
    player = service.player()
    phone, issued = device(player, name='猫 "/\\ 🙀', lifetime_ms=HOUR_MS)
    assert listed(player, issued["id"])["last_used_ms"] is None
    phone.on(service.webs[1]).get("/v1/me")
    used_ms = wait_until(lambda: listed(player, issued["id"])["last_used_ms"], "the use")
    assert issued["created_ms"] - 5 <= used_ms <= service.wired.clock.now_ms() + 5
    assert listed(player, issued["id"]) | {"token": phone.token} == issued | {"last_used_ms": used_ms}


def test_a_use_is_stored_once_a_minute_and_brings_no_token_back(service, monkeypatch):
    clock = service.wired.clock
    accounts, (player, text) = Accounts(service.wired.store, clock), service.wired.players.sign_up("Ann")
    first_ms = clock.now_ms()

    def stored_after_a_use(later_ms):
        monkeypatch.setattr(clock, "now_ms", lambda: first_ms + later_ms)
        accounts.authenticate(text)
        accounts.store_uses()
        return accounts.fresh(player.id).tokens[0].last_used_ms - first_ms

    step_ms = LAST_USE_STEP_MS
    assert [stored_after_a_use(each) for each in (0, step_ms - 1, step_ms)] == [0, 0, step_ms]
    monkeypatch.setattr(clock, "now_ms", lambda: first_ms + HOUR_MS)
    accounts.authenticate(text)
    accounts.erase(player.id)
    accounts.store_uses()
    assert accounts.fresh(player.id) is None


def test_lifetimes_and_last_uses_survive_a_restore(new_service):
    old, new = (new_service(webs=0, workers=0).wired for _ in range(2))
    player, _ = old.players.sign_up("Ann")
    _, text = old.players.issue_token(player, None, expires_ms=old.clock.now_ms() + HOUR_MS)
    old.accounts.authenticate(text)
    tokens = old.players.tokens_of(player)
    old.backup.back_up(file := io.BytesIO())
    new.restore.restore(file, check_backup(file))
    assert new.players.tokens_of(player) == tokens and any(each.last_used_ms for each in tokens)


@pytest.mark.slow
def test_a_key_takes_a_lifetime_and_shows_its_last_use(service):
    token = service.run("keys", "create", "--role", "auditor", "--lifetime-days", "2").stdout.strip()
    key_id = service.client(token).get("/v1/me")["id"]
    wait_until(lambda: service.wired.accounts.fresh(key_id).tokens[0].last_used_ms, "the use")
    (key,) = (
        each for each in json.loads(service.run("keys", "list", "--json").stdout) if each["id"] == key_id
    )
    assert key["expires_ms"] - key["created_ms"] == 48 * HOUR_MS and key["last_used_ms"] > key["created_ms"]


def test_a_code_signs_one_device_in_with_a_token_of_its_own(service):
    player = service.player("Ann")
    replaced, code = (player.post(CODES, {"token_lifetime_ms": HOUR_MS})["code"] for _ in range(2))
    assert re.fullmatch(r"[A-HJ-NP-Z2-9]{5}-[A-HJ-NP-Z2-9]{5}", code)
    key = service.redis.ask("GET", f"nl:latest-sign-in-code:{{{player.id}}}")
    assert 0 < service.redis.ask("PTTL", key) <= sign_in_codes.CODE_MS and code[:5] not in key.decode()
    assert service.client().refused("POST", SIGN_IN, {"code": replaced})["code"] == "unauthenticated"

    body = {"code": " " + code.lower().replace("-", " \u2013 "), "name": "Tablet"}
    replies = at_once(
        *(lambda web=web: service.client(web=web).send("POST", SIGN_IN, body) for web in (0, 1) * 3)
    )
    assert sorted(each.status_code for each in replies) == [201] + [401] * 5
    (signed_in,) = (each.json() for each in replies if each.is_success)
    tablet = service.client(signed_in["token"])
    assert (signed_in["id"], signed_in["name"], tablet.get("/v1/me")["id"]) == (player.id, "Ann", player.id)
    token = listed(player, signed_in["token_id"])
    assert token["name"] == "Tablet" and abs(token["expires_ms"] - token["created_ms"] - HOUR_MS) < 1_000
    player.delete(f"{TOKENS}/{signed_in['token_id']}")
    assert tablet.refused("GET", "/v1/me")["code"] == "unauthenticated" and player.get("/v1/me")


def test_a_code_ends_with_its_player(service):
    player = service.player()
    code = player.post(CODES)["code"]
    player.delete("/v1/me")
    assert service.client().refused("POST", SIGN_IN, {"code": code})["code"] == "unauthenticated"


def test_codes_and_wrong_guesses_are_rate_limited(new_service, monkeypatch):
    wired = new_service(webs=0, workers=0, rate_limits="on").wired
    now_ms, http = wired.clock.now_ms(), create_app(wired).test_client()
    monkeypatch.setattr(wired.clock, "now_ms", lambda: now_ms)

    def ask(token):
        return http.post(CODES, headers={"Authorization": f"Bearer {token}"})

    def guess(code):
        return http.post(SIGN_IN, json={"code": code}).status_code

    ann, bob = (wired.players.sign_up(name)[1] for name in ("Ann", "Bob"))
    assert [guess(ask(ann).json["code"]) for _ in range(10)] == [201] * 10
    assert ask(ann).status_code == 429
    assert [guess("AAAAA-AAAAA") for _ in range(11)] == [401] * 10 + [429]
    assert guess(ask(bob).json["code"]) == 201, "one client's slips shut out nobody at its address"
    assert {guess("AAAAA-AAAAA") for _ in range(289)} == {429}
    assert guess(ask(bob).json["code"]) == 429
