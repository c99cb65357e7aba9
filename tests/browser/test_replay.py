import json

import pytest
from playwright.sync_api import expect

from tests.browser.scenes import with_a_late_nope
from tests.browser.visitors import seq_of
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until

NOPE_MS = 400


@pytest.mark.slow
def test_stepping_scrubbing_changing_eyes_linking_and_downloading(service, visit):
    match = Match.dealt(service.players(2), {0: "see_the_future"})
    match.act(0, "play", cards=["see_the_future"])
    match.act(1, "allow")
    events = match.concede_to(0).events()
    visitor = visit(f"replay/{match.id}", match.players[1])
    visitor.sees("Verified")
    expect(visitor.find(".face-up ol li")).to_have_count(35)

    visitor.press("]")
    visitor.sees("Player 0 plays See the Future", ".stage")
    visitor.press("ArrowRight", "ArrowRight", "ArrowRight")
    visitor.sees("Player 0 sees the next 3 cards, top first:", ".now")
    visitor.button("Player 1").click()
    visitor.sees("Player 0 sees the next 3 cards.", ".now")
    expect(visitor.find(".face-up dt")).to_have_text(["Player 1", "Discards"])
    visitor.press("ArrowRight", "ArrowLeft")
    expect(visitor.find(".face-up dt")).to_have_text(["Player 1", "Discards"])
    visitor.button("Player 0").click()
    visitor.page.wait_for_url(f"**?at={seq_of(events, 'future_seen')}&as=0")
    visitor.page.reload()
    expect(visitor.find(".known li")).to_have_count(3)

    # A slow reply for a moment that has been left must not be the one that shows.
    held = []
    visitor.page.route(lambda url: "?at=1&" in url, lambda route: held.append(route))
    slider = visitor.page.get_by_role("slider")
    slider.fill("0")
    wait_until(lambda: visitor.page.title() and held, "the request")
    slider.press("End")
    held[0].continue_()
    visitor.sees("Player 0 wins", ".stage")
    expect(visitor.find(".moment")).to_have_attribute("aria-busy", "false")

    assert json.loads(visitor.download("Download the proof").read_text()).items() >= match.record().items()


def test_a_late_nope_is_explained_and_drawn_past_the_deadline(service, visit):
    match = Match.dealt(service.players(2), {0: "skip", 1: "nope"}, nope_ms=NOPE_MS)
    window = match.act(0, "play", cards=["skip"])["view"]["prompt"]
    in_window = match.players[1].get(f"{match.path}/events") | {"view": match.view(1, at=window["id"])}
    in_window["events"] = in_window["events"][: window["id"]]

    # The player's line stalls while the window is open, so the button outlives it.
    visitor = visit(None, match.players[1])
    visitor.tolerate("status of 409 .*/actions")
    frame = f"event: update\ndata: {json.dumps(in_window)}\n\n"
    visitor.page.route("**/stream?*", lambda route: route.fulfill(body=frame))
    wait_until(lambda: match.view()["prompt"]["id"] != window["id"], "the deadline")
    visitor.go(f"game/{match.id}").click("Nope!")
    visitor.sees("late, and did not count.")
    visitor.click("See that moment")
    visitor.sees("Player 1 sends Nope: refused", ".window")
    expect(visitor.find(".eyes button")).to_have_text(["Player 1"])
    visitor.sees("Player 1 sends Nope: refused", ".moves [aria-current=step]")
    expect(visitor.find(".marks .refused")).to_have_count(1)

    late_ms = match.players[1].get(f"{match.path}/annex")["events"][0]["data"]["late_by_ms"]
    lane, dot = (visitor.find(each).bounding_box() for each in (".lane", ".lane i"))
    drawn_at = (dot["x"] + dot["width"] / 2 - lane["x"]) / lane["width"]
    assert drawn_at == pytest.approx(min(1, (NOPE_MS + late_ms) / (NOPE_MS * 1.25)), abs=0.01)


