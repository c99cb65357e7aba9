"""Sealed seeds, signed moves and the chain, with nothing for the player to do."""

import json
import re

import pytest
from playwright.sync_api import expect

from ninelives.events.seeds import hash_of_seed
from tests.browser.test_getting_to_a_table import game_of
from tests.support.http_games import Match
from tests.support.processes import ninelives


@pytest.mark.slow
@pytest.mark.ci
def test_a_seed_outlasts_a_reload_and_the_proof_shows_whose_key_signed(service, visit):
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

    host.sees("Checked: history, signature, deal, moves", ".checked summary")
    host.find(".checked summary").click()
    host.find("[name=statement]").fill("I am Mina")
    verified = ninelives("verify", host.download("Download the proof"))
    assert (verified.returncode, "1 kept receipt" in verified.stdout) == (0, True), verified.stdout
    assert re.search(r"signed 1 of seat 0's moves, has signed this ending.*I am Mina", verified.stdout)
    assert mina.get(f"{path}/verdict")["sealed_seats"] == [0, 1]

    elsewhere = visit(f"game/{view['id']}", mina)
    expect(elsewhere.find(".checked summary")).to_have_text("Checked: history, signature")


@pytest.mark.slow
def test_a_player_who_sat_down_on_a_laptop_is_dealt_in_on_their_phone(service, visit):
    match, mina = Match.lobby(service.players(1), visibility="public"), service.player("Mina")
    laptop = visit(f"game/{match.id}", mina)
    laptop.click("Take a seat")
    laptop.sees("Sealed")
    phone = visit(f"game/{match.id}", mina, phone=True)
    phone.sees("Sealed")
    laptop.page.close()
    match.players[0].post(f"{match.path}/start", {"first_seat": 1})
    phone.sees("Your turn")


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


@pytest.mark.slow
def test_a_tab_that_has_long_been_hidden_calls_its_player_and_does_not_answer_for_them(service, visit):
    match = Match.lobby(service.players(2))
    guest = visit(f"game/{match.id}", match.players[1])
    guest.sees("Sealed")
    guest.set_hidden(True)
    guest.page.evaluate("() => { const { now } = Date; Date.now = () => now() + 61_000; }")
    asked = len(guest.requests)
    match.players[0].post(f"{match.path}/start", {"first_seat": 1})
    expect(guest.page).to_have_title("● Your table is ready with Player 0 · Nine Lives")
    assert not [each.url for each in guest.requests[asked:] if f"{match.id}/stream" in each.url]
    guest.set_hidden(False)
    guest.sees("Your turn")


def test_an_update_that_was_not_signed_is_not_shown(service, visit):
    match = Match.started(service.players(2))
    update = match.players[0].get(f"{match.path}/events")
    update["events"][-1]["at_ms"] += 1
    visitor = visit(None, match.players[0])
    frame = f"event: update\ndata: {json.dumps(update)}\n\n"
    visitor.page.route("**/stream?*", lambda route: route.fulfill(body=frame))
    # A stream that is slow to begin is joined by long polls.
    visitor.page.route("**/events?*", lambda route: route.fulfill(json=update))
    visitor.go(f"game/{match.id}").sees("do not match what it signed")
