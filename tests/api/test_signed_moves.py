"""The server checks a move's signature, stores it with the move, and keeps it from the other seats."""

import pytest

from tests.support.devices import Device
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until

CONCEDE = {"type": "concede"}


@pytest.fixture
def match(service):
    return Match.started(service.players(2))


def position(match, seat=0):
    """The receipt that the seat holds, and the draw that it could send."""
    update = match.players[seat].get(f"{match.path}/events")
    return update["receipt"], {"type": "draw", "prompt": update["view"]["prompt"]["id"]}


def signatures(events):
    return [event["secret"] for event in events if event["type"] == "move_signed"]


def annex(match, seat=0):
    return match.players[seat].get(f"{match.path}/annex")["events"]


def test_a_signature_follows_its_move_and_is_its_seats_secret_until_the_end(service):
    match = Match.started(service.players(2), visibility="public")
    receipt, draw = position(match)
    body = Device().sign(receipt, draw | {"think_ms": 1_200})

    events = match.players[0].post(f"{match.path}/actions", body)["events"]

    assert types_of(events)[:2] == ["card_drawn", "move_signed"]
    assert events[1]["secret"]["data"] == {"signed": body["signed"]}
    assert signatures(match.events(1)) == [None]
    assert signatures(service.player().get(f"{match.path}/events")["events"]) == [None]
    assert signatures(match.concede_to(0).record()["events"]) == [events[1]["secret"]]


def test_a_signed_move_sent_again_is_stored_once(match):
    body = Device().sign(*position(match))
    for _ in range(2):
        match.players[0].post(f"{match.path}/actions", body)
    assert len(signatures(match.events())) == 1


def test_nulls_and_empty_lists_are_no_part_of_what_is_signed(match):
    body = Device().sign(*position(match)) | {"cards": [], "target": None, "think_ms": None}
    assert signatures(match.players[0].post(f"{match.path}/actions", body)["events"])


def test_a_concession_counts_though_the_game_moved_on_after_it_was_signed(match):
    signed = Device().signature(position(match, 1)[0], CONCEDE)
    match.act(0, "draw")
    events = match.players[1].post(f"{match.path}/concede", {"signed": signed})["events"]
    assert types_of(events)[-3:] == ["player_conceded", "move_signed", "game_finished"]


def older_receipt(match, receipt):
    return receipt | {name: match.events()[-2][name] for name in ("seq", "hash")}


SMALL_ORDER = {"public_key": "01" + "00" * 31, "signature": "01" + "00" * 63}
WRONG = {
    "another action": lambda sign, match, receipt, draw: sign(receipt, draw | {"type": "nope"}),
    "another think_ms": lambda sign, match, receipt, draw: sign(receipt, draw | {"think_ms": 0}),
    "another game": lambda sign, match, receipt, draw: sign(receipt | {"game_id": "0" * 20}, draw),
    "another history": lambda sign, match, receipt, draw: sign(receipt | {"hash": "0" * 64}, draw),
    "a later event": lambda sign, match, receipt, draw: sign(receipt | {"seq": receipt["seq"] + 1}, draw),
    "before the prompt": lambda sign, match, receipt, draw: sign(older_receipt(match, receipt), draw),
    "a key that anyone can sign for": lambda sign, match, receipt, draw: sign(receipt, draw) | SMALL_ORDER,
}


@pytest.mark.parametrize("wrong", WRONG)
def test_a_signature_that_does_not_verify_changes_nothing(match, wrong):
    receipt, draw = position(match)
    signed = WRONG[wrong](Device().signature, match, receipt, draw)

    problem = match.players[0].refused("POST", f"{match.path}/actions", draw | {"signed": signed})

    assert (problem["status"], problem["errors"][0]["pointer"]) == (422, "/signed")
    assert (position(match)[0], annex(match)) == (receipt, [])


def test_a_concession_with_a_wrong_signature_is_refused(match):
    signed = Device().signature(*position(match))
    assert match.players[0].refused("POST", f"{match.path}/concede", {"signed": signed})["status"] == 422
    assert match.view()["status"] == "playing"


def test_a_late_action_keeps_its_signature_and_think_ms_in_the_annex(service):
    match = Match.started(service.players(2), turn_ms=300)
    opened = next(event for event in match.events() if event["type"] == "turn_opened")
    receipt = {"game_id": match.id, "seq": opened["seq"], "hash": opened["hash"]}
    draw = {"type": "draw", "prompt": opened["seq"], "think_ms": 250}
    wait_until(lambda: match.view()["version"] > opened["seq"], "the timeout")
    body = Device().sign(receipt, draw)

    # An unsigned copy that came first must not crowd out the player's own statement.
    for sent in (draw, body, body):
        assert match.players[0].refused("POST", f"{match.path}/actions", sent)["code"] == "too_late"

    kept = [(each["data"]["think_ms"], each["secret"]["data"]["signed"]) for each in annex(match)]
    assert kept == [(250, None), (250, body["signed"])]


def test_an_older_rule_set_takes_a_signed_move_and_stores_no_signature(service):
    host = service.player()
    match = Match([host], host.post("/v1/games", {"rules_version": 2})["view"])
    host.post(f"{match.path}/bots")
    host.post(f"{match.path}/start", {"first_seat": 0})
    events = host.post(f"{match.path}/actions", Device().sign(*position(match)))["events"]
    assert (events[0]["type"], signatures(events)) == ("card_drawn", [])
