"""Whatever the table lets a player press, the server accepts. A refused request fails any browser test."""

import random
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from ninelives.events.terms import Entrant, Options
from ninelives.service.rules.commands import Create
from tests.browser.test_presses import STAMPS
from tests.support.client import random_action
from tests.support.http_games import UNHURRIED, Match, types_of

pytestmark = pytest.mark.slow
OFFERED = ".table button:enabled:not([data-safe])"
# The answers that the page offers, as the types of the actions that they send.
ANSWERS = """() => [...document.querySelectorAll(".answers :enabled, .pile.draw :enabled")].map((each) =>
  each.matches(".nope") ? "nope" : each.matches(".allow") ? "allow" : "draw")"""


def seeded_match(service, players, rng, **clocks):
    seating = replace(service.wired.seating, entropy=rng.randbytes)
    entrants = tuple(Entrant(each.id) for each in players)
    terms = Create(entrants, len(players), options=Options(**UNHURRIED | clocks), auto_start=True)
    game = seating.open_game(service.wired.seating.new_game_id(), terms)
    return Match(players, players[0].get(f"/v1/games/{game.state.id}"))


def answer(visitor, view, rng):
    """Picks any card, fills in whatever that opens, and presses any button that is then on offer."""
    while True:
        if view["you"]["hand"]:
            visitor.find(f".hand [value={rng.choice(view['you']['hand'])}]").dispatch_event("click")
        for choice in ("[name=copies]", "[name=target]", ".placing .commit [data-safe]"):
            if options := visitor.find(choice).all():
                rng.choice(options).dispatch_event("click")
        for select in visitor.find(".picker select").all():
            select.select_option(index=rng.randint(1, 12))
        if buttons := visitor.find(":is(.picker .primary, .answers button, .pile.draw button):enabled").all():
            visitor.shows_whole(".answers", ".hand", ".countdown")
            with visitor.page.expect_response("**/actions") as reply:
                rng.choice(buttons).dispatch_event("click")
            assert reply.value.ok, reply.value.text()
            return


@pytest.mark.ci
def test_over_a_whole_game_with_pauses_no_control_is_refused(service, visit, size):
    rng = random.Random(size["width"])
    match, referee = seeded_match(service, service.players(3), rng), service.key("auditor")
    visitor = visit(None, match.players[0], phone=size, motion=True)
    # Every press is then long after its button has settled.
    visitor.context.add_init_script(STAMPS + "stampMs = 1e12")
    visitor.go(f"game/{match.id}")
    pauses = 0
    while (view := match.view())["status"] == "playing":
        seat = rng.choice(view["prompt"]["waiting_for"])
        if seat:
            match.players[seat].post(f"{match.path}/actions", random_action(match.view(seat), rng))
            continue
        if not pauses or rng.random() < 0.1:
            pauses += 1
            referee.post(f"{match.path}/pause")
            visitor.sees("Paused", ".stage")
            expect(visitor.find(OFFERED).filter(has_not_text="OK")).to_have_count(0)
            referee.post(f"{match.path}/resume")
        expect(visitor.find(".countdown")).to_have_attribute("data-prompt", str(view["prompt"]["id"]))
        expect(visitor.find(".mine")).to_have_attribute("aria-busy", "false")
        assert set(visitor.page.evaluate(ANSWERS)) <= {
            each["body"]["type"] for each in view["you"]["actions"]
        }
        answer(visitor, view, rng)
    assert "cards_played" in types_of(each for each in match.events() if each["data"].get("seat") == 0)
    expect(visitor.find(OFFERED).filter(has_not_text="OK")).to_have_text(["Rematch", "Download the proof"])
    visitor.click("Rematch")
    visitor.sees("The rematch starts once")


def test_i_am_back_is_offered_only_while_it_would_count(service, visit):
    players, referee = service.players(2), service.key("auditor")
    visitor = visit("rules", players[0], phone=True)
    match = seeded_match(service, players, random.Random(1), turn_ms=1_000, choice_ms=1_000)

    def until_away():
        while not (view := match.view())["players"][0]["away"]:
            match.players[0].get(f"{match.path}/events", after=view["version"], wait_ms=5_000)
        referee.post(f"{match.path}/pause")

    until_away()
    visitor.go(f"game/{match.id}").sees("You are away")
    expect(visitor.button("I am back")).to_have_count(0)
    referee.post(f"{match.path}/resume")
    with visitor.page.expect_response("**/back"):
        visitor.click("I am back")
    until_away()
    referee.post(f"{match.path}/resume")
    visitor.sees("Make a move to come back.")
    expect(visitor.button("I am back")).to_have_count(0)
