"""Grace, sealed seeds, bad links and plain HTTP."""

import json
from pathlib import Path

from playwright.sync_api import expect

from ninelives.events.seeds import hash_of_seed
from ninelives.service.audit.verifier import verify
from tests.browser.test_getting_to_a_table import game_of
from tests.support.bad_link import bad_link
from tests.support.http_games import Match


def test_sealed_seeds_outlast_a_reload_and_the_receipts_agree_with_the_record(service, visit):
    mina = service.player("Mina")
    host = visit("new", mina, width=390)
    host.page.get_by_label("slow connections").check()
    host.page.get_by_label("Sealed seeds").check()
    host.click("Open the table")
    host.sees("2 s of grace")
    path = game_of(host)
    invitation = {"invite_code": mina.get(path)["invite_code"]}
    yuki = service.player("Yuki")
    yuki.post(f"{path}/join", invitation | {"seed_hash": hash_of_seed("a" * 32)})
    host.page.reload()
    expect(host.page.get_by_text("Sealed", exact=True)).to_have_count(2)

    host.click("Deal")
    host.sees("the deal waits for the sealed seed of Yuki.")
    expect(host.button("Leave").or_(host.button("Deal"))).to_have_count(0)
    assert host.fits()
    view = yuki.post(f"{path}/ready", {"seed": "a" * 32, "next_seed_hash": "b" * 64})["view"]
    while view["prompt"]["waiting_for"] == [1]:
        offer = view["you"]["actions"][-1]
        choices = {name: values[-1] for name, values in offer["choose"].items()}
        view = yuki.post(f"{path}/actions", offer["body"] | choices)["view"]
    host.click("Draw")
    host.sees("Mina draws", ".story")
    yuki.post(f"{path}/concede")

    host.click("Watch the replay")
    host.sees("For Mina and Yuki, the deal was beyond anyone's choosing.")
    with host.page.expect_download() as download:
        host.click("Download receipts")
    record = mina.get(f"{path}/record")
    verdict = verify(record, None, json.loads(Path(download.value.path()).read_text()))
    assert (verdict.sound, verdict.receipts_checked) == (True, 1)
    drawn = [each["data"] for each in record["events"] if each["type"] == "card_drawn"]
    assert drawn[-1]["think_ms"] > 0


def test_a_connection_that_goes_silent_is_replaced(service, visit):
    match = Match.started(service.players(3))
    with bad_link(service.url, round_trip_ms=(0, 0), stalls=0, resets=0) as link:
        visitor = visit(f"game/{match.id}", match.players[0], url=link.url)
        visitor.tolerate("net::ERR_")
        visitor.sees("Your turn")
        link.silence()
        match.players[2].post(f"{match.path}/concede")
        visitor.sees("Player 2 concedes,", ".story")
        # The browser's idle connections were dead too, and it did not try them one by one.
        assert sum("/stream?" in each.url for each in visitor.requests) <= 3
        visitor.page.close()


def test_a_page_on_plain_http_plays_with_an_open_seed_and_says_so(service, visit):
    match = Match.lobby(service.players(1), visibility="public", ready_check=True)
    guest = visit(None, service.player())
    guest.context.add_init_script("delete Crypto.prototype.subtle")
    guest.go(f"game/{match.id}").click("Take a seat")
    guest.sees("Seeded")
    guest.sees("it cannot seal your seed")
    match.players[0].post(f"{match.path}/start", {"first_seat": 1})
    guest.click("Draw")
    guest.sees("draws", ".story")


def test_an_update_that_was_not_signed_is_not_shown(service, visit):
    match = Match.started(service.players(2))
    update = match.players[0].get(f"{match.path}/events")
    update["events"][-1]["at_ms"] += 1
    visitor = visit(None, match.players[0])
    frame = f"event: update\ndata: {json.dumps(update)}\n\n"
    visitor.page.route("**/stream?*", lambda route: route.fulfill(body=frame))
    visitor.go(f"game/{match.id}").sees("does not follow from the one before it")
