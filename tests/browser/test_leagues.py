"""Ratings, tournaments, blocks and reports."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browser.test_getting_to_a_table import game_of
from tests.support.http_games import Match
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


def test_a_rated_match_moves_the_rating(own):
    mina = own.player("Mina")
    visitor = own.visit("", mina, phone=True)
    visitor.click("Rated match")
    visitor.sees("Rated matchLooking for")
    expect(visitor.button("Add a bot")).to_have_count(0)
    path = game_of(visitor)
    view = mina.get(path)
    others = own.players(view["max_players"] - 1)
    for other in others:
        other.post("/v1/quick-match", {"rated": True, "options": view["options"]})
    expect(visitor.find(".hand")).to_be_visible()
    for other in others:
        other.post(f"{path}/concede")
    visitor.click("Standings")
    visitor.click("Ratings")
    rating = wait_until(lambda: (found := mina.get(f"/v1/players/{mina.id}/rating"))["played"] and found)
    visitor.sees(f"{rating['rating']}rating", ".scores")
    visitor.go(f"player/{mina.id}").sees(f"Place 1 of {len(others) + 1}+")


def test_a_tournament_is_made_joined_refereed_and_followed_with_no_account(own):
    organiser = own.visit("tournaments", own.player("Olu"))
    organiser.click("Make a tournament")
    organiser.fill("Name", "<b>Friday</b>")
    organiser.page.get_by_label("Rounds").select_option("1")
    organiser.click("Make the tournament")
    organiser.sees("Nobody has joined yet.")
    route = organiser.page.url.partition("#/")[2]
    path = f"/v1/{route.replace('/', 's/')}"

    mina, onlooker = own.visit(route, phone=True), own.visit(route)
    mina.click("Join")
    mina.fill("Your name", "Mina")
    mina.press("Enter")
    mina.sees("You are entered")
    yuki = own.player("Yuki")
    yuki.post(f"{path}/join")
    organiser.sees("2 players")
    organiser.click("Start the tournament")
    organiser.confirm("Yes, go ahead")

    mina.sees("Your table is ready with Yuki", "#calls")
    mina.click("Go to the table")
    expect(mina.page.get_by_role("timer")).to_contain_text(":")
    mina.click("Check in")
    expect(mina.page.get_by_text("Not checked in")).to_have_count(1)
    table = game_of(mina)
    yuki.post(f"{table}/join")
    expect(mina.find(".hand")).to_be_visible()
    yuki.post(f"{table}/disputes", {"seq": 1, "reason": "I have to go."})

    organiser.click("Review")
    organiser.sees("I have to go.")
    organiser.page.get_by_text("Forfeit a player").click()
    organiser.click("Forfeit Yuki")
    organiser.confirm("Forfeit")
    organiser.sees("Verified")
    mina.sees("The deal waited for your sealed seed.")
    mina.click("Back to the tournament")
    onlooker.sees("Won by Mina.")
    expect(onlooker.find("h1")).to_have_text("<b>Friday</b>")
    rows = csv.DictReader(io.StringIO(onlooker.download("Download as CSV").read_text("utf-8-sig")))
    assert [row["name"] for row in rows] == ["Mina", "Yuki"]


def test_a_player_is_blocked_reported_and_suspended(own):
    mina, troll = own.player("Mina"), own.player("Troll")
    match = Match.started([mina, troll])
    visitor = own.visit(f"game/{match.id}", mina, phone=True)
    visitor.page.get_by_text("Clocks and players").click()
    visitor.click("Troll")
    visitor.click("Block")
    visitor.sees("Blocked")
    assert [each["player_id"] for each in mina.get("/v1/me/blocks")["items"]] == [troll.id]
    visitor.fill("What did they do?", "<i>Rude</i>")
    visitor.click("Send the report")
    visitor.confirm("Send")
    visitor.sees("Your report is with the staff.", "#toast")
    visitor.click("Account")
    visitor.click("Unblock")
    wait_until(lambda: not mina.get("/v1/me/blocks")["items"])

    desk = own.visit(None).sign_in(own.key("operator"))
    desk.click("Reports")
    desk.sees("Mina reported Troll")
    desk.sees("<i>Rude</i>")
    desk.click("Uphold")
    desk.confirm("Close the report")
    desk.sees("There are no open reports.")
    desk.click("Closed")
    desk.click("Troll")
    desk.fill("Reason, which the player sees", "Insults")
    desk.click("Suspend")
    desk.confirm("Suspend")
    desk.sees("Suspended until")

    suspended = own.visit(None, None)
    suspended.tolerate("status of 403")
    account = {"id": troll.id, "token": troll.token, "name": "Troll"}
    suspended.go("").page.evaluate("(who) => localStorage['ninelives.player'] = JSON.stringify(who)", account)
    suspended.go("standings").sees("Insults")
    suspended.go("account").ready("Erase my account")
    desk.click("Reinstate")
    wait_until(lambda: troll.send("GET", "/v1/me").is_success)


def test_the_desk_names_each_disputes_game_and_says_which_are_paused(own):
    match = Match.started([own.player("Mina"), own.player("Yuki")], visibility="public")
    match.players[0].post(f"{match.path}/disputes", {"seq": 1, "reason": "Why?"})
    key = own.key("auditor")
    desk, watcher = own.visit(None).sign_in(key), own.visit("watch", own.player())
    desk.sees("RunningMina and Yuki", ".rows")
    key.post(f"{match.path}/pause")
    desk.sees("PausedMina and Yuki", ".rows")
    desk.sees("1 game paused, with players waiting.")
    watcher.find(".rows").get_by_role("link", name="Watch").click()
    watcher.sees("You are watching.")