@pytest.mark.slow
def test_a_nope_is_drawn_at_its_share_of_the_window(service, visit):
    nope_ms = 20_000
    match = Match.dealt(service.players(2), {0: "skip", 1: "nope"}, nope_ms=nope_ms)
    window = match.act(0, "play", cards=["skip"])["view"]["prompt"]
    wait_until(lambda: match.view()["server_time_ms"] > window["since_ms"] + 500, "some of the window")
    after_ms = match.act(1, "nope")["events"][0]["at_ms"] - window["since_ms"]
    visitor = visit(f"replay/{match.id}", match.players[0])
    expect(visitor.find(".window")).to_have_count(2)
    lane, dot = (visitor.find(each).bounding_box() for each in (".nope .lane", ".nope .lane i"))
    deadline_px = visitor.find(".axis").first.bounding_box()["width"]
    assert dot["x"] + dot["width"] / 2 - lane["x"] == pytest.approx(deadline_px * after_ms / nope_ms, abs=1)


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.slow
def test_an_arbiter_sees_no_live_cards_without_asking(service, visit, live):
    match = Match.started(service.players(2))
    dispute = match.players[0].post(
        f"{match.path}/disputes", {"seq": match.view()["version"], "reason": "Why?"}
    )
    arbiter = visit(None).sign_in(service.key("auditor", live=live))
    arbiter.go(f"replay/{match.id}?dispute={dispute['id']}&as=all")
    arbiter.sees("Your look will be logged." if live else "withheld until the game ends")
    expect(arbiter.find(".face-up dt")).to_have_text(["Discards"])
    expect(arbiter.page.get_by_label("Void the result")).to_have_count(0)
    if live:
        arbiter.click("Show the evidence")
        arbiter.sees("10 min to answer", ".case")
    arbiter.click("Pause the game")
    arbiter.click("Resume the game")
    arbiter.sees("Still running")
    annex = match.concede_to(0).record()["annex"]["events"]
    assert types_of(annex) == ["dispute_opened"] + ["secrets_read"] * live


@pytest.mark.slow
def test_an_outage_an_answer_in_the_grace_and_a_timeout_are_drawn(service, visit):
    """An outage takes a server's death to make, so these events are written out."""
    match = Match.started(service.players(2), grace_ms=2_000)
    moves = [
        (0, "cards_played", {"seat": 0, "cards": ["skip"], "by": "player"}),
        (0, "nope_window_opened", {"deadline_ms": 5_000}),
        (7_000, "prompt_extended", {"missed_deadline_ms": 5_000, "deadline_ms": 12_000}),
        (12_400, "play_allowed", {"seat": 1, "by": "player", "think_ms": 4_900}),
        (12_400, "nope_window_closed", {"cancelled": False, "by": "player"}),
        (12_400, "turn_opened", {"seat": 1, "deadline_ms": 20_000}),
        (22_000, "card_drawn", {"seat": 1, "by": "deadline"}),
    ]
    events = [
        {"seq": seq, "at_ms": at_ms, "type": kind, "data": data}
        for seq, (at_ms, kind, data) in enumerate(moves, 1)
    ]
    visitor = visit("rules")
    visitor.sees("How to play")
    notes = visitor.page.evaluate(
        """async ([events, view]) => {
          const modules = ["dom", "windows", "lateness"].map((name) => import(`/assets/${name}.js`));
          const [{ render }, { playsIn, windowsPanel }, { notesOn }] = await Promise.all(modules);
          render(document.querySelector("main"), windowsPanel(playsIn(events, []), view, 1));
          return [...notesOn(events, [], [1, 4, 7], view, [])].map(([step, [{ words }]]) => [step, words]);
        }""",
        [events, match.view()],
    )
    assert notes == [[4, "400 ms late, within the grace"], [7, "Timed out"]]
    visitor.sees("the clock starts again (the deadline was at 5 s)at 7 s", ".outage")
    visitor.sees("Player 1 allows, within the grace, after 4.9 s to think", ".allow")
    visitor.sees("deadline 12 s", ".axis")


@pytest.mark.slow
def test_heavy_reads_go_one_at_a_time_and_a_refused_one_is_made_again(service, visit):
    match = with_a_late_nope(service, service.players(2)).concede_to(0)
    visitor = visit(None, match.players[1])
    visitor.tolerate("status of 429")
    visitor.context.add_init_script("""
      const [fetched, reads] = [fetch, (window.reads = { open: 0, most: 0 })];
      window.fetch = (url, options) => {
        if (!url.startsWith("/v1/games/")) return fetched(url, options);
        reads.most = Math.max(reads.most, ++reads.open);
        return fetched(url, options).finally(() => reads.open--);
      };
    """)
    busy = {"status": 429, "headers": {"Retry-After": "1"}, "json": {"code": "rate_limited"}}
    visitor.page.route("**/verdict", lambda route: route.fulfill(**busy), times=1)
    visitor.go(match.case).sees("On offer")
    visitor.button("Player 0").click()
    visitor.press("Home", "ArrowRight", "ArrowRight", "End")
    visitor.download("Download the proof")
    visitor.sees("Player 0 wins", ".stage")
    assert visitor.page.evaluate("reads.most") == 1
