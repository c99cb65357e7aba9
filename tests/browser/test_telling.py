"""People can tell what happened, and what to do."""

import json

import pytest
from playwright.sync_api import expect

from ninelives.events.cards import Card
from tests.browser.scenes import in_a_window, with_a_late_nope
from tests.support.http_games import Match

EVERY_KIND = sorted(card.value for card in Card if card is not Card.EXPLODING_KITTEN)
NAMES = """(names) => names.map((name) => ({
  px: parseFloat(getComputedStyle(name).fontSize),
  cut: name.scrollWidth > name.clientWidth,
}))"""


def with_every_card(visitor):
    """No deal would give the largest hand, and a view is not signed."""
    known = [{"position": place, "card": "rainbow_ralphing_cat"} for place in range(3)]
    cards = {"hand": sorted(EVERY_KIND * 2), "known_cards": known}
    visitor.context.add_init_script(f"""
      const parse = JSON.parse;
      JSON.parse = (text) => parse(text, (name, value) => {{
        if (name !== "you" || !value?.hand) return value;
        const draw = value.actions.find(({{ body }}) => body.type === "draw");
        const triple = (count) => ({{
          body: {{ type: "play", prompt: draw.body.prompt, cards: Array(count).fill("favor") }},
          choose: {{ target: [1, 2, 3, 4], ...(count === 3 && {{ named: value.hand }}) }},
        }});
        const actions = draw ? [...[1, 2, 3].map(triple), draw] : value.actions;
        return {{ ...value, actions, ...{json.dumps(cards)} }};
      }});
    """)
    return visitor


@pytest.mark.slow
def test_five_players_and_the_largest_hand_fit_a_phone_with_the_clock_and_the_answers(service, visit, size):
    players = [service.player(f"Wolfeschlegelsteinhausen the {seat}th") for seat in range(5)]
    match = Match.dealt(players, {0: "favor", 1: "nope"})
    asker, asked = (
        with_every_card(visit(None, each, phone=size)).go(f"game/{match.id}") for each in players[:2]
    )

    def all_shows(visitor):
        visitor.shows_whole(
            ".seats", ".countdown", ".stage h2", ".tray :is(button, p)", ".hand li", ".answers button"
        )

    asker.pick("favor")
    for way in ("One", "Three: demand"):
        asker.choose(way)
        all_shows(asker)
    endings = asker.find(":is(.seat, .choices) .alike > :last-child")
    assert endings.all_inner_texts() == [f"{seat}th" for seat in (0, 1, 2, 3, 4, 1, 2, 3, 4)]
    assert not any(name["cut"] for name in endings.evaluate_all(NAMES))
    Match.started(players[:2])
    asker.sees("Your move", "#calls")
    all_shows(asker)
    asker.click("Cancel")
    expect(asker.find(".hand [value=favor]")).to_be_focused()

    match.act(0, "play", cards=["favor"], target=1)
    asked.ready("Nope!")
    asked.sees("plays Favor on", ".stage")
    all_shows(asked)
    asked.pick("defuse")
    all_shows(asked)
    assert asked.find(".hand li").count() == len(EVERY_KIND)
    assert all(name["px"] >= 11 and not name["cut"] for name in asked.find(".title").evaluate_all(NAMES))


def test_each_prompt_is_announced_and_takes_the_focus(service, visit):
    match = Match.dealt(service.players(2), {0: "favor"})
    visitor = visit(f"game/{match.id}", match.players[1])
    region = "#announcer[aria-live=assertive]"
    visitor.sees("Player 0 to play", region)
    match.act(0, "play", cards=["favor"], target=1)
    visitor.sees("Player 0 plays Favor on you. It reads: “An opponent hands you a card", region)
    expect(visitor.find(".answers")).to_be_focused()
    match.act(1, "allow")
    visitor.sees("You owe Player 0 a card. Pick the card to give away.", region)
    expect(visitor.find(".hand button").first).to_be_focused()
    match.act(1, "give", card=next(each for each in match.view(1)["you"]["hand"] if each != "defuse"))
    if match.act(0, "draw")["view"]["prompt"]["kind"] == "place_kitten":
        visitor.sees("Player 0 is hiding the Kitten", region)
        match.act(0, "place_kitten", position=0)
    visitor.sees("Your turn. Pick a card to play, or draw", region)


