"""Nobody misses a turn, or is left to wonder what became of one."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import draw_until_a_kitten, in_a_window
from tests.browser.visitors import PHONE, SIDEWAYS
from tests.support.http_games import Match
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
TALL = {"width": 1280, "height": 1200}
# A headless browser has nowhere to show a notification.
NOTIFICATIONS = """
window.shown = [];
let permission = "default";
Object.defineProperty(Notification, "permission", { get: () => permission });
Notification.requestPermission = async () => (permission = "granted");
ServiceWorkerRegistration.prototype.showNotification = async (_, { body, data }) => shown.push([body, data]);
"""


@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS, TALL], ids=["upright", "sideways", "tall"])
def test_a_call_from_another_game_moves_nothing_and_tells_what_became_of_it(service, visit, screen):
    mina, yuki, olu = players = service.players(3)
    here = Match.started(players[:2])
    visitor = visit(f"game/{here.id}", mina, phone=screen)
    place = visitor.ready("Draw").bounding_box()
    other = Match.started([mina, olu, yuki])
    visitor.sees("Your move with Player 2 and Player 1", "#calls")
    assert visitor.button("Draw").bounding_box() == place
    visitor.shows_whole(".call", ".seats", ".answers")

    referee = service.key("operator")
    referee.post(f"{other.path}/pause")
    visitor.sees("pauses the game.", "#calls")
    referee.post(f"{other.path}/resume")
    visitor.sees("Your move", "#calls")
    referee.post(f"{other.path}/forfeit", {"seat": 0})
    visitor.sees("makes Player 0 forfeit", "#calls")
    visitor.click("Dismiss")
    expect(visitor.find("#calls")).to_be_empty()


def test_a_timeout_in_another_game_is_told(service, visit):
    mina, yuki = service.players(2)
    visitor = visit("rules", mina, phone=True)
    match = Match.started([mina, yuki], turn_ms=3_000, grace_ms=0)
    visitor.sees("Player 0 runs out of time", "#calls")
    match.concede_to(1)


def test_a_hidden_tab_is_called_by_its_title_and_a_notification(service, visit):
    mina, yuki = service.players(2)
    here = Match.started([yuki, mina])
    visitor = visit(None, mina)
    visitor.context.add_init_script(NOTIFICATIONS)
    visitor.go(f"game/{here.id}").click("Notify me when this tab is hidden")
    visitor.set_hidden(True)
    other = Match.started([mina, yuki])
    expect(visitor.page).to_have_title("● Your move with Player 1 · Nine Lives")
    assert wait_until(lambda: visitor.page.evaluate("shown")) == [
        ["Your move with Player 1", f"#/game/{other.id}"]
    ]
    other.concede_to(0)
    expect(visitor.page).to_have_title("Table · Nine Lives")

    draw_until_a_kitten(here, 1)
    expect(visitor.page).to_have_title(re.compile("^● Your move"))
    visitor.set_hidden(False)
    visitor.sees("Hide the Kitten", ".stage")
    expect(visitor.page).to_have_title("Your move · Nine Lives")
    expect(visitor.find("#calls")).to_be_empty()


def test_a_suspension_is_told_in_local_time_and_a_reinstated_player_is_called_again(service, visit):
    mina, yuki = service.players(2)
    operator = service.key("operator")
    until = datetime(datetime.now(UTC).year + 1, 3, 4, 12, tzinfo=UTC)
    visitor = visit(None, mina, phone=True)
    visitor.tolerate("status of 403")
    operator.post(
        f"/v1/players/{mina.id}/suspend", {"until_ms": int(until.timestamp() * 1_000), "reason": "Abuse."}
    )
    visitor.go("").sees("Your account is suspended", "h1")
    visitor.sees(re.compile(rf"until Mar [45], {until.year}, \d+:\d\d\s[AP]M. The reason given: Abuse."))
    operator.post(f"/v1/players/{mina.id}/reinstate")
    Match.started([mina, yuki])
    visitor.sees("Your move with Player 1", "#calls")
    visitor.sees("Welcome back")


def test_the_newest_notice_shows_and_names_its_tournament(service, visit):
    olu, mina = service.players(2)
    cups = [olu.post("/v1/tournaments", {"name": name, "rounds": 1, "table_size": 2})["id"] for name in "AB"]
    visitor = visit("rules", mina, phone=True)
    for cup in cups:
        mina.post(f"/v1/tournaments/{cup}/join")
    for name, cup in zip("BA", reversed(cups), strict=True):
        olu.post(f"/v1/tournaments/{cup}/cancel")
        visitor.sees(f"{name}: it was cancelled.", "#calls")
    visitor.click("Dismiss")
    visitor.sees("B: it was cancelled.", "#calls")


def test_a_walkovers_winner_reads_that_they_won_and_the_absent_that_they_have_no_seat(service, visit):
    olu, *players = service.players(3)
    terms = {"name": "Cup", "rounds": 1, "table_size": 2, "check_in_ms": 2_000, "visibility": "public"}
    cup = f"/v1/tournaments/{olu.post('/v1/tournaments', terms)['id']}"
    for player in players:
        player.post(f"{cup}/join")
    olu.post(f"{cup}/start")
    table = wait_until(lambda: players[0].get(cup)["you"]["game_id"], "the table")
    players[0].post(f"/v1/games/{table}/join")
    visit(f"game/{table}", players[0], phone=True).sees("You win by walkover")
    visit(f"game/{table}", players[1], phone=True).sees("You were not here in time, and lost your seat.")
    replay = visit(f"replay/{table}", players[0])
    replay.sees("which unseats Player 2.", ".moves")
    replay.press("End")
    replay.sees("Player 1 wins by walkover", ".stage")
    expect(replay.find("main")).not_to_contain_text("cancelled")


def test_offline_shows_on_the_seat_that_is_waited_for(service, visit, size):
    match = Match.started(service.players(2))
    visitor = visit(f"game/{match.id}", match.players[1], phone=size)
    expect(visitor.find(".seat.lit").get_by_text("Offline")).to_be_visible()
    with match.players[0].stream(match.path):
        expect(visitor.find(".seat.lit").get_by_text("Turn")).to_be_visible()


def test_a_nope_that_is_not_sent_says_so_and_its_note_hides_no_later_prompt(service, visit, size):
    match = Match.dealt(service.players(2), {0: "favor", 1: "nope"})
    match.act(0, "play", cards=["favor"], target=1)
    visitor = visit(f"game/{match.id}", match.players[1], phone=size)
    visitor.tolerate("net::ERR_|status of 409")
    visitor.ready("Nope!")
    visitor.context.set_offline(True)
    visitor.click("Nope!")
    visitor.sees("No connection. Still trying to send Nope", ".hint")
    match.act(1, "allow")
    visitor.context.set_offline(False)
    visitor.sees("Your Nope arrived after the game had moved on", ".news")
    visitor.sees("Pick the card to give away.", ".hint")
    visitor.shows_whole(".news", ".hint", ".hand li", ".answers")


def test_a_nope_that_never_gets_through_is_told(service, visit):
    match = in_a_window(service.players(2), {1: "nope"})
    visitor = visit(None, match.players[1], phone=True)
    visitor.tolerate("net::ERR_")
    visitor.page.clock.install()
    visitor.go(f"game/{match.id}").page.route("**/actions", lambda route: route.abort())
    visitor.click("Nope!")
    visitor.sees("Nope…", ".hint")
    visitor.page.clock.fast_forward(20_000)
    visitor.sees("Your Nope was not sent: the server could not be reached.", ".news")


def test_the_kittens_depth_is_chosen_by_a_tap_on_the_top_or_step_by_step(service, visit, size):
    match = Match.started(service.players(2))
    draw_until_a_kitten(match, 1)
    deepest = min(2, match.view()["draw_pile"])
    visitor = visit(f"game/{match.id}", match.players[1], phone=size)
    expect(visitor.button("Hide it")).to_be_disabled()
    visitor.shows_whole(".placing button", ".hand", ".countdown")
    visitor.page.get_by_role("slider").tap(position={"x": 8, "y": 14})
    visitor.sees("The Kitten goes on top.")
    for step in ("deeper", "higher", "deeper", "deeper"):
        visitor.click(f"One card {step}")
    visitor.click("Hide it")
    visitor.sees("Player 0 to play")
    assert match.view(1)["you"]["known_cards"] == [{"position": deepest, "card": "exploding_kitten"}]


def test_a_move_that_this_device_did_not_make_is_told_at_once(service, visit, size):
    match = Match.dealt(service.players(2), {0: "shuffle"})
    visitor = visit(f"game/{match.id}", match.players[0], phone=size)
    visitor.ready("Draw")
    match.act(0, "play", cards=["shuffle"])
    told = "1 move in your seat came from another device"
    visitor.sees(f"{told}: Player 0 plays Shuffle.", ".news [role=alert]")
    match.act(1, "allow")
    visitor.click("Draw")
    visitor.sees("Player 0 draws", ".story")
    match.concede_to(0)
    visitor.sees(told, ".checked")
    visitor.sees(told, ".news")


def test_times_are_told_in_whole_units(visit):
    times = {620: "620 ms", 3_200: "3.2 s", 59_999: "1 min", 90_000: "1 min 30 s", 3_597_600: "59 min 58 s"}
    times |= {3_599_900: "1 h", 5_400_000: "1 h 30 min", 86_400_000: "24 h", 604_800_000: "7 days"}
    tell = "async (times) => times.map((await import('/assets/words.js')).duration)"
    assert visit().page.evaluate(tell, list(times)) == list(times.values())
