import pytest
from playwright.sync_api import expect

from tests.browser.visitors import SIDEWAYS
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until


def game_of(visitor):
    return f"/v1/games/{visitor.page.url.rpartition('/')[2]}"


def test_a_newcomer_types_a_name_and_plays_bots_by_keyboard(service, visit):
    newcomer = visit()
    expect(newcomer.page.get_by_label("Your name")).to_be_focused()
    newcomer.page.keyboard.type("Mina")
    newcomer.press("Enter")
    newcomer.sees("Your turn")
    newcomer.ready("Draw")
    newcomer.press("d")
    newcomer.sees("Mina draws", ".story")

    update = service.key("auditor").get(f"{game_of(newcomer)}/events")
    assert [seat["bot"] for seat in update["view"]["players"]] == [False, True, True]
    assert "seed_revealed" in types_of(update["events"])
    creating = [each for each in newcomer.requests if each.url.endswith(("/v1/games", "/bots"))]
    assert len({each.headers["idempotency-key"] for each in creating}) == 3
    assert not {"grace_ms", "ready_check"} & set(creating[0].post_data_json["options"])


@pytest.mark.slow
def test_an_invitation_leads_to_a_seeded_game_and_a_rematch(service, visit):
    mina = service.player("Mina")
    host = visit("new", mina)
    host.click("Open the table")
    host.click("Add a bot")
    host.click("Remove")
    expect(host.button("Remove")).to_have_count(0)

    guest = visit(host.page.get_by_label("Invite link").input_value().partition("#/")[2] + "/", phone=True)
    guest.fill("Your name", "Yuki")
    guest.press("Enter")
    guest.click("Take a seat")
    expect(host.page.get_by_text("Sealed", exact=True)).to_have_count(2)
    expect(guest.button("Deal")).to_have_count(0)
    assert guest.fits()
    host.page.set_viewport_size(SIDEWAYS)
    host.shows_whole(".invitation", ".rows li", ".lobby .row > button")
    host.click("Deal")
    expect(guest.find(".hand")).to_be_visible()

    first = game_of(host)
    mina.post(f"{first}/concede")
    host.click("Rematch")
    host.sees("The rematch starts once it is accepted by Yuki.")
    guest.sees("Mina asked for a rematch.")
    guest.click("Rematch")
    expect(host.find(".hand")).to_be_visible()
    assert game_of(host) != first
    assert types_of(mina.get(f"{game_of(host)}/events")["events"]).count("seed_revealed") == 2

    host.go("").sees("Lost", ".lists")
    host.click("Standings")
    host.sees("0 of 1")


@pytest.mark.slow
def test_someone_who_comes_back_to_a_table_keeps_their_first_seed(service, visit):
    match = Match.lobby(service.players(1), visibility="public", ready_check=False)
    guest = visit(f"game/{match.id}", service.player())
    guest.tolerate("status of 409")
    guest.click("Take a seat")
    guest.click("Leave")
    expect(guest.button("Quick match")).to_be_visible()
    guest.go(f"game/{match.id}").click("Take a seat")
    expect(guest.button("Leave")).to_be_visible()
    events = match.players[0].get(f"{match.path}/events")["events"]
    assert types_of(events[1:]) == ["player_joined", "player_left", "player_joined"]
    assert [bool(each["data"].get("seed")) for each in events[1:]] == [True, False, False]


PASTED = [
    "{link}",
    "Come and play: {link}. See you there!",
    "<{link}> sent 12:30",
    "[my table]({link})",
    "{link}?utm_source=chat",
    "Play with code {half}-{rest} when they start",
    "Game when ready: “{half} {rest}”",
    "here then {lower}",
    "\u200e{half}\u2013{rest}\n",
]


def test_an_invitation_is_found_among_the_words_pasted_with_it(service, visit):
    link = f"{service.url}/#/join/K7MQ2ZXA"
    texts = [each.format(link=link, half="K7MQ", rest="2ZXA", lower="k7mq-2zxa") for each in PASTED]
    read = "async (texts) => texts.map((await import('/assets/seating.js')).inviteCodeIn)"
    assert [code.upper() for code in visit().page.evaluate(read, texts)] == ["K7MQ2ZXA"] * len(texts)


@pytest.mark.slow
def test_someone_who_was_removed_is_told_so_and_offered_no_seat(service, visit, size):
    match = Match.lobby(service.players(2), visibility="public")
    host, guest = match.players
    visitor = visit(f"game/{match.id}", guest, phone=size)
    visitor.sees("Sealed")
    host.delete(f"{match.path}/players/{guest.id}")
    visitor.sees("The host removed you from this table.")
    expect(visitor.button("Take a seat")).to_have_count(0)


