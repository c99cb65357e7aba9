"""From the first play to the ruling, in three browsers."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import seq_of
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until

# A name may have 40 characters.
NAME = "<img src=x onerror=alert(1)><b>&amp;"
REASON = '</blockquote><script>alert(1)</script><a href="//x.invalid">I was first</a>'
NOTE = "<h1>It came in time</h1>"


def disputed_games(key):
    page = key.get("/v1/disputes", limit=100)
    while True:
        yield from (dispute["game_id"] for dispute in page["items"])
        if not page["next_cursor"]:
            return
        page = key.get("/v1/disputes", limit=100, cursor=page["next_cursor"])


@pytest.mark.slow
@pytest.mark.ci
def test_two_browsers_play_a_nope_and_an_arbiter_rules_on_the_dispute(service, visit):
    players = [service.player("Mina"), service.player(NAME)]
    match = Match.dealt(players, {0: "skip", 1: "nope"})
    mina, other = visit(f"game/{match.id}", players[0]), visit(f"game/{match.id}", players[1], phone=True)

    other.sees("Mina to play")
    expect(other.find(".answers button:enabled")).to_have_count(0)
    mina.pick("skip")
    mina.click("Play Skip")
    other.ready("Nope!")
    other.page.reload()
    other.sees("Mina plays Skip", ".stage")
    assert other.fits()
    other.click("Nope!")
    mina.sees(f"{NAME} plays Nope.", ".story")
    mina.click("Accept")
    other.sees("the play is cancelled.", ".story")
    mina.sees("Your turn")
    events = match.events()
    assert types_of(events).count("nope_played") == 1

    mina.click("Concede")
    mina.confirm("Concede")
    other.sees("You win!")
    mina.click("Watch the replay")
    mina.find(".moves li").filter(has_text="plays Nope").locator("small").click()
    mina.click("Dispute this moment")
    mina.fill("What went wrong?", REASON)
    mina.click("Open the dispute")
    mina.sees("Waiting for an arbiter")

    key = service.key("auditor", name="<i>Judge</i>")
    wait_until(lambda: match.id in disputed_games(key), "the list of disputes")
    arbiter = other.sign_in(key)
    assert key.token not in str(arbiter.context.storage_state())
    review = arbiter.find(f"a[href*='{match.id}']")
    # Other tests' disputes may fill the list's first pages.
    while not review.count():
        rows = arbiter.find(".rows > li")
        shown = rows.count()
        arbiter.click("Show more")
        expect(rows).not_to_have_count(shown)
    arbiter.sees(REASON)
    review.click()
    arbiter.sees(f"Event {seq_of(events, 'nope_played')} of", ".timeline")
    arbiter.sees(f"{NAME} plays Nope.", ".case")
    arbiter.sees(f"{NAME} plays Nope", ".windows")
    expect(arbiter.find("blockquote")).to_have_text(REASON)
    assert arbiter.fits()
    arbiter.choose("Uphold")
    arbiter.fill("Note to the player", NOTE)
    arbiter.page.get_by_label("Void the result").check()
    arbiter.click("Give the final ruling")
    arbiter.confirm("Rule")
    arbiter.sees("Result voided")

    mina.sees(f"<i>Judge</i> upheld it and voided the result:{NOTE}")
    assert match.view()["voided"]
    for visitor in (mina, arbiter):
        expect(visitor.find("main :is(img, script, blockquote *, bdi *)")).to_have_count(0)
