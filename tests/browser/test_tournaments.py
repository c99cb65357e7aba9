"""A tournament's page, for its players and its organiser."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import Cup, void
from tests.browser.test_presses import STAMPS
from tests.browser.visitors import PHONE, SIDEWAYS
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
# Draws, or hides a Kitten at the bottom, if the page offers either. Says whether four cards have been drawn.
PRESS = """() => {
  const named = (words) => [...document.querySelectorAll(".mine[aria-busy=false] button:enabled")]
    .find((each) => each.textContent.startsWith(words));
  (named("Hide it") ?? named("Bottom") ?? named("Draw"))?.click();
  return document.querySelector(".story")?.textContent.split(" draws ").length > 4;
}"""


@pytest.mark.ci
def test_a_whole_tournament_in_browsers_one_of_which_closes_after_checking_in(service, visit):
    clocks = {"turn_ms": 3_000, "choice_ms": 6_000, "nope_ms": 2_000, "grace_ms": 500}
    cup = Cup(service.player("Olu"), [], check_in_ms=600_000, options=clocks, visibility="private")
    players, visitors = {each.id: each for each in service.players(4)}, {}
    for player, size in zip(players.values(), [PHONE, SIDEWAYS] * 2, strict=True):
        visitors[player.id] = visitor = visit(None, player, phone=size)
        # Every press is then long after its button has settled. On a busy machine one may miss its clock.
        visitor.context.add_init_script(STAMPS + "stampMs = 1e12")
        visitor.tolerate("status of 409 .*/(actions|ready)")
        visitor.go(cup.route).click("Join")
        visitor.sees("You are entered")
    cup.start()

    def check_in(player_id):
        visitors[player_id].go(cup.route).click("Go to your table")
        with visitors[player_id].page.expect_response("**/join"):
            visitors[player_id].click("Check in")

    def play(table):
        present = [visitors[each] for each in table["player_ids"] if not visitors[each].page.is_closed()]
        wait_until(lambda: min(each.page.evaluate(PRESS) for each in present), "four draws", timeout_s=60)
        present[0].click("Concede")
        present[0].confirm("Concede")

    first, second = cup.tables(1)
    gone, partner = first["player_ids"]
    check_in(gone)
    visitors[gone].page.close()
    check_in(partner)
    play(first)

    def check_in_and_play(table):
        for each in table["player_ids"]:
            check_in(each)
        play(table)

    check_in_and_play(second)
    visitors[gone].open_tab()
    for table in cup.tables(2):
        check_in_and_play(table)

    winner_id = wait_until(lambda: cup.read()["winner_id"], "the winner")
    tables = [table for each in cup.organiser.get(f"{cup.path}/rounds")["items"] for table in each["tables"]]
    assert [sorted(each["places"]) for each in tables] == [[1, 2]] * 4
    verdicts = [cup.organiser.get(f"/v1/games/{each['game_id']}/verdict") for each in tables]
    assert all(each["sound"] for each in verdicts)
    assert gone in verdicts[0]["missed_reveals"]
    # Those who checked in last were dealt in with their seeds, and signed their moves.
    for table, verdict in zip(tables[1:], verdicts[1:], strict=True):
        assert table["player_ids"][-1] in verdict["sealed_by"]
    assert not any(seat["unsigned"] for each in verdicts for seat in each["authorship"])
    for visitor in visitors.values():
        visitor.click("Back to the tournament")
        visitor.sees(f"Won by {players[winner_id].get('/v1/me')['name']}.")
    visitors[gone].go(f"replay/{first['game_id']}").sees("so the deal was made without it.")


def test_every_round_shows_with_places_points_tiebreaks_and_a_voiding(service, visit, size):
    cup = Cup(service.player("Olu"), service.players(4)).start()
    kept, voided = (each.concede_to(1) for each in cup.dealt(1))
    for match in cup.dealt(2):
        match.concede_to(0)
    wait_until(lambda: cup.read()["winner_id"])
    other, complainant = (visit("rules", each, phone=size) for each in voided.players)
    for visitor in (other, complainant):
        visitor.sees("Friday night: it is over.", "#calls")
    void(voided, cup.organiser)
    for visitor in (other, complainant):
        visitor.sees("Friday night: a game was voided. You are now ranked", "#calls")
        visitor.click("Dismiss")
    complainant.sees("Your dispute was upheld, and the game voided.", "#calls")
    other.sees("A ruling has voided your game with Player", "#calls")
    service.key("operator").post(f"/v1/players/{cup.read()['winner_id']}/suspend", {"reason": "Collusion."})
    for visitor in (other, complainant):
        visitor.tolerate("status of 403")

    onlooker = visit(cup.route, phone=size)
    onlooker.sees(", who is now suspended.")
    expect(onlooker.find(".round h2")).to_have_text(["Round 2", "Round 1"])
    tables = onlooker.find(".round").last.locator(".tables > li")
    names = [each["name"] for each in kept.view()["players"]]
    expect(tables.first.locator("li")).to_have_text([f"1st{names[1]}12 points", f"2nd{names[0]}0 points"])
    expect(tables.last).to_contain_text("Voided: no points")
    expect(tables.last.get_by_role("link", name="Replay")).to_have_attribute("href", f"#/replay/{voided.id}")
    columns = ("points", "wins", "opponent_points", "played")
    expect(onlooker.find("td:nth-child(n + 3)")).to_have_text(
        [str(each[name]) for each in cup.read()["standings"] for name in columns]
    )
    expect(onlooker.find("tbody tr").first).to_contain_text("Suspended")
    assert onlooker.fits()


def test_an_organiser_corrects_it_is_told_of_a_dispute_and_removes_a_player(service, visit, size):
    olu, mina, yuki = (service.player(name) for name in ("Olu", "Mina", "Yuki"))
    cup = Cup(olu, [mina], name="Firday")
    organiser, entrant = visit(cup.route, olu, phone=size), visit("rules", mina, phone=size)
    expect(organiser.button("Start the tournament")).to_be_disabled()
    organiser.page.get_by_text("Correct the name or the start").click()
    organiser.fill("Name", "Friday")
    organiser.fill("Start", "2020-01-01T10:00")
    organiser.click("Save")
    organiser.sees("Choose a start that is still to come", "#toast")
    start = (datetime.now().astimezone() + timedelta(days=2)).replace(second=0, microsecond=0)
    organiser.fill("Start", f"{start:%Y-%m-%dT%H:%M}")
    organiser.click("Save")
    organiser.sees("Friday", "h1")
    assert cup.read()["starts_at_ms"] == start.timestamp() * 1_000
    entrant.sees("Friday: corrected. It starts on", "#calls")
    organiser.fill("Name", "Saturday")
    organiser.click("Save")
    entrant.sees("Saturday: corrected.", "#calls")

    yuki.post(f"{cup.path}/join")
    cup.players[yuki.id] = yuki
    [match] = cup.start().dealt(1)
    yuki.post(f"{match.path}/disputes", {"seq": 1, "reason": "Mina has a helper."})
    organiser.sees("a dispute was opened.", "#calls")
    organiser.sees("Mina has a helper.")
    expect(organiser.page.get_by_text("Correct the name")).to_have_count(0)
    organiser.page.get_by_text("Remove a player").click()
    organiser.page.get_by_label("Player").select_option(label="Mina")
    organiser.click("Remove")
    organiser.sees("Mina will forfeit", "dialog")
    organiser.confirm("Remove")
    organiser.sees("MinaRemoved", "tbody")
    assert match.view()["winner"] == match.players.index(yuki)
    entrant.go(cup.route).sees("The organiser has removed you.")
    expect(entrant.button("Join")).to_have_count(0)


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_a_lost_seat_and_the_last_round_offer_no_way_in(service, visit, visibility):
    absent, *others = players = service.players(3)
    cup = Cup(absent, players, rounds=1, table_size=3, check_in_ms=3_000, visibility=visibility).start()
    path = f"/v1/games/{cup.tables(1)[0]['game_id']}"
    for each in others:
        each.post(f"{path}/join")
    wait_until(lambda: others[0].get(path)["status"] == "playing", "the deal")
    visitor = visit(None, absent, phone=True)
    visitor.tolerate(f"status of 404 .*{path}$")
    visitor.go(cup.route).sees("You have lost your seat in this round.")
    ways_in = visitor.find("main a").filter(has_text=re.compile("Go to your table|Open|Referee|Watch"))
    expect(ways_in).to_have_text(["Watch"] * (visibility == "public"))
    latecomer = visit(cup.route, service.player(), phone=True)
    latecomer.sees("The last round is seated, so nobody can join.")
    expect(latecomer.button("Join")).to_have_count(0)

    others[0].post(f"{path}/concede")
    visitor.sees("Player 0 did not play0 points", ".tables")
    if visibility == "public":
        # The absent player is the organiser, who was drawn at this table and so cannot referee it.
        visitor.click("Replay")
        visitor.sees("which unseats Player 0.", ".moves")


def test_a_tournament_that_nobody_came_to_names_no_winner(service, visit):
    cup = Cup(service.player(), service.players(2), rounds=1, check_in_ms=1_000).start()
    visitor = visit(cup.route, phone=True)
    visitor.sees("no game was played, so nobody won.")
    visitor.sees("Cancelled: no points", ".tables")
