import re

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import draw_until_a_kitten
from tests.support.http_games import Match, types_of


@pytest.mark.slow
def test_a_picker_keeps_its_choice_and_the_focus_through_an_update(service, visit):
    match = Match.dealt(service.players(4), {0: "favor"})
    asker = visit(f"game/{match.id}", match.players[0])
    asker.find(".hand button:has([data-card=favor])").press("Enter")
    target = asker.page.get_by_role("radio", name="Player 2")
    target.press("Space")
    match.players[3].post(f"{match.path}/concede")
    asker.sees("Player 3 concedes,", ".story")
    expect(target).to_be_focused()
    expect(target).to_be_checked()
    expect(asker.find("[name=target]")).to_have_count(2)
    asker.ready("Play Favor")
    asker.press("Tab", "Enter")
    asker.sees("You play Favor on Player 2", ".stage")
    assert match.view()["prompt"]["play"]["target"] == 2


@pytest.mark.slow
def test_a_triple_names_its_card(service, visit):
    players = service.players(2)
    while True:
        match = Match.started(players)
        if triples := [each["body"] for each in match.view()["you"]["actions"] if "named" in each["choose"]]:
            break
        match.concede_to(0)
    visitor = visit(f"game/{match.id}", players[0], phone=True)
    visitor.pick(triples[0]["cards"][0])
    visitor.choose("Three: demand")
    visitor.find(".picker select").select_option("defuse")
    assert visitor.fits()
    visitor.find(".picker .primary").click()
    visitor.sees("on Player 1, naming Defuse", ".stage")
    assert match.view()["prompt"]["play"]["cards"] == triples[0]["cards"]


@pytest.mark.slow
def test_a_favor_is_given_and_a_kitten_hidden_where_the_player_says(service, visit):
    match = Match.dealt(service.players(2), {0: "favor"})
    match.act(0, "play", cards=["favor"], target=1)
    visitor = visit(f"game/{match.id}", match.players[1], phone=True)
    visitor.click("Allow")
    visitor.sees("You owe Player 0 a card")
    card = next(each for each in match.view(1)["you"]["hand"] if each != "defuse")
    visitor.pick(card)
    visitor.find(".picker .primary").click()
    visitor.sees("Player 0 to play")
    assert [each["secret"]["data"] for each in match.events() if each["type"] == "card_given"] == [
        {"card": card}
    ]

    draw_until_a_kitten(match, 1)
    bottom = match.view()["draw_pile"]
    visitor.click("Bottom")
    assert visitor.fits()
    visitor.find(".picker .primary").click()
    visitor.sees("Exploding Kitten", ".known")
    assert match.view(1)["you"]["known_cards"] == [{"position": bottom, "card": "exploding_kitten"}]


def test_the_countdown_follows_the_server_and_owed_turns_and_pauses_show(service, visit):
    match = Match.dealt(service.players(2), {0: "attack"})
    match.act(0, "play", cards=["attack"])
    match.act(1, "allow")
    visitor = visit(None, match.players[1])
    visitor.page.clock.set_system_time("2001-01-01")
    visitor.go(f"game/{match.id}").sees("2 turns", ".seat.lit")
    expect(visitor.find(".countdown")).to_have_text(re.compile(r"^9:\d\d$"))

    service.key("auditor").post(f"{match.path}/pause")
    visitor.sees("Paused", ".stage")
    expect(visitor.find(".countdown, .answers button:enabled")).to_have_count(0)
    expect(visitor.button("Concede")).to_be_disabled()


@pytest.mark.slow
def test_a_lost_reply_is_retried_unchanged_and_a_dropped_stream_resumes(service, visit):
    match = Match.started(service.players(3))
    visitor = visit(f"game/{match.id}", match.players[0])
    visitor.tolerate("net::ERR_|status of 503")
    sent = []

    def unreliable(route):
        sent.append(route.request.post_data)
        if len(sent) == 1:
            route.fulfill(status=503)
        elif len(sent) == 2:
            route.fetch()
            route.abort()
        else:
            route.continue_()

    visitor.page.route("**/actions", unreliable)
    with visitor.page.expect_response(lambda reply: "idempotent-replayed" in reply.headers):
        visitor.click("Draw")
    assert sent == sent[:1] * 3
    assert types_of(match.events()).count("card_drawn") == 1

    visitor.context.set_offline(True)
    visitor.sees("You are offline. Reconnecting", "#link")
    match.players[2].post(f"{match.path}/concede")
    visitor.context.set_offline(False)
    visitor.sees("Player 2 concedes,", ".story")
    expect(visitor.find(".notice")).to_have_count(0)
    expect(visitor.find(".story li").filter(has_text="Player 0 draws")).to_have_count(1)
