"""The table as a card game: what moves, what sounds, and how it ends."""

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import draw_until_an_explosion, with_a_kitten_on_top
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
# Notes each flight with the places nearest its ends, each caption, and each state of the middle of the felt.
WATCH = """() => {
  Object.assign(window, { flights: [], captions: [], middles: [] });
  const note = (list, text) => text && list.at(-1) !== text && list.push(text);
  const places = { pile: ".pile.draw", middle: ".spot", discards: ".pile.discards", hand: ".hand" };
  for (const seat of [0, 1, 2]) places[`seat ${seat}`] = `.seat:nth-child(${seat + 1})`;
  const placeOf = ({ transform }) => {
    const [x, y] = transform.match(/[\\d.]+(?=px)/g).map(Number);
    return Object.keys(places).find((name) => {
      const box = document.querySelector(places[name])?.getBoundingClientRect();
      return box && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    });
  };
  const { animate } = Element.prototype;
  Element.prototype.animate = function (frames, timing) {
    flights.push([this.firstChild.dataset.card, placeOf(frames[0]), placeOf(frames.at(-1))]);
    return animate.call(this, frames, timing);
  };
  new MutationObserver(() => {
    note(captions, document.querySelector(".caption")?.textContent);
    const cards = [...document.querySelectorAll(".spot .card")].map((card) => card.dataset.card);
    note(middles, document.querySelector(".blast")?.textContent ?? cards.join(" "));
  }).observe(document, { subtree: true, childList: true });
}"""
LISTEN = """
Object.assign(window, { notes: 0, buzzes: [] });
navigator.vibrate = (pattern) => buzzes.push(pattern.length);
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (when) { notes++; start.call(this, when); };
"""


def watching(visit, match, seat, **options):
    """Once the deal has been shown."""
    visitor = visit(f"game/{match.id}", match.players[seat], **options)
    expect(visitor.find(".hand")).to_be_visible()
    expect(visitor.find("#flights .card")).to_have_count(0)
    visitor.page.evaluate(WATCH)
    return visitor


def comes_to(visitor, name, expected):
    wait_until(lambda: len(visitor.page.evaluate(name)) >= len(expected), name)
    assert visitor.page.evaluate(name) == expected


def test_cards_travel_and_a_nope_lands_on_the_play_with_who_laid_it(service, visit, size):
    match = Match.dealt(service.players(3), {0: "favor", 1: "nope", 2: "nope"})
    visitor = watching(visit, match, 2, phone=size, motion=True)
    match.act(0, "play", cards=["favor"], target=2)
    match.act(1, "nope")
    expect(visitor.find(".spot .tag")).to_have_text(["Player 0", "Player 1"])
    visitor.pick("nope")
    visitor.click("Nope back, and take the Favor")
    expect(visitor.find(".spot .tag")).to_have_text(["Player 0", "Player 1", "You"])
    match.act(0, "allow")
    match.act(1, "allow")
    expect(visitor.find(".pile.discards b")).to_have_text("3")
    visitor.pick("defuse")
    visitor.click("Give Defuse")
    laid = [["favor", "seat 0", "middle"], ["nope", "seat 1", "middle"], ["nope", "hand", "middle"]]
    swept = [[card, "middle", "discards"] for card, *_ in laid]
    comes_to(visitor, "flights", [*laid, *swept, ["defuse", "hand", "seat 0"]])


