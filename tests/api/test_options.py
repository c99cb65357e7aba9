"""Rule sets and options, through the API."""

import hashlib
import secrets

import pytest

from ninelives.service.audit.verifier import verify
from tests.support.http_games import UNHURRIED, Match, types_of
from tests.support.waiting import wait_until


def sealed():
    seed = secrets.token_hex(16).upper()
    return seed, hashlib.sha256(seed.encode()).hexdigest()


def verdict_on(service, match):
    return verify(match.record(), service.wired.keyring.public_keys())


def wait_past(service, at_ms):
    wait_until(lambda: service.wired.clock.now_ms() > at_ms + 5)


def by_creating(service):
    return service.player().post("/v1/games")["view"]


def by_quick_match(service):
    player = service.player()
    view = player.post("/v1/quick-match", {"max_players": 5})["view"]
    player.post(f"/v1/games/{view['id']}/leave")
    return view


def by_a_rematch_of_version_1(service):
    match = Match.started(service.players(2), rules_version=1).concede_to(0)
    return match.players[0].post(f"{match.path}/rematch")["view"]


def by_an_app(service):
    app = service.key("app")
    player = app.post("/v1/app/players", {"name": "N", "external_id": "user"})
    return app.post("/v1/app/games", {"player_ids": [player["id"]]})["view"]


def by_a_tournament(service):
    organiser, *players = service.players(3)
    made = organiser.post(
        "/v1/tournaments", {"name": "N", "rounds": 1, "table_size": 2, "visibility": "public"}
    )
    for player in players:
        player.post(f"/v1/tournaments/{made['id']}/join")
    organiser.post(f"/v1/tournaments/{made['id']}/start")
    (table,) = wait_until(lambda: players[0].get("/v1/me/games")["items"], "the table")
    return players[0].get(f"/v1/games/{table['id']}")


@pytest.mark.parametrize(
    "made", [by_creating, by_quick_match, by_a_rematch_of_version_1, by_an_app, by_a_tournament]
)
def test_every_new_game_has_the_newest_rules_with_grace_and_a_ready_check(service, made):
    view = made(service)
    assert (view["rules_version"], view["options"]["grace_ms"], view["options"]["ready_check"]) == (
        3,
        2_000,
        True,
    )


def test_a_creator_who_names_a_rule_set_gets_that_one(service):
    view = service.player().post("/v1/games", {"rules_version": 1})["view"]
    assert (view["rules_version"], view["options"]["grace_ms"], view["options"]["ready_check"]) == (
        1,
        0,
        False,
    )


@pytest.mark.slow
def test_an_answer_with_no_think_ms_counts_within_the_grace(service):
    match = Match.started(service.players(2), turn_ms=2_000)
    prompt = service.wired.games.get(match.id).state.prompt
    wait_past(service, prompt.deadline_ms)
    drawn = match.act(0, "draw", prompt.id)["events"][0]
    assert (drawn["data"]["by"], drawn["at_ms"] > prompt.deadline_ms) == ("player", True)
    match.concede_to(0)


def test_an_option_that_the_named_rule_set_lacks_is_refused(service):
    body = {"rules_version": 1, "options": {"deal": "booklet"}}
    assert service.player().refused("POST", "/v1/games", body)["errors"][0]["pointer"] == "/options/deal"


def test_a_rematch_keeps_the_deal(service):
    match = Match.started(service.players(3), deal="booklet").concede_to(0)
    assert verdict_on(service, match).sound
    assert match.players[0].post(f"{match.path}/rematch")["view"]["options"]["deal"] == "booklet"


def test_quick_match_keeps_rule_sets_apart(service):
    body = {"max_players": 3, "options": UNHURRIED | {"turn_ms": 600_002}}
    asked = [body, body | {"rules_version": 2}, body | {"rules_version": 3}, body | {"rules_version": 2}]
    ids = [service.player().post("/v1/quick-match", each)["view"]["id"] for each in asked]
    assert ids[0] == ids[2] != ids[1] == ids[3]


def test_within_the_grace_an_answer_counts_only_if_it_was_thought_in_time(service):
    match = Match.started(service.players(2), turn_ms=100, grace_ms=2_000)
    prompt = service.wired.games.get(match.id).state.prompt
    wait_past(service, prompt.deadline_ms)
    assert match.send(0, "draw", prompt.id, think_ms=101).json()["code"] == "too_late"
    assert match.act(0, "draw", prompt.id, think_ms=100)["events"][0]["data"]["think_ms"] == 100
    assert match.send(0, "draw", prompt.id, think_ms=7).headers["Idempotent-Replayed"] == "true"

    dispute = match.players[0].post(f"{match.path}/disputes", {"seq": prompt.id, "reason": "It was slow."})
    match.concede_to(0)
    (refused,) = match.players[0].get(f"{match.path}/disputes/{dispute['id']}")["refused_actions"]
    assert refused["data"]["think_ms"] == 101
    assert verdict_on(service, match).sound


def test_sealed_seeds_are_revealed_before_the_deal(service):
    players, seeds = service.players(3), [sealed(), sealed()]
    body = {"options": UNHURRIED | {"ready_check": True}, "seed_hash": seeds[0][1]}
    match = Match(players, players[0].post("/v1/games", body)["view"])
    players[1].post(f"{match.path}/join", match.invite | {"seed_hash": sealed()[1]})
    players[1].post(f"{match.path}/seed", {"seed_hash": seeds[1][1].upper()})
    players[2].post(f"{match.path}/join", match.invite)
    view = players[0].post(f"{match.path}/start")["view"]
    assert (view["status"], view["ready_check"]["waiting_for"]) == ("lobby", [0, 1])

    answers = [{"seed": seed, "next_seed_hash": sealed()[1]} for seed, _ in seeds]
    assert players[0].refused("POST", f"{match.path}/ready", answers[1])["status"] == 422
    statuses = [
        players[seat].post(f"{match.path}/ready", answers[seat])["view"]["status"] for seat in (0, 1, 0)
    ]
    assert statuses == ["lobby", "playing", "playing"]
    verdict = match.concede_to(0).players[0].get(f"{match.path}/verdict")
    assert (verdict["sound"], verdict["sealed_by"]) == (True, [each.id for each in players[:2]])


def test_a_worker_unseats_whoever_misses_the_ready_check(service):
    match = Match.lobby(service.players(2), ready_check=True, choice_ms=100)
    match.players[1].post(f"{match.path}/seed", {"seed_hash": sealed()[1]})
    match.players[0].post(f"{match.path}/start")
    wait_until(lambda: len(service.wired.games.get(match.id).state.players) == 1)
    assert types_of(match.events())[-1] == "ready_check_failed"


@pytest.mark.slow
def test_a_full_public_lobby_starts_without_its_idle_host(service):
    web = service.add_web(lobby_idle_ms=4_000)
    service.webs.remove(web)
    match = Match.lobby([each.on(web) for each in service.players(2)], "public", max_players=2)
    wait_until(lambda: service.wired.games.get(match.id).state.status != "lobby")
    assert match.view()["status"] == "playing"
    web.stop()


def test_a_repeated_keyed_quick_match_says_that_it_was_replayed(service):
    body, key = {"max_players": 5, "options": {"turn_ms": 600_003}}, {"Idempotency-Key": "one tap"}
    for player in service.players(2):
        first, again = (player.send("POST", "/v1/quick-match", body, key) for _ in range(2))
        assert first.json()["view"]["id"] == again.json()["view"]["id"]
        assert [each.headers.get("Idempotent-Replayed") for each in (first, again)] == [None, "true"]
