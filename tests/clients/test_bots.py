import random

import pytest

from tests.support.client import random_action
from tests.support.http_games import Match


def with_bots(host, bots, **options):
    match = Match.lobby([host], **options)
    for _ in range(bots):
        host.post(f"{match.path}/bots")
    host.post(f"{match.path}/start", {"first_seat": 0})
    return match


def test_the_host_seats_and_removes_bots(service):
    match = Match.lobby(service.players(2), max_players=4)
    (host, guest), path = match.players, f"{match.path}/bots"
    assert guest.refused("POST", path)["code"] == "forbidden"
    for key in ("one", "one", "two"):
        bots = host.post(path, headers={"Idempotency-Key": key})["view"]["players"][2:]
    assert len({each["name"] for each in bots if each["bot"]}) == 2
    assert host.refused("POST", path)["code"] == "game_full"
    assert len(host.delete(f"{match.path}/players/{bots[0]['player_id']}")["view"]["players"]) == 3
    host.post(f"{match.path}/start")
    assert host.refused("POST", path)["code"] == "not_in_lobby"


@pytest.mark.parametrize("options", [{"early_close": True}, {"early_close": False, "nope_ms": 100}], ids=str)
def test_bots_play_a_game_to_its_end_and_the_record_is_sound(service, options):
    host, rng = service.player(), random.Random(7)
    match = with_bots(host, 2, **options)
    view = match.view()
    while view["status"] == "playing":
        if 0 in view["prompt"]["waiting_for"]:
            sent = host.send("POST", f"{match.path}/actions", random_action(view, rng))
            assert sent.status_code in (200, 409)
        view = host.get(f"{match.path}/events", after=view["version"], wait_ms=30_000)["view"]
    answers = [each for each in match.events() if each["data"].get("seat") and "by" in each["data"]]
    assert {each["data"]["by"] for each in answers} == {"player"}
    assert options["early_close"] or "play_allowed" not in {each["type"] for each in answers}
    assert host.get(f"{match.path}/verdict")["sound"]


@pytest.mark.slow
def test_a_bot_waits_as_long_to_answer_a_window_with_a_nope_as_without(new_service):
    service = new_service(bot_delay_ms=300)
    host, auditor, matches = service.player(), service.key("auditor", live=True), {}
    while len(matches) < 2:
        match = with_bots(host, 1)
        hands = auditor.get(match.path, reveal="all")["revealed"]["hands"]
        if "skip" in hands[0]:
            matches["nope" in hands[1]] = match
        else:
            match.concede_to(1)
    for match in matches.values():
        window = match.act(0, "play", cards=["skip"])["view"]["prompt"]
        answer = match.events(after=window["id"], wait_ms=30_000)[0]
        assert answer["at_ms"] >= window["since_ms"] + 300
