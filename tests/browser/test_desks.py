"""What staff and players are shown of suspensions, evidence, signatures and each other."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import with_a_late_nope, with_three_signers
from tests.support.http_games import Match
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
WEEK_MS = 7 * 86_400_000


def case_of(match, seat, seq):
    dispute = match.players[seat].post(f"{match.path}/disputes", {"seq": seq, "reason": "That was not me."})
    return f"replay/{match.id}?dispute={dispute['id']}"


def test_a_report_waits_and_a_rename_leaves_the_suspension_as_it_was_typed(own, size):
    mina, troll, key = own.player("Mina"), own.player("Troll"), own.key("operator", name="Day desk")
    mina.post("/v1/reports", {"player_id": troll.id, "reason": "A rude name."})
    desk = own.visit(None, phone=size).sign_in(key)
    desk.click("1 report to read.")
    desk.click("Troll")
    desk.fill("Reason, which the player sees", "Insults")
    desk.page.get_by_label("Length").select_option("7 days")
    desk.fill("Name", "Guest")
    desk.click("Rename")
    desk.sees("Day desk renamed them from Troll to Guest.")
    desk.click("Suspend")
    desk.sees("Suspend this player for 7 days?Guest will forfeit their running games", "dialog")
    desk.confirm("Suspend")
    desk.sees("Suspended until")
    [held] = key.get("/v1/suspensions")["items"]
    assert (held["reason"], round((held["until_ms"] - held["since_ms"]) / WEEK_MS, 2)) == ("Insults", 1)

    desk.go("arbiter?status=reports").sees("Mina reported Troll, who is now Guest")
    desk.click("Suspended")
    desk.sees(re.compile("Guest is suspended until .*InsultsBy Day desk"))
    assert desk.fits()
    desk.click("Guest")
    desk.click("Reinstate")
    desk.sees("Day desk reinstated them.")
    desk.go("arbiter?status=suspended").sees("Nobody is suspended.")


def test_a_withheld_answer_is_called_withheld_and_the_arbiter_is_warned(service, visit, size):
    match = with_a_late_nope(service, service.players(2))
    arbiter = visit(None, phone=size).sign_in(service.key("auditor")).go(match.case)
    arbiter.sees("RefusedWithheld until the game ends", ".case")
    arbiter.sees("No answer counted.", ".windows")
    arbiter.sees("Refused answers are withheld until the game ends.", ".windows")
    expect(arbiter.find("main")).not_to_contain_text("Nobody answered")
    arbiter.choose("Reject")
    arbiter.fill("Note to the player", "There was no Nope.")
    arbiter.click("Give the final ruling")
    arbiter.sees("so a late Nope would not show", "dialog")
    arbiter.confirm("Cancel")

    match.concede_to(0)
    arbiter.sees("Player 1 sends Nope: refused", ".case")
    arbiter.sees(f"Player 1 disputes event {match.window}.", "[aria-label=Annex]")
    expect(arbiter.find("main")).not_to_contain_text(re.compile("[Ww]ithheld|UTC"))


def test_the_evidence_asks_no_answer_of_a_player_in_anothers_turn(service, visit, size):
    match = Match.started(service.players(2))
    draw = match.act(0, "draw")["events"][0]["seq"]
    visitor = visit(case_of(match, 1, draw), match.players[1], phone=size)
    visitor.sees("WhosePlayer 0", ".case")
    expect(visitor.find(".prompt").first.locator("dt")).to_have_text(["Whose", "Clock"])


def test_the_replay_and_the_evidence_say_which_key_signed_each_move(service, visit, size):
    match = with_three_signers(service, visit)
    match.device.sees("in your seat came from another device", ".news")
    signers = ["Signed by the usual key"] * 2 + ["Signed by another key", "Not signed"]

    def says(visitor, expected):
        for seq, words in zip(match.draws, expected, strict=True):
            line = visitor.find(".moves li").filter(has=visitor.page.get_by_text(str(seq), exact=True))
            expect(line.locator(".note")).to_have_text(words)

    own, other = (visit(f"replay/{match.id}", each, phone=size) for each in match.players)
    says(own, signers)
    says(other, ["Signed"] * 3 + ["Not signed"])
    cases = [case_of(match, 0, seq) for seq in match.draws[1:]]
    match.concede_to(0)
    other.sees("Verified")
    says(other, signers)
    keys = match.players[0].get(f"{match.path}/verdict")["authorship"][0]["keys"]
    usual, second = (each["public_key"][:8] for each in keys)
    other.sees(f"Mina: 2 moves signed by {usual}, 1 move signed by {second} and", ".lists")
    endings = [f", {usual}.", f", {second}.", ", so it rests on the server's word."]
    for case, signer, ending in zip(cases, signers[1:], endings, strict=True):
        own.go(case).sees(f"Signature{signer}{ending}", ".case")
        own.sees(signer, ".now")


def test_history_and_a_replay_lead_to_block_and_report(service, visit, size):
    mina, yuki = players = [service.player(name) for name in ("Mina", "Yuki")]
    match = Match.started(players).concede_to(0)
    visitor = visit("", mina, phone=size)
    visitor.click("Yuki")
    visitor.ready("Block")
    visitor.click("See the game")
    visitor.find("h1").get_by_role("link", name="Yuki").click()
    visitor.fill("What did they do?", "Stalling")
    with visitor.page.expect_response("**/v1/reports") as reply:
        visitor.click("Send the report")
        visitor.confirm("Send")
    sent = reply.value.request.post_data_json
    assert (sent["player_id"], sent["game_id"]) == (yuki.id, match.id)


def test_a_device_that_has_a_name_takes_a_sign_in_code(service, visit, size):
    mina, guest = service.player("Mina"), service.player("Guest")
    visitor = visit("account", guest, phone=size)
    visitor.tolerate("status of 4(01|22)")
    for code in ("WRONG", mina.post("/v1/me/sign-in-codes")["code"]):
        assert guest.send("GET", "/v1/me").is_success
        visitor.fill("Sign-in code", code)
        visitor.click("Sign in")
        visitor.sees("This is the only device of Guest, so you will lose that player", "dialog")
        visitor.confirm("Sign in")
        visitor.sees(re.compile("That code is wrong|Welcome back, Mina"), "body")
    visitor.sees("Welcome back, Mina")
    wait_until(lambda: guest.send("GET", "/v1/me").status_code == 401, "the old token's end")
    visitor.go("account").sees("Chrome on LinuxThis one")
