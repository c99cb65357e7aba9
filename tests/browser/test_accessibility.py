"""axe-core on every screen. Each is also saved as a picture in the test's folder, to be looked at."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import Cup, draw_until_a_kitten, void, with_a_late_nope, with_three_signers
from tests.browser.visitors import SIDEWAYS
from tests.support.http_games import Match

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
AXE = Path(__file__).parents[2] / "clients/javascript/node_modules/axe-core/axe.min.js"
FAULTS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`))"""


def players_screens(service, visit):
    mina, *others = players = [service.player(name) for name in ("Mina", "Tomás", "Yuki", "Olu")]
    yield "welcome", visit(""), "Played before?"
    visitor = visit("rules", mina)
    yield "rules", visitor, "The cards"
    yield "missing", visitor.go("nowhere"), "Nothing here"
    yield "new", visitor.go("new"), "A choice"
    lobby = Match.lobby(others[:2], visibility="public", grace_ms=2_000)
    yield "invitation", visitor.go(f"join/{lobby.invite['invite_code']}"), "You are invited"
    own = Match.lobby(players[:2], visibility="public")
    mina.post(f"{own.path}/bots")
    yield "lobby", visitor.go(f"game/{own.id}"), "Sealed"

    match = Match.dealt(players, {0: "favor", 1: "attack"}, visibility="public")
    visitor.go(f"game/{match.id}").pick("favor")
    yield "picker", visitor, "Play Favor"
    visitor.click("Cancel")
    match.act(0, "play", cards=["favor"], target=1)
    other = visit(f"game/{match.id}", others[0])
    yield "window", other, "plays Favor"
    for seat in (1, 2, 3):
        match.act(seat, "allow")
    match.act(1, "give", card="attack")
    yield "news", visitor, "gives Attack"
    visitor.click("Concede")
    yield "dialog", visitor, "Your turn"
    visitor.confirm("Cancel")
    yield "home", visitor.go(""), "Your move"
    yield "watch", visitor.go("watch"), "10 min a turn"
    yield "watching", visit(f"game/{match.id}", service.player()), "You are watching."
    draw_until_a_kitten(match, 1)
    yield "kitten", other, "Hide the Kitten"
    match.concede_to(1)
    other.find(".checked summary").click()
    yield "ending", other, "You win!"
    other.click("Rematch")
    yield "rematch", other, "Waiting for Mina"
    visitor.go(f"replay/{match.id}").click("Dispute this moment")
    visitor.sees("asked for a rematch", "#calls")
    yield "replay", visitor, "What went wrong?"
    yield "standings", visitor.go("standings"), "Tomás"
    yield "player", visitor.go(f"player/{others[0].id}"), "Send the report"
    mina.send("PUT", f"/v1/me/blocks/{others[2].id}")
    visitor.go("account").click("Sign in another device")
    yield "account", visitor, "Whoever has it"
    visitor.go("").click("Quick match")
    yield "looking", visitor, "Looking for 1 opponent"
    yield "private", visit(f"replay/{match.id}"), "A private game"


def organisers_screens(service, visit):
    olu, *players = [service.player(name) for name in ("Olu", "Mina", "Tomás", "Yuki", "Sam", "Sam")]
    organiser = visit("tournaments/new", olu)
    yield "new-tournament", organiser, "Time to check in"
    cup = Cup(olu, players, rounds=3, table_size=3)
    yield "tournaments", organiser.go("tournaments"), "Friday night"
    organiser.go(cup.route)
    for words in ("Correct the name or the start", "Remove a player"):
        organiser.page.get_by_text(words).click()
    yield "open-tournament", organiser, "5 players"
    _, second = (each.concede_to(0) for each in cup.start().dealt(1))
    cup.tables(2)
    void(second, olu)
    olu.post(f"{cup.path}/withdraw", {"player_id": players[-1].id})
    organiser.sees("Removed")
    yield "tournament", organiser, "Voided"
    entrant = visit(cup.route, players[0])
    yield "entrant", entrant, "Round 2"
    entrant.click("Go to your table")
    yield "check-in", entrant, "Not checked in"
    yield "ratings", entrant.go("standings?by=rating"), "provisional"
    yield "own-record", entrant.go(f"player/{players[0].id}"), "Rated games"

    match = with_a_late_nope(service, players[:2])
    players[0].post(
        "/v1/reports", {"player_id": players[1].id, "game_id": match.id, "reason": "A rude name."}
    )
    key = service.key("operator", live=True, name="Day desk")
    key.post(f"{match.path}/pause")
    arbiter = visit("arbiter")
    yield "staff-key", arbiter, "Staff key"
    yield "desk", arbiter.sign_in(key), "PausedMina"
    arbiter.go(match.case).click("Show the evidence")
    yield "case", arbiter, "On offer"
    key.send("PATCH", f"/v1/players/{players[1].id}", {"name": "Tom"})
    yield "reports", arbiter.go("arbiter?status=reports"), "A rude name."
    yield "moderation", arbiter.go(f"player/{players[1].id}"), "Lock the name"
    arbiter.fill("Reason, which the player sees", "A rude name.")
    arbiter.click("Suspend")
    yield "suspending", arbiter, "Lock the name"
    arbiter.confirm("Suspend")
    yield "suspension", arbiter, "Suspended until"
    yield "suspended", arbiter.go("arbiter?status=suspended"), "is suspended until"

    match = with_three_signers(service, visit)
    complaint = {"seq": match.draws[2], "reason": "I never drew that card."}
    case = f"replay/{match.id}?dispute={match.players[0].post(f'{match.path}/disputes', complaint)['id']}"
    yield "withheld", visit("").sign_in(service.key("auditor")).go(case), "Withheld"
    match.concede_to(0)
    yield "signatures", match.device.go(case), "Verified"


@pytest.mark.parametrize(
    ("screens", "phone"),
    [
        pytest.param(players_screens, True, id="players-phone", marks=pytest.mark.ci),
        pytest.param(players_screens, SIDEWAYS, id="players-sideways"),
        pytest.param(players_screens, False, id="players-desktop"),
        pytest.param(organisers_screens, True, id="organisers-phone"),
        pytest.param(organisers_screens, SIDEWAYS, id="organisers-sideways"),
        pytest.param(organisers_screens, False, id="organisers-desktop"),
    ],
)
def test_no_screen_has_a_serious_fault_light_or_dark(new_service, visit, tmp_path, screens, phone):
    service, visitors, faults = new_service(), [], []

    def open_route(route, player=None):
        visitors.append(visit(None, player, url=service.url, phone=phone))
        visitors[-1].context.add_init_script(path=AXE)
        return visitors[-1].go(route)

    try:
        for name, visitor, words in screens(service, open_route):
            visitor.sees(words)
            expect(visitor.find(".moment[aria-busy=true]")).to_have_count(0)
            for scheme in ("light", "dark"):
                visitor.page.emulate_media(color_scheme=scheme)
                visitor.settle()
                faults += [f"{name}, {scheme}: {each}" for each in visitor.page.evaluate(FAULTS)]
                visitor.page.screenshot(path=tmp_path / f"{name}-{scheme}.png", full_page=True)
            faults += [f"{name} is wider than the window"] * (not visitor.fits())
    finally:
        for visitor in visitors:
            visitor.page.close()
    assert not faults, "\n".join(faults)
