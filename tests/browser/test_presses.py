"""A second, late or held press does nothing, by thumb on a phone and by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import draw_until_a_kitten, in_a_window, with_a_kitten_on_top, with_a_late_nope
from tests.support.http_games import Match, types_of

# With its time stamp set, a press comes as soon after a change as a test says, however busy the machine.
STAMPS = """
window.stampMs = null;
const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
Object.defineProperty(Event.prototype, "timeStamp", { get() { return window.stampMs ?? get.call(this); } });
addEventListener("click", (event) => (window.clickMs = performance.now()), true);
new MutationObserver(() => (window.promptMs = performance.now()))
  .observe(document, { subtree: true, attributeFilter: ["data-prompt"] });
new MutationObserver(() => document.querySelectorAll("button").forEach((each) => {
  each.shownMs ??= performance.now();
})).observe(document, { subtree: true, childList: true });
"""
WATCH_SIGNS = """() => {
  window.signs = [];
  new MutationObserver(([{ target }]) => {
    if (target.matches("[data-ignored]")) signs.push(getComputedStyle(target, "::after").content);
  }).observe(document, { subtree: true, attributeFilter: ["data-ignored"] });
}"""
# In the first frame that shows the prompt, it presses whatever is uppermost where Nope is.
ANSWER_AT_ONCE = """() => new MutationObserver((_, observer) => {
  observer.disconnect();
  requestAnimationFrame(() => {
    const { x, y, width, height } = document.querySelector(".answers .nope").getBoundingClientRect();
    window.flying = document.querySelectorAll("#flights .card").length;
    document.elementFromPoint(x + width / 2, y + height / 2).click();
  });
}).observe(document, { subtree: true, attributeFilter: ["data-prompt"] })"""
GAP_MS = 300


class Presser:
    """Presses where a control was, whatever is there by then."""

    def __init__(self, visitor, key=None):
        self.visitor, self.page, self.key = visitor, visitor.page, key

    def aim(self, control):
        if isinstance(control, str):
            control = self.visitor.ready(control)
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        self.point = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        if self.key in ("Enter", "Space"):
            control.focus()
        return self

    def press(self, after=None):
        self._stamp(after)
        self.page.keyboard.press(self.key) if self.key else self.page.touchscreen.tap(*self.point)
        self._stamp(None)

    def twice(self, between=lambda: None):
        """The second press lands on what the first has brought up."""
        self.press()
        between()
        self.press(after="clickMs")

    def late(self):
        self.press(after="promptMs")

    def held(self, between=lambda: None, after=None):
        """It goes down, and comes up only when all has settled."""
        self._stamp(after)
        if self.key:
            self.page.keyboard.down(self.key)
        else:
            self.page.mouse.move(*self.point)
            self.page.mouse.down()
        self._stamp(None)
        between()
        self.visitor.settle()
        for _ in range(3 if self.key else 0):
            self.page.keyboard.down(self.key)
        self.page.keyboard.up(self.key) if self.key else self.page.mouse.up()

    def _stamp(self, after):
        self.page.evaluate(f"stampMs = {after} + {GAP_MS}" if after else "stampMs = null")


@pytest.fixture
def phone(visit):
    def open_route(route, player=None, size=True):
        visitor = visit(None, player, phone=size, motion=True)
        visitor.context.add_init_script(STAMPS)
        return visitor.go(route) if route is not None else visitor

    return open_route


def sent(visitor, since=0):
    """What the page has asked to change, once anything that a press began has had time to go out."""
    visitor.settle()
    unasked = ("/seed", "/ready")
    changes = [each for each in visitor.requests if each.method != "GET" and not each.url.endswith(unasked)]
    return [(each.post_data_json or {}).get("type", each.url.rpartition("/")[2]) for each in changes][since:]


def ways(*keys):
    """The thumb is in the quick run."""
    slow = [pytest.param(key, marks=pytest.mark.slow) for key in keys]
    return pytest.mark.parametrize("key", [pytest.param(None, id="thumb"), *slow])


def slow_ways(*keys):
    return lambda test: pytest.mark.slow(ways(*keys)(test))


def players_controls(service, phone):
    """Each control that cannot be undone, with the page that shows it and the request that it makes."""
    mina, yuki = players = service.players(2)
    lobby = Match.lobby([yuki], visibility="public")
    visitor = phone(f"game/{lobby.id}", mina)
    yield visitor, "Take a seat", "join"
    yield visitor, "Leave", "leave"
    lobby = Match.lobby(players)
    visitor.go(f"game/{lobby.id}").sees("Sealed")
    yield visitor, "Add a bot", "bots"
    visitor.click("Remove")
    yield visitor, "Remove", yuki.id
    yield visitor, "Deal", "start"

    match = Match.dealt(players, {0: "favor", 1: "nope"})
    visitor.go(f"game/{match.id}").sees("Player 1")
    visitor.pick("favor")
    yield visitor, "Play Favor", "play"
    other = phone(f"game/{match.id}", yuki)
    yield other, "Nope!", "nope"
    yield visitor, "Accept", "allow"
    visitor.sees("Your turn")
    yield visitor, "Draw", "draw"
    draw_until_a_kitten(match, 1)
    other.click("Top")
    yield other, "Hide it", "place_kitten"
    other.click("Concede")
    yield other, "Concede", "concede"
    yield visitor, "Rematch", "rematch"

    match = Match.dealt(players, {0: "favor"})
    match.act(0, "play", cards=["favor"], target=1)
    match.act(1, "allow")
    other.go(f"game/{match.id}").pick("defuse")
    yield other, "Give Defuse", "give"
    other.tolerate("status of 401")
    other.go("account").click("Erase my account")
    yield other, "Erase for good", "me"


def referees_controls(service, phone):
    mina, yuki = players = service.players(2)
    match = Match.started(players, grace_ms=1)
    visitor = phone(f"replay/{match.id}", mina)
    visitor.click("Dispute this moment")
    visitor.fill("What went wrong?", "Why?")
    visitor.page.reload()
    yield visitor, "Open the dispute", "disputes"
    visitor.sees("Waiting for an arbiter")
    arbiter = phone(None).sign_in(service.key("operator")).go(visitor.page.url.partition("#/")[2])
    arbiter.choose("Reject")
    arbiter.fill("Note to the player", "No.")
    arbiter.click("Give the final ruling")
    yield arbiter, "Rule", "ruling"
    arbiter.page.get_by_text("Forfeit a player").click()
    arbiter.click("Forfeit Player 1")
    yield arbiter, "Forfeit", "forfeit"
    arbiter.go(f"player/{yuki.id}").fill("Reason, which the player sees", "Insults")
    arbiter.click("Suspend")
    yield arbiter, "Suspend", "suspend"

    visitor.go(f"player/{yuki.id}").fill("What did they do?", "Insults")
    visitor.click("Send the report")
    yield visitor, "Send", "reports"
    made = mina.post("/v1/tournaments", {"name": "Cup", "rounds": 1, "table_size": 2})["id"]
    for entrant in service.players(2):
        entrant.post(f"/v1/tournaments/{made}/join")
    visitor.go(f"tournament/{made}").click("Start the tournament")
    yield visitor, "Yes, go ahead", "start"
    visitor.click("Call off the tournament")
    yield visitor, "Yes, go ahead", "cancel"


@slow_ways("Enter")
@pytest.mark.parametrize("controls", [players_controls, referees_controls])
def test_each_control_ignores_a_late_and_a_held_press_and_counts_two_as_one(service, phone, key, controls):
    for visitor, name, request in controls(service, phone):
        within = visitor.find("dialog" if visitor.find("dialog").count() else "main")
        control = within.get_by_role("button", name=name, exact=True)
        expect(control).to_be_enabled()
        before, shown_ms = len(sent(visitor)), control.evaluate("(button) => button.shownMs")
        finger = Presser(visitor, key).aim(control)
        finger.press(after=shown_ms)
        visitor.settle()
        finger.held(after=shown_ms)
        assert sent(visitor, before) == [], name
        with visitor.page.expect_response(lambda reply: reply.request.method != "GET"):
            finger.twice()
        assert sent(visitor, before) == [request], name


@slow_ways("a")
def test_a_late_allow_gives_no_card_that_was_picked_to_be_read(service, phone, key):
    match = Match.dealt(service.players(3), {0: "favor"})
    match.act(0, "play", cards=["favor"], target=1)
    visitor = phone(f"game/{match.id}", match.players[1])
    visitor.pick("defuse")
    finger = Presser(visitor, key).aim("Allow")
    match.act(1, "allow")
    match.act(2, "allow")
    visitor.sees("You owe Player 0 a card")
    expect(visitor.find(".hand [aria-pressed=true]")).to_have_count(0)
    finger.late()
    finger.press(after="promptMs")
    assert sent(visitor) == []


@slow_ways("Enter")
def test_two_presses_on_a_card_or_a_held_one_play_nothing_and_move_nothing(service, phone, key):
    match = Match.dealt(service.players(5), {0: "skip"})
    visitor = phone(f"game/{match.id}", match.players[0])
    card = visitor.find(".hand [value=skip]")
    visitor.ready("Draw")
    places = [visitor.find(each).bounding_box() for each in (".hand", ".answers")]
    finger = Presser(visitor, key).aim(card)
    finger.twice()
    assert [visitor.find(each).bounding_box() for each in (".hand", ".answers")] == places
    assert visitor.page.evaluate("scrollY") == 0
    visitor.press("Escape")
    finger.aim(card).held()
    expect(visitor.button("Play Skip")).to_be_visible()
    assert sent(visitor) == []


@slow_ways("d", "Enter", "Space")
def test_a_second_draw_hides_no_kitten(service, phone, key):
    match = with_a_kitten_on_top(service.players(2))
    visitor = phone(f"game/{match.id}", match.players[1])
    finger = Presser(visitor, key).aim("Draw")
    finger.twice(lambda: visitor.sees("Hide the Kitten", ".stage"))
    visitor.settle()
    finger.press()
    assert sent(visitor) == ["draw"]


def under_attack(service):
    """Seat 1 owes two turns, and no Kitten is near the top."""
    while True:
        match = Match.dealt(service.players(2), {0: "attack", 1: "see_the_future"})
        match.act(0, "play", cards=["attack"])
        match.act(1, "allow")
        match.act(1, "play", cards=["see_the_future"])
        match.act(0, "allow")
        if "exploding_kitten" not in str(match.view(1)["you"]["known_cards"]):
            return match
        match.concede_to(0)


@ways("d")
def test_under_attack_a_second_late_or_held_draw_draws_nothing(service, phone, key):
    match = under_attack(service)
    visitor = phone(f"game/{match.id}", match.players[1])
    finger = Presser(visitor, key).aim("Draw")
    finger.twice(lambda: visitor.sees("with 1 turn to take"))
    finger.late()
    assert sent(visitor) == ["draw"]


@pytest.mark.slow
def test_an_ignored_press_says_so_and_does_not_hold_back_the_next(service, phone):
    match = under_attack(service)
    visitor = phone(f"game/{match.id}", match.players[1])
    finger = Presser(visitor).aim("Draw")
    finger.press()
    visitor.sees("with 1 turn to take")
    visitor.settle()
    visitor.page.evaluate(WATCH_SIGNS)
    finger.late()
    assert visitor.page.evaluate("signs") == ['"Too soon" / ""']
    finger.press(after="clickMs")
    assert sent(visitor) == ["draw", "draw"]


@pytest.mark.slow
def test_a_prompt_can_be_answered_as_it_arrives_while_cards_still_fly(service, phone, size):
    match = Match.dealt(service.players(2), {0: "skip", 1: "nope"})
    visitor = phone(f"game/{match.id}", match.players[1], size)
    visitor.sees("Player 0 to play")
    visitor.settle()
    visitor.page.evaluate(ANSWER_AT_ONCE)
    match.act(0, "play", cards=["skip"])
    visitor.sees("You Nope Player 0's Skip", ".stage")
    assert visitor.page.evaluate("flying") > 0


@slow_ways("d", "Enter", "Space")
def test_a_press_that_is_held_into_the_next_turn_does_not_draw_in_it(service, phone, key):
    match = Match.dealt(service.players(2), {0: "attack", 1: "skip"})
    match.act(0, "play", cards=["attack"])
    match.act(1, "allow")
    visitor = phone(f"game/{match.id}", match.players[1])
    finger = Presser(visitor, key).aim("Draw")
    # A key that counts as it goes down is lost on its way, and another device takes that turn.
    visitor.page.route("**/actions", lambda route: route.fulfill(status=204))

    def next_turn():
        match.act(1, "play", cards=["skip"])
        match.act(0, "allow")
        visitor.sees("with 1 turn to take")

    finger.held(next_turn)
    assert sent(visitor) == ["draw"] * (key in ("d", "Enter"))


@pytest.mark.slow
def test_a_second_press_on_play_does_not_nope_it_until_that_is_meant(service, phone):
    while "nope" not in (match := Match.dealt(service.players(2), {0: "attack"})).view()["you"]["hand"]:
        match.concede_to(0)
    visitor = phone(f"game/{match.id}", match.players[0])
    visitor.pick("attack")
    finger = Presser(visitor).aim("Play Attack")
    finger.twice(lambda: visitor.sees("You play Attack", ".stage"))
    visitor.settle()
    finger.press()
    visitor.press("n")
    assert sent(visitor) == ["play"]
    visitor.pick("nope")
    visitor.click("Nope my own card")
    visitor.sees("1 Nope", ".stage")


@slow_ways("n")
def test_a_second_nope_does_not_undo_the_first(service, phone, key):
    players = service.players(2)
    while (match := in_a_window(players, {1: "nope"})).view(1)["you"]["hand"].count("nope") < 2:
        match.concede_to(0)
    visitor = phone(f"game/{match.id}", players[1])
    finger = Presser(visitor, key).aim("Nope!")
    finger.twice(lambda: visitor.sees("1 Nope", ".stage"))
    visitor.settle()
    finger.press()
    assert sent(visitor) == ["nope"]


@slow_ways("n")
@pytest.mark.parametrize("held", [False, True])
def test_a_nope_just_after_another_players_does_not_undo_it(service, phone, key, held):
    match = in_a_window(service.players(3), {1: "nope", 2: "nope"})
    visitor = phone(f"game/{match.id}", match.players[1])
    finger = Presser(visitor, "Space" if held and key else key).aim("Nope!")

    def overtaken():
        match.act(2, "nope")
        visitor.sees("1 Nope", ".stage")

    if held:
        finger.held(overtaken)
    else:
        overtaken()
        finger.late()
    assert sent(visitor) == []
    visitor.click("Nope back!")
    visitor.sees("2 Nopes", ".stage")


@pytest.mark.slow
def test_in_a_lobby_a_second_press_neither_deals_nor_removes_a_friend(service, phone):
    match = Match.lobby(service.players(1), max_players=3)
    host, friend = phone(f"game/{match.id}", match.players[0]), service.player("Friend")
    host.sees("Sealed")
    finger = Presser(host)
    finger.aim("Add a bot").twice(lambda: host.sees("Bot", ".rows"))
    friend.post(f"{match.path}/join", match.invite)
    host.sees("Friend")
    finger.aim("Remove").twice(lambda: expect(host.button("Remove")).to_have_count(1))
    expect(host.find("dialog")).to_have_count(0)
    finger.aim("Remove").twice()
    host.settle()
    assert [each["name"] for each in match.view()["players"]] == ["Player 0", "Friend"]
    host.confirm("Cancel")
    finger.aim("Deal").twice(lambda: expect(host.find(".hand")).to_be_visible())
    bot, removal, deal = sent(host)
    assert (bot, deal, removal != friend.id) == ("bots", "start", True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "opener", "verb"),
    [
        ("game/{}", "Concede", "Concede"),
        ("account", "Erase my account", "Erase for good"),
        ("account", "Sign out", "Sign out"),
    ],
)
def test_what_cannot_be_undone_asks_first_and_no_burst_answers(service, phone, route, opener, verb):
    match = Match.started(service.players(3))
    visitor = phone(route.format(match.id), match.players[0])
    visitor.tolerate("status of 401")
    finger = Presser(visitor).aim(opener)
    finger.press()
    answer = visitor.find("dialog").get_by_role("button", name=verb)
    finger.aim(answer).press(after="clickMs")
    expect(visitor.find("dialog")).to_be_visible()
    assert sent(visitor) == []
    finger.twice(lambda: expect(visitor.find("dialog")).to_have_count(0))
    assert len(sent(visitor)) == 1


@pytest.mark.slow
def test_a_ruling_needs_a_note_and_a_confirmation(service, phone):
    match = with_a_late_nope(service, service.players(2)).concede_to(0)
    arbiter = phone(None).sign_in(service.key("auditor")).go(match.case)
    arbiter.choose("Reject")
    arbiter.page.get_by_label("Void the result").check()
    arbiter.fill("Note to the player", " \u200b ")
    arbiter.click("Give the final ruling")
    arbiter.sees("Write a note", "#toast")
    arbiter.fill("Note to the player", "It was late.")
    Presser(arbiter).aim("Give the final ruling").twice()
    arbiter.sees("Reject the dispute and void the game?", "dialog")
    assert sent(arbiter) == []
    arbiter.confirm("Rule")
    arbiter.sees("Result voided")


@pytest.mark.slow
def test_a_live_key_logs_one_look_for_each_that_it_asks_for(service, phone):
    match = Match.started(service.players(2))
    match.act(0, "draw")
    arbiter = phone(None).sign_in(service.key("auditor", live=True)).go(f"replay/{match.id}")
    shown, finger = arbiter.find(".face-up dt"), Presser(arbiter)
    finger.aim("All cards").twice(lambda: expect(shown).to_have_count(4))
    finger.aim("Player 0").press()
    expect(shown).to_have_text(["Player 0", "Discards"])
    arbiter.press("ArrowLeft", "ArrowRight", "ArrowLeft")
    expect(shown).to_have_text(["Discards"])
    annex = match.concede_to(0).record()["annex"]["events"]
    assert (types_of(annex), [each["data"]["seat"] for each in annex]) == (["secrets_read"] * 2, [None, 0])