@pytest.mark.parametrize("motion", [True, False], ids=["moving", "still"])
def test_fast_moves_are_shown_in_turn_with_each_kitten_and_what_came_of_it(service, visit, motion):
    match = with_a_kitten_on_top(service.players(3))
    visitor = watching(visit, match, 2, phone=True, motion=motion)
    visitor.page.evaluate("captions.length = middles.length = 0")
    match.act(1, "draw")
    match.act(1, "place_kitten", position=0)
    comes_to(visitor, "middles", ["exploding_kitten", "exploding_kitten defuse"])
    visitor.sees("Player 1 puts the Kitten back.", ".caption")
    assert [each.split(",")[0] for each in visitor.page.evaluate("captions")][-3:] == [
        "Player 1 draws Exploding Kitten.",
        "Player 1 defuses a Kitten",
        "Player 1 puts the Kitten back.",
    ]
    seat = draw_until_an_explosion(match)
    visitor.sees(f"Player {seat} has no Defuse and explodes.", ".caption")
    visitor.sees("Boom!", ".spot")
    assert visitor.page.evaluate("middles")[-2:] == ["exploding_kitten", "Boom!"]
    assert bool(visitor.page.evaluate("flights")) == motion
    assert (
        motion
        or visitor.page.evaluate("document.querySelector('.felt').getAnimations({subtree: true})") == []
    )


def test_a_turn_and_a_window_sound_and_vibrate_until_the_switch_is_off(service, visit):
    match = Match.dealt(service.players(2), {0: "skip", 1: "skip"})
    visitor = visit(None, match.players[1], phone=True)
    visitor.context.add_init_script(LISTEN)
    visitor.go(f"game/{match.id}").find(".stage h2").click()
    match.act(0, "play", cards=["skip"])
    visitor.click("Allow")
    visitor.sees("Your turn")
    assert visitor.page.evaluate("buzzes") == [3, 1]
    assert visitor.page.evaluate("notes") > 0

    visitor.click("Sound and vibration")
    visitor.page.reload()
    expect(visitor.button("Sound and vibration")).to_have_attribute("aria-pressed", "false")
    visitor.pick("skip")
    visitor.click("Play Skip")
    visitor.sees("You play Skip")
    match.act(0, "allow")
    if match.act(0, "draw")["view"]["prompt"]["kind"] == "place_kitten":
        match.act(0, "place_kitten", position=0)
    visitor.sees("Your turn")
    assert visitor.page.evaluate("[notes, buzzes]") == [0, []]


def test_the_goal_is_stated_the_pile_draws_and_the_ending_leads_with_the_places(service, visit, size):
    match = Match.started(service.players(3))
    visitor = visit(f"game/{match.id}", match.players[0], phone=size)
    visitor.sees("Be the last one left.", ".spot")
    visitor.click("Draw from the pile")
    visitor.sees("Player 0 draws", ".story")
    expect(visitor.button("Draw from the pile")).to_be_disabled()
    assert types_of(match.events()).count("card_drawn") == 1

    visitor.find(".chronicle summary").last.scroll_into_view_if_needed()
    match.concede_to(0)
    visitor.sees("You win!", ".ending")
    places = ["1stPPlayer 0youSurvived", "2ndPPlayer 2Conceded", "3rdPPlayer 1Conceded"]
    expect(visitor.find(".places li")).to_have_text(places)
    visitor.shows_whole(".victor", ".places", ".ending .primary", ".checked summary")
    expect(visitor.button("Download the proof")).to_be_hidden()


def test_the_buttons_of_a_window_say_what_will_happen_to_each_player(service, visit, size):
    players = service.players(3)
    while (
        "nope"
        not in (match := Match.dealt(players, {0: "attack", 1: "nope", 2: "nope"})).view()["you"]["hand"]
    ):
        match.concede_to(0)
    attacker, victim = (visit(f"game/{match.id}", each, phone=size) for each in players[:2])
    match.act(0, "play", cards=["attack"])
    expect(victim.button("Nope!")).to_have_accessible_description("Attack is cancelled")
    expect(victim.button("Allow")).to_have_accessible_description("Attack goes ahead")
    match.act(2, "nope")
    attacker.sees("Player 2 Nopes your Attack", ".stage h2")
    attacker.sees("Attack is cancelled", ".answers .allow")
    attacker.sees("Attack goes ahead", ".answers .nope")
    victim.sees("The Nope saves you.", ".hint")
    expect(victim.button("Nope back!")).to_be_disabled()
    attacker.click("Accept")
    victim.click("Accept")
    attacker.sees("Your Attack is Noped.", ".news")
