"""Requests that arrive together, on two web processes."""

from collections import Counter
from functools import partial

import pytest

from tests.support.http_games import Match, at_once, types_of
from tests.support.waiting import wait_until

pytestmark = pytest.mark.parametrize("attempt", range(3))


def outcomes(responses):
    return Counter(each.json().get("code", each.status_code) for each in responses)


def on_both(service, player, path, body=None, **options):
    return at_once(*(partial(player.on(web).send, "POST", path, body, **options) for web in service.webs * 2))


def test_twenty_joins_for_four_free_seats_admit_four(service, attempt):
    match, guests = Match.lobby([service.player()]), service.players(20)
    responses = at_once(
        *(partial(guest.send, "POST", f"{match.path}/join", match.invite) for guest in guests)
    )
    assert outcomes(responses) == {200: 4, "game_full": 16}
    admitted = {guest.id for guest, response in zip(guests, responses, strict=True) if response.is_success}
    assert {player["player_id"] for player in match.view()["players"][1:]} == admitted


def test_two_starts_deal_once(service, attempt):
    match = Match.lobby(service.players(3))
    responses = on_both(service, match.players[0], f"{match.path}/start")
    assert outcomes(responses) == {200: 4}
    assert len({each.json()["receipt"]["hash"] for each in responses}) == 1
    assert types_of(match.events()).count("hand_dealt") == 3


def test_of_two_nopes_on_one_card_one_lands_and_the_other_keeps_its_card(service, attempt):
    match = Match.dealt(service.players(3), {0: "skip", 1: "nope", 2: "nope"})
    window = match.act(0, "play", cards=["skip"])["view"]["prompt"]["id"]
    held = {seat: match.view(seat)["you"]["hand"].count("nope") for seat in (1, 2)}

    responses = at_once(*(partial(match.send, seat, "nope", window) for seat in held))
    assert outcomes(responses) == {200: 1, "stale_prompt": 1}
    assert match.view()["prompt"]["play"]["nopes"] == 1
    for seat, response in zip(held, responses, strict=True):
        assert match.view(seat)["you"]["hand"].count("nope") == held[seat] - response.is_success


def test_simultaneous_allows_all_succeed(service, attempt):
    match = Match.dealt(service.players(5), {0: "skip"})
    window = match.act(0, "play", cards=["skip"])["view"]["prompt"]["id"]
    assert outcomes(at_once(*(partial(match.send, seat, "allow", window) for seat in range(1, 5)))) == {
        200: 4
    }
    assert types_of(match.events(after=window)) == ["play_allowed"] * 4 + [
        "nope_window_closed",
        "turn_opened",
    ]


def test_a_draw_sent_twice_under_an_attack_draws_once(service, attempt):
    match = Match.dealt(service.players(2), {0: "attack"})
    match.act(0, "play", cards=["attack"])
    view = match.act(1, "allow")["view"]
    assert view["turn"] == {"seat": 1, "turns_left": 2, "under_attack": True}

    draw = {"type": "draw", "prompt": view["prompt"]["id"]}
    responses = on_both(service, match.players[1], f"{match.path}/actions", draw)
    assert outcomes(responses) == {200: 4}
    assert sum("Idempotent-Replayed" in each.headers for each in responses) == 3
    assert match.view()["draw_pile"] == view["draw_pile"] - 1


def test_of_an_action_and_its_deadline_exactly_one_wins(service, attempt):
    def race(offset_ms):
        match = Match.started(service.players(2), turn_ms=400)
        prompt = next(each for each in match.events() if each["type"] == "turn_opened")
        deadline_ms = prompt["data"]["deadline_ms"] + match.view()["options"]["grace_ms"]
        wait_until(lambda: service.wired.clock.now_ms() >= deadline_ms + offset_ms)
        response = match.send(0, "draw", prompt["seq"])
        answers = [
            each
            for each in match.events()
            if each["type"] == "card_drawn" and each["data"]["prompt"] == prompt["seq"]
        ]
        match.concede_to(0)
        return response, answers, deadline_ms

    for response, (answer,), deadline_ms in at_once(
        *(partial(race, offset) for offset in range(-60, 20, 10))
    ):
        if response.is_success:
            assert answer["data"]["by"] == "player"
            extended = "prompt_extended" in types_of(response.json()["events"])
            assert answer["at_ms"] <= deadline_ms or extended
        else:
            assert response.json()["code"] in ("too_late", "stale_prompt")
            assert (answer["data"]["by"], answer["at_ms"] >= deadline_ms) == ("deadline", True)


def test_two_creations_with_one_key_make_one_game(service, attempt):
    responses = on_both(service, service.player(), "/v1/games", headers={"Idempotency-Key": "k"})
    assert outcomes(responses) == {201: 4}
    assert (
        len({(each.json()["view"]["invite_code"], each.json()["receipt"]["hash"]) for each in responses}) == 1
    )