@pytest.mark.slow
def test_what_happened_to_you_stays_until_it_is_seen_and_a_new_card_is_marked(service, visit):
    match = Match.dealt(service.players(2), {0: "favor"})
    match.act(0, "play", cards=["favor"], target=1)
    match.act(1, "allow")
    match.act(1, "give", card="defuse")
    visitor = visit(f"game/{match.id}", match.players[0], phone=True)
    visitor.sees("Player 1 gives Defuse to Player 0.", ".news")
    expect(visitor.find(".hand button:has(.new)")).to_have_attribute("value", "defuse")
    visitor.find(".laid button").click()
    visitor.sees("Favor: An opponent hands you a card", "#toast")
    visitor.page.reload()
    visitor.click("OK")
    visitor.page.reload()
    visitor.sees("Pick a card to play")
    expect(visitor.find(".news")).to_have_count(0)


@pytest.mark.slow
def test_namesakes_are_numbered_and_who_is_connected_shows(service, visit):
    match = in_a_window([service.player(name) for name in ("Sam", "sam\u200d", "Olu")], {})
    visitor = visit(f"game/{match.id}", match.players[2])
    expect(visitor.find(".seat .namesake > b")).to_have_count(2)
    numbers = visitor.find(".seat .namesake > b").all_inner_texts()
    assert sorted(numbers) == ["1", "2"]
    visitor.sees(f"Sam {numbers[0]} plays Skip", ".stage")
    expect(visitor.page.get_by_text("Offline")).to_have_count(2)
    with match.players[1].stream(match.path):
        expect(visitor.page.get_by_text("Offline")).to_have_count(1)


@pytest.mark.slow
def test_the_evidence_says_what_was_on_offer_and_draws_the_pause_and_the_grace(service, visit):
    match = with_a_late_nope(service, service.players(2)).concede_to(0)
    arbiter = visit(match.case)
    arbiter.fill("Staff key", service.key("auditor").token)
    arbiter.press("Enter")
    arbiter.sees("On offerNope and Allow", ".case")
    arbiter.sees("3 s to answer, paused for", ".case")
    arbiter.sees(f"after 3.2 s to think. Not signed. For event {match.window}", ".case")
    arbiter.sees("deadline 3 s", ".window")
    arbiter.sees("Paused for", ".window .pause")
    arbiter.sees("then 500 ms of grace", ".window")
    lane, late = (arbiter.find(each).bounding_box() for each in (".refused .lane", ".refused .lane i"))
    assert late["x"] > lane["x"] + arbiter.find(".axis").bounding_box()["width"]


@pytest.mark.slow
def test_a_private_replay_lets_its_player_in_from_another_device(service, visit):
    match = Match.started(service.players(2)).concede_to(0)
    first = visit("account", match.players[0])
    first.click("Sign in another device")
    second = visit(f"replay/{match.id}", service.player(), phone=True)
    second.tolerate("status of 40[14]")
    second.sees("This game is private")
    second.fill("Sign-in code", "WRONG")
    second.press("Enter")
    second.sees("That code is wrong", "#toast")
    second.fill("Sign-in code", first.find("code.large").inner_text())
    second.press("Enter")
    second.sees("Verified")

    first.find("li:has-text('Chrome on Linux')").get_by_role("button", name="Sign out").click()
    first.confirm("Sign out")
    second.sees("A private game opens only to its players")


@pytest.mark.slow
def test_the_choice_clock_keeps_step_and_the_next_table_is_private_again(service, visit):
    mina = service.player("Mina")
    host = visit("new", mina)
    host.page.get_by_label("A turn").select_option("1 h")
    expect(host.page.get_by_label("A choice")).to_have_value("1800000")
    host.page.get_by_label("A choice").select_option("2 min")
    host.page.get_by_label("Public").check()
    host.click("Open the table")
    host.sees("2 min to choose")
    host.sees("Public table")
    host.go("new").click("Open the table")
    host.sees("Private table")