@pytest.mark.slow
def test_quick_match_says_that_it_is_looking_and_back_leaves_the_queue(service, visit, size):
    mina = service.player("Mina")
    visitor = visit("", mina, phone=size)
    visitor.click("Quick match")
    visitor.sees("Looking for 1 opponent")
    visitor.shows_whole(".seeking", ".lobby .row > *")
    table = game_of(visitor)
    visitor.page.go_back()
    visitor.sees("You have left the queue.", "#toast")
    assert mina.get(table)["status"] == "cancelled"

    visitor.click("Quick match")
    visitor.click("Play bots instead")
    expect(visitor.find(".hand")).to_be_visible()
    assert [each["bot"] for each in mina.get(game_of(visitor))["players"]] == [False, True]


@pytest.mark.slow
@pytest.mark.ci
def test_a_hidden_tab_is_called_to_its_quick_match_and_is_not_dealt_in_unseen(service, visit):
    mina, yuki = service.player("Mina"), service.player("Yuki")
    waiting, coming = visit("", mina, phone=True), visit("", yuki)
    waiting.click("Rated match")
    waiting.sees("Looking for 1 opponent")
    waiting.set_hidden(True)
    coming.click("Rated match")
    expect(waiting.page).to_have_title("● Your table is ready with Yuki · Nine Lives")
    table = game_of(waiting)
    wait_until(lambda: (mina.get(table)["ready_check"] or {}).get("waiting_for") == [0], "Yuki's seed")
    waiting.set_hidden(False)
    expect(waiting.find(".hand")).to_be_visible()

    yuki.post(f"{table}/concede")
    waiting.sees("Your rating is now", ".rating")
    [rated] = mina.get(f"/v1/players/{mina.id}/rating/history")["items"]
    waiting.sees(f"{rated['rating']} (+{rated['change']})", ".rating")


@pytest.mark.slow
def test_two_who_wait_apart_are_brought_together_once_a_block_is_lifted(service, visit):
    players = service.players(2)
    block = f"/v1/me/blocks/{players[1].id}"
    players[0].send("PUT", block)
    visitors = [visit("", each, phone=True) for each in players]
    for visitor in visitors:
        visitor.click("Quick match")
        visitor.sees("Looking for 1 opponent")
    assert game_of(visitors[0]) != game_of(visitors[1])
    players[0].send("DELETE", block)
    for visitor in visitors:
        expect(visitor.find(".hand")).to_be_visible()
    assert game_of(visitors[0]) == game_of(visitors[1])

    players[0].post(f"{game_of(visitors[0])}/concede")
    players[0].send("PUT", block)
    visitors[0].tolerate("status of 403")
    visitors[0].click("Rematch")
    visitors[0].sees("there is a block between you and another player", "#toast")


@pytest.mark.slow
def test_a_stranger_watches_a_public_game_and_sees_no_cards(service, visit):
    match = Match.lobby(service.players(2), visibility="public")
    watcher = visit("", service.player())
    watcher.find(f"a[href$='{match.id}']").click()
    watcher.sees("Waiting for Player 0 to deal.")
    match.players[0].post(f"{match.path}/start", {"first_seat": 0})
    match.act(0, "draw")
    watcher.sees("Player 0 draws a card.", ".story")
    expect(watcher.find(".hand, .answers")).to_have_count(0)

    match.concede_to(1)
    watcher.click("Watch the replay")
    expect(watcher.find(".eyes button")).to_have_text(["Spectator"])
    expect(watcher.button("Download the proof")).to_have_count(0)


@pytest.mark.slow
def test_dead_tokens_wrong_codes_and_wrong_keys_are_explained(service, visit):
    erased = service.player()
    visitor = visit(None, erased)
    erased.delete("/v1/me")
    visitor.tolerate("status of 40[14]")
    visitor.go("join/WRONG234").fill("Your name", "Olu")
    visitor.press("Enter")
    visitor.sees("No open table has this invite code.")

    visitor.go("arbiter").fill("Staff key", service.player().token)
    visitor.press("Enter")
    visitor.sees("not an auditor's or an operator's key", "#toast")
    visitor.fill("Staff key", "nl_wrong")
    visitor.press("Enter")
    expect(visitor.find("#toast")).to_have_text("That is not an auditor's or an operator's key.")

    visitor.tolerate("status of 422")
    visitor.go(f"join/{'A' * 70}").sees("No open table has this invite code.")
    visitor.go("account").fill("Your name", "x" * 41)
    visitor.press("Enter")
    expect(visitor.find("#toast")).to_have_text("A name needs 1 to 40 characters that show, on one line.")


@pytest.mark.slow
def test_the_api_docs_list_their_operations(service, visit):
    reader = visit(None)
    reader.page.goto(f"{service.url}/docs")
    paths = service.client().get("/openapi.json")["paths"]
    methods = {"get", "post", "put", "patch", "delete"}
    expect(reader.find(".opblock [data-path='/v1/games/{game_id}/actions']")).to_be_visible()
    assert reader.find(".opblock").count() >= sum(len(methods & set(each)) for each in paths.values())
