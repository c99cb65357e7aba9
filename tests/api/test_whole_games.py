import http.client
import json
import random
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.support.client import random_action
from tests.support.http_games import UNHURRIED, Match


def play_at_random(url, tokens, rng):
    """Knows no rules, and takes any status but success for a failure."""
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)

    def call(seat, method, path, body=None):
        content = None if body is None else json.dumps(body).encode()
        connection.request(method, path, content, {"Authorization": f"Bearer {tokens[seat]}"})
        response = connection.getresponse()
        reply = json.load(response)
        assert response.status in (200, 201), reply
        return reply.get("view", reply)

    view = call(0, "POST", "/v1/games", {"options": UNHURRIED | {"special_combos": rng.random() < 0.8}})
    path, invite = f"/v1/games/{view['id']}", {"invite_code": view["invite_code"]}
    for seat in range(1, len(tokens)):
        call(seat, "POST", f"{path}/join", invite)
    view = call(0, "POST", f"{path}/start")
    while view["status"] == "playing":
        seat = view["you"]["seat"]
        if not view["you"]["actions"]:
            seat = rng.choice(view["prompt"]["waiting_for"])
            view = call(seat, "GET", path)
        view = call(seat, "POST", f"{path}/actions", random_action(view, rng))
    connection.close()
    return view


@pytest.mark.parametrize("games", [4, pytest.param(200, marks=[pytest.mark.slow, pytest.mark.timeout(900)])])
def test_a_client_with_no_rules_finishes_games_of_every_size_with_no_refusal(service, games):
    def play(seed):
        # Each table has its own players, since a deal unseats its players from their other lobbies.
        tokens = [player.token for player in service.players(2 + seed % 4)]
        return play_at_random(service.webs[seed // 4 % 2].url, tokens, random.Random(seed))

    with ThreadPoolExecutor(4) as pool:
        views = list(pool.map(play, range(games)))
    for view in views:
        assert view["status"] == "finished"
        assert [player["seat"] for player in view["players"] if player["alive"]] == [view["winner"]]
        assert view["turn"] is view["prompt"] is None


@pytest.fixture(scope="module")
def match(service):
    played = Match.started(service.players(3), visibility="public")
    played.play_out(random.Random(1))
    return played


def test_a_player_can_check_the_chain_and_the_receipt_without_our_code(service, match):
    update = match.players[1].get(f"{match.path}/events")

    prev = None
    for seq, event in enumerate(update["events"], 1):
        covered = {name: event[name] for name in ("seq", "type", "v", "at_ms", "data", "sealed")}
        prev = sha256(rfc8785.dumps({"game_id": match.id, "prev": prev, **covered})).hexdigest()
        assert (event["seq"], event["hash"]) == (seq, prev)
        assert (
            event["secret"] is None or event["sealed"] == sha256(rfc8785.dumps(event["secret"])).hexdigest()
        )

    receipt = dict(update["receipt"])
    signature = bytes.fromhex(receipt.pop("signature"))
    keys = {key["key_id"]: key["public_key"] for key in service.client().get("/v1/signing-keys")["keys"]}
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(keys[receipt["key_id"]])).verify(
        signature, rfc8785.dumps(receipt)
    )
    assert (receipt["seq"], receipt["hash"]) == (update["view"]["version"], prev)
    assert (
        sha256(bytes.fromhex(match.record()["server_seed"])).hexdigest() == update["view"]["seed_commitment"]
    )


def test_everyone_gets_the_same_events_and_only_their_own_secrets(service, match):
    whole = match.record()["events"]
    viewers = {**dict(enumerate(match.players)), None: service.player()}

    for seat, viewer in viewers.items():
        expected = [
            event if event["secret"] and seat in event["secret"]["seen_by"] else event | {"secret": None}
            for event in whole
        ]
        assert viewer.get(f"{match.path}/events")["events"] == expected


def test_events_hold_no_name_and_no_invite_code(service):
    players = [service.player("Wilhelmina"), service.player("Bartholomew")]
    match = Match.started(players).concede_to(0)
    record = json.dumps(match.record())
    for text in ("Wilhelmina", "Bartholomew", match.invite["invite_code"]):
        assert text not in record
