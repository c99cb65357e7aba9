"""The page is never stale, and never loses what was typed or chosen."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import draw_until_a_kitten, in_a_window, with_a_late_nope
from tests.support.bad_link import bad_link
from tests.support.http_games import Match

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("moment", ["turn", "window"])
def test_a_silent_cut_shows_within_five_seconds_and_is_mended(service, visit, moment):
    players = service.players(3)
    match = in_a_window(players, {}) if moment == "window" else Match.started(players)
    with bad_link(service.url, round_trip_ms=(0, 0), stalls=0, resets=0) as link:
        visitor = visit(f"game/{match.id}", players[moment == "window"], url=link.url, phone=True)
        visitor.tolerate("net::ERR_")
        visitor.ready("Allow" if moment == "window" else "Draw")
        link.silence()
        cut_s = time.monotonic()
        visitor.page.wait_for_function("() => document.querySelector('#link p')")
        assert time.monotonic() - cut_s < 5
        players[2].post(f"{match.path}/concede")
        visitor.sees("Player 2 concedes,", ".story")
        expect(visitor.find("#link p")).to_have_count(0)
        # The browser's idle connections were dead too, and it did not try them one by one.
        assert sum(f"{match.id}/stream?" in each.url for each in visitor.requests) <= 3
        visitor.page.close()


def test_a_choice_made_while_another_is_on_its_way_is_not_dropped_in_silence(service, visit):
    match = in_a_window(service.players(3), {1: "nope"})
    visitor = visit(f"game/{match.id}", match.players[1])
    visitor.page.route("**/actions", lambda route: None)
    visitor.click("Allow")
    visitor.sees("Sending Allow")
    visitor.click("Nope!")
    visitor.sees("Allow is still on its way, so Nope was not sent.", "#toast")


def test_a_rematch_offer_reaches_home_and_goes_when_it_is_withdrawn(service, visit):
    match = Match.started(service.players(2)).concede_to(0)
    home, table = (visit(route, match.players[1]) for route in ("", f"game/{match.id}"))
    home.sees("Lost")
    table.sees("Player 0 wins")
    match.players[0].post(f"{match.path}/rematch")
    home.sees("Player 0 asked for a rematch.", "#calls")
    table.sees("Player 0 asked for a rematch.")
    match.players[0].delete(f"{match.path}/rematch")
    expect(home.find("#calls")).to_be_empty()
    expect(table.find(".ending [role=status]")).to_be_empty()
    match.players[0].post(f"{match.path}/rematch")
    home.click("Accept")
    expect(home.find(".hand")).to_be_visible()


def test_home_goes_on_updating_after_show_more_and_outlasts_a_failed_refresh(service, visit):
    players = service.players(2)
    for _ in range(6):
        Match.started(players).concede_to(0)
    visitor = visit("", players[0], phone=True)
    won = visitor.page.get_by_text("Won", exact=True)
    history = visitor.find("section:has(> h2:text('History'))")
    history.get_by_role("button", name="Show more").click()
    expect(won).to_have_count(6)
    visitor.fill("Have an invite code?", "ABCD")
    visitor.tolerate("status of 500")
    visitor.page.route("**/v1/lobbies*", lambda route: route.fulfill(status=500))
    visitor.sees("Reconnecting", "#link")
    visitor.page.unroute("**/v1/lobbies*")
    Match.started(players).concede_to(0)
    expect(won).to_have_count(7)
    expect(visitor.find("#link p")).to_have_count(0)
    expect(visitor.page.get_by_label("Have an invite code?")).to_have_value("ABCD")

    Match.started(players)
    visitor.page.evaluate("scrollTo(0, 0)")
    expect(visitor.find(".own-games").get_by_text("Your move")).to_be_in_viewport()


def test_public_tables_go_past_twenty_and_show_their_clocks(new_service, visit):
    service = new_service()
    for _ in range(21):
        Match.lobby(service.players(1), visibility="public", choice_ms=45_000)
    visitor = visit("", service.player(), url=service.url)
    visitor.click("Show more")
    expect(visitor.page.get_by_text("10 min a turn · 10 min to Nope · 45 s to choose")).to_have_count(21)
    visitor.page.close()


def test_an_invitation_notices_its_table_filling(service, visit):
    match = Match.lobby(service.players(1), max_players=2)
    visitor = visit(f"join/{match.invite['invite_code']}", service.player())
    visitor.ready("Take a seat")
    service.player().post(f"{match.path}/join", match.invite)
    visitor.sees("Every seat is taken.")
    expect(visitor.button("Take a seat")).to_have_count(0)


def test_a_dispute_keeps_its_event_and_its_words_while_its_writer_is_called_to_the_table(service, visit):
    match = Match.started(service.players(2))
    visitor = visit(f"replay/{match.id}", match.players[1], phone=True)
    visitor.click("Dispute this moment")
    heading = visitor.find("form.flagged h2").inner_text()
    visitor.fill("What went wrong?", "Half a thought")
    visitor.click("Previous move")
    while match.view()["prompt"]["waiting_for"] == [0]:
        match.move(match.view()) if match.view()["prompt"]["kind"] != "turn" else match.act(0, "draw")
    visitor.sees("Your move with Player 0", "#calls")
    expect(visitor.find("#calls a")).to_be_in_viewport()
    visitor.sees("Player 0 draws", ".moves")
    visitor.click("Go to the table")
    visitor.click("Look back")
    expect(visitor.find("form.flagged h2")).to_have_text(heading)
    expect(visitor.page.get_by_label("What went wrong?")).to_have_value("Half a thought")


def test_a_draft_ruling_outlasts_a_pause_and_the_ruling_reaches_the_player(service, visit):
    match = with_a_late_nope(service, service.players(2))
    player = visit("rules", match.players[1])
    arbiter = visit(None).sign_in(service.key("auditor")).go(match.case)
    arbiter.choose("Uphold")
    arbiter.fill("Note to the player", "The line was slow.")
    arbiter.click("Pause the game")
    arbiter.ready("Resume the game")
    arbiter.page.reload()
    arbiter.click("Give the final ruling")
    arbiter.confirm("Rule")
    arbiter.sees("The game is still paused")
    player.click("Read the ruling")
    player.sees("upheld it:The line was slow.")
    expect(player.find("#calls")).not_to_contain_text("Your dispute")
    arbiter.click("Back to the open disputes")
    arbiter.find(".backlog").get_by_text("paused").click()
    arbiter.find(f"a[href$='{match.id}']").click()
    arbiter.click("Resume the game")
    arbiter.sees("Still running")


def test_reading_a_card_keeps_the_kittens_depth(service, visit):
    match = Match.started(service.players(2))
    draw_until_a_kitten(match, 1)
    visitor = visit(f"game/{match.id}", match.players[1], phone=True)
    expect(visitor.page.get_by_role("slider")).to_be_focused()
    visitor.click("Bottom")
    where = visitor.find(".where").inner_text()
    visitor.find(".hand button").first.click()
    expect(visitor.find(".about")).to_be_visible()
    expect(visitor.find(".where")).to_have_text(where)


def test_an_edited_name_is_kept_and_an_older_tab_does_not_put_the_old_one_back(service, visit):
    mina = service.player("Mina")
    visitor = visit("", mina)
    visitor.sees("Welcome back, Mina.")
    older, visitor.page = visitor.page, visitor.context.new_page()
    visitor.go("account").fill("Your name", "Wilhelmina")
    visitor.click("Rules")
    visitor.click("Account")
    visitor.sees("Not saved yet.")
    visitor.click("Save")
    visitor.sees("Your name is saved.", "#toast")
    visitor.page = older
    visitor.sees("Welcome back, Wilhelmina.")
    visitor.click("Create a table")
    visitor.sees("New table")
    assert mina.get("/v1/me")["name"] == "Wilhelmina"
