"""A dispute's report tells the truth about the prompt in question."""

from dataclasses import asdict

import pytest

from ninelives.service.disputes.prompts import times_of_prompts
from tests.support.devices import Device
from tests.support.http_games import Match
from tests.support.waiting import wait_until


def report_on(match, seat, seq, reader=None):
    dispute = match.players[seat].post(f"{match.path}/disputes", {"seq": seq, "reason": "Why?"})
    return (reader or match.players[seat]).get(f"{match.path}/disputes/{dispute['id']}")


def play(match, seat, card):
    return match.act(seat, "play", cards=[card])["view"]["prompt"]


def offered(prompt):
    return [offer["body"]["type"] for offer in prompt["offers"]]


def test_a_late_nope_was_on_offer_in_its_window_and_another_plays_refusal_is_listed_apart(service):
    match = Match.dealt(service.players(2), {0: "skip", 1: "nope"})
    first_turn = match.view()["prompt"]["id"]
    match.act(0, "play", cards=["skip"])
    window = match.act(1, "nope")["view"]["prompt"]["id"]
    match.act(0, "allow")
    match.send(1, "allow", window)
    events = match.events()
    first = next(each["seq"] for each in events if each["type"] == "nope_window_opened")

    report = report_on(match, 1, first)
    turn, *windows = report["prompts"]
    assert (turn["id"], turn["kind"], offered(turn)) == (first_turn, "turn", [])
    assert [(each["id"], each["play_seq"]) for each in windows] == [(first, first - 1), (window, first - 1)]
    assert offered(windows[0]) == ["nope", "allow"]
    assert [each["answer"] and each["answer"]["type"] for each in windows] == ["nope_played", None]
    assert [each["closed_ms"] for each in windows] == [events[window - 1]["at_ms"], events[-1]["at_ms"]]
    assert [each["data"]["prompt"] for each in report["refused_actions"]] == [window]

    match.players[0].post(f"{match.path}/concede")
    later = report_on(match, 1, match.view()["version"])
    assert later["refused_actions"] == []
    assert [each["data"]["prompt"] for each in later["other_refused_actions"]] == [window]


def test_a_move_by_a_second_token_is_named_and_other_seats_keys_wait_for_the_end(service):
    match, device = Match.started(service.players(2)), Device()
    (ann, bo), path = match.players, match.path
    draw = {"type": "draw", "prompt": match.view()["prompt"]["id"]}
    ann.post(f"{path}/actions", device.sign(ann.get(f"{path}/events")["receipt"], draw))
    drawn = next(each["seq"] for each in match.events() if each["type"] == "card_drawn")
    signed = {"seq": drawn, "seat": 0, "signed_by": "usual_key", "public_key": device.public_key}
    assert report_on(match, 0, drawn + 1)["move"] == signed
    theirs = report_on(match, 1, drawn)
    assert theirs["move"]["signed_by"] == "hidden_key" and device.public_key not in str(theirs)

    token = ann.post("/v1/me/tokens")
    conceded = service.client(token["token"]).post(f"{path}/concede")["view"]["version"] - 1
    ann.send("DELETE", f"/v1/me/tokens/{token['id']}")

    assert report_on(match, 0, conceded)["move"]["signed_by"] == "nobody"
    assert bo.get(f"{path}/verdict")["authorship"][0] == {
        "seat": 0,
        "keys": [{"public_key": device.public_key, "moves": 1, "first_seq": drawn}],
        "unsigned": [conceded],
    }


@pytest.mark.slow
def test_lateness_counts_from_the_deadline_that_the_report_gives_after_a_pause(service):
    arbiter = service.key("auditor")
    match = Match.dealt(service.players(2), {0: "skip", 1: "nope"}, nope_ms=2_000, grace_ms=100)
    window = play(match, 0, "skip")
    paused = arbiter.post(f"{match.path}/pause")["view"]["version"]

    during = report_on(match, 1, paused, arbiter)
    assert during["prompt"]["deadline_ms"] == window["deadline_ms"]
    [withheld] = during["prompts"]
    assert (withheld["offers"], withheld["closed_ms"], during["other_refused_actions"]) == (None, None, None)
    assert withheld["pauses"][0]["resumed_ms"] is None

    arbiter.post(f"{match.path}/resume")
    wait_until(lambda: match.view()["prompt"]["id"] != window["id"])
    late_ms = match.send(1, "nope", window["id"]).json()["late_by_ms"]
    for seq in (window["id"], paused, paused + 1):
        report = report_on(match, 1, seq)
        [refused], told = report["refused_actions"], report["prompts"][-1]
        assert (
            refused["data"]["received_ms"] - late_ms == report["prompt"]["deadline_ms"] == told["deadline_ms"]
        )
        [pause] = told["pauses"]
        paused_ms = pause["resumed_ms"] - pause["paused_ms"]
        assert told["deadline_ms"] - told["opened_ms"] - paused_ms == told["allowed_ms"] == 2_000
        assert (told["grace_ms"], offered(told)) == (100, ["nope", "allow"])


def test_an_extension_starts_the_clock_again():
    log = [
        {"seq": 1, "type": "turn_opened", "at_ms": 0, "data": {"deadline_ms": 10}},
        {
            "seq": 2,
            "type": "prompt_extended",
            "at_ms": 25,
            "data": {"missed_deadline_ms": 10, "deadline_ms": 35},
        },
        {"seq": 3, "type": "game_cancelled", "at_ms": 30, "data": {}},
    ]
    assert asdict(times_of_prompts(log)[1]) == {
        "opened_ms": 0,
        "play_seq": None,
        "since_ms": 25,
        "deadline_ms": 35,
        "closed_ms": 30,
        "pauses": [],
        "extensions": [{"seq": 2, "missed_deadline_ms": 10, "restarted_ms": 25}],
    }
