"""Grace, sealed seeds and the chain."""

import json

import pytest
from playwright.sync_api import expect

from ninelives.events.seeds import hash_of_seed
from tests.browser.test_getting_to_a_table import game_of
from tests.support.http_games import Match
from tests.support.processes import ninelives


@pytest.mark.slow
def test_sealed_seeds_outlast_a_reload_and_the_receipts_agree_with_the_record(service, visit):
    mina = service.player("Mina")
    host = visit("new", mina, phone=True)
    host.click("Open the table")
    host.sees("Private table")
    path = game_of(host)
    invitation = {"invite_code": mina.get(path)["invite_code"]}
    yuki = service.player("Yuki")
    yuki.post(f"{path}/join", invitation | {"seed_hash": hash_of_seed("a" * 32)})
    host.page.reload()
    expect(host.page.get_by_text("Sealed", exact=True)).to_have_count(2)

    host.click("Deal")
    host.sees("the deal waits for Yuki.")
    expect(host.button("Leave").or_(host.button("Deal"))).to_have_count(0)
    assert host.fits()
    view = yuki.post(f"{path}/ready", {"seed": "a" * 32, "next_seed_hash": "b" * 64})["view"]
    while view["prompt"]["waiting_for"] == [1]:
        offer = view["you"]["actions"][-1]
        choices = {name: values[-1] for name, values in offer["choose"].items()}
        view = yuki.post(f"{path}/actions", offer["body"] | choices)["view"]
    host.click("Draw")
    host.sees("Mina draws", ".story")
    yuki.post(f"{path}/concede")

    host.sees("The server signed that chain.The deal waited for your sealed seed.", ".checked")
    host.find(".checked summary").click()
    verified = ninelives("verify", host.download("Download the proof"))
    assert (verified.returncode, "1 kept receipt" in verified.stdout) == (0, True), verified.stdout
    host.click("Watch the replay")
    host.sees("For Mina and Yuki, the deal was beyond anyone's choosing.")
    record = mina.get(f"{path}/record")
    drawn = [each["data"] for each in record["events"] if each["type"] == "card_drawn"]
    assert drawn[-1]["think_ms"] > 0


@pytest.mark.slow
def test_a_ready_check_is_answered_from_any_page(service, visit):
    match = Match.lobby(service.players(1), visibility="public", ready_check=True)
    guest = visit(f"game/{match.id}", service.player())
    guest.click("Take a seat")
    expect(guest.find(".rows .pill.good")).to_have_text("Sealed")
    guest.click("Rules")
    guest.sees("How to play")
    match.players[0].post(f"{match.path}/start", {"first_seat": 1})
    guest.sees("Your move with Player 0", "#calls")


def test_an_update_that_was_not_signed_is_not_shown(service, visit):
    match = Match.started(service.players(2))
    update = match.players[0].get(f"{match.path}/events")
    update["events"][-1]["at_ms"] += 1
    visitor = visit(None, match.players[0])
    frame = f"event: update\ndata: {json.dumps(update)}\n\n"
    visitor.page.route("**/stream?*", lambda route: route.fulfill(body=frame))
    visitor.go(f"game/{match.id}").sees("do not match what it signed")
