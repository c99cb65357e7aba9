"""Renews the pictures in docs/images. It runs as `pytest tests/browser/pictures.py`."""

from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.scenes import draw_until_a_kitten, with_a_late_nope
from tests.support.http_games import Match

IMAGES = Path(__file__).parents[2] / "docs" / "images"
CLOCKS = {"turn_ms": 300_000, "nope_ms": 60_000, "choice_ms": 120_000}
FRAME_MS = 60
GAP_PX = 16
STEP_ANIMATIONS = """(ms) => document.getAnimations().forEach((each) => {
  each.currentTime += ms;
  if (each.currentTime >= each.effect.getComputedTiming().endTime) each.finish();
})"""


@pytest.fixture
def cornered(service):
    """Tomás is to play, with a Skip, no Defuse and a Kitten on top. Mina holds a Nope."""
    players = [service.player(name) for name in ("Tomás", "Mina", "Yuki")]
    while True:
        match = Match.dealt(players, {0: "skip", 1: "nope"}, **CLOCKS)
        draw_until_a_kitten(match, 0)
        match.act(0, "place_kitten", position=min(2, match.view()["draw_pile"]))
        for seat in (1, 2):
            match.send(seat, "draw")
        view = match.view()
        doomed = [each["position"] for each in view["you"]["known_cards"]] == [0]
        early = view["draw_pile"] > 18 and view["prompt"]["waiting_for"] == [0]
        if doomed and early and "defuse" not in view["you"]["hand"]:
            break
        match.concede_to(0)
    with ExitStack() as streams:
        for seat in (0, 2):
            streams.enter_context(players[seat].stream(match.path))
        yield match


def at_the_table(visitor, match):
    """The scene was set from another device, which the table points out."""
    visitor.go(f"game/{match.id}").click("OK")
    expect(visitor.find("#flights .card")).to_have_count(0)
    visitor.page.mouse.move(0, 0)
    return visitor


def picture_of(visitor):
    return Image.open(BytesIO(visitor.page.screenshot())).convert("RGB")


def palette_for(picture):
    """Half goes to the commonest colours, so that the felt is smooth, and half to the cards' rare ones."""
    palette, methods = Image.new("P", (1, 1)), (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE)
    palette.putpalette(
        [value for each in methods for value in picture.quantize(127, each).getpalette()[:381]]
    )
    return palette


def save(picture, name):
    picture.quantize(palette=palette_for(picture), dither=Image.Dither.NONE).save(
        IMAGES / name, optimize=True
    )


def test_a_nope_and_an_explosion(cornered, visit):
    visitor, frames = visit(None, cornered.players[1], motion=True), []
    visitor.page.set_viewport_size({"width": 880, "height": 700})
    visitor.page.clock.install()
    at_the_table(visitor, cornered).sees("Kittens in", ".spot")
    # The page's time moves only between frames, however long each takes.
    visitor.page.clock.pause_at(visitor.page.evaluate("Date.now() / 1000 + 1"))
    visitor.context.new_cdp_session(visitor.page).send("Animation.setPlaybackRate", {"playbackRate": 0})

    def film(words, ms):
        visitor.sees(words)
        for _ in range(ms // FRAME_MS):
            visitor.page.evaluate(STEP_ANIMATIONS, FRAME_MS)
            visitor.page.clock.run_for(FRAME_MS)
            frames.append(picture_of(visitor))

    film("Tomás to play", 700)
    cornered.act(0, "play", cards=["skip"])
    film("Tomás plays Skip", 1_700)
    visitor.press("n")
    film("You Nope", 1_700)
    for seat in (0, 2):
        cornered.act(seat, "allow")
    film("Tomás to play", 1_100)
    cornered.act(0, "draw")
    film("Your turn", 3_600)

    palette = palette_for(side_by_side(frames[:: len(frames) // 8]))
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(IMAGES / "table.gif", save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


def side_by_side(pictures):
    width, height = pictures[0].size
    row = Image.new("RGB", ((width + GAP_PX) * len(pictures) - GAP_PX, height), "white")
    for place, each in enumerate(pictures):
        row.paste(each, (place * (width + GAP_PX), 0))
    return row


def test_three_phones(cornered, visit):
    newcomer = visit(phone=True)
    newcomer.ready("Play against bots")
    pictures = [picture_of(newcomer)]
    visitor = at_the_table(visit(None, cornered.players[1], phone=True), cornered)

    def take(words, within):
        visitor.sees(words, within)
        visitor.settle()
        pictures.append(picture_of(visitor))

    cornered.act(0, "play", cards=["skip"])
    take("Skip", ".spot")
    visitor.press("n")
    visitor.sees("You Nope")
    for seat in (0, 2):
        cornered.act(seat, "allow")
    cornered.act(0, "draw")
    take("Boom!", ".spot")
    save(side_by_side(pictures), "table.png")


def test_the_replay_of_a_late_nope(service, visit):
    match = with_a_late_nope(service, [service.player(name) for name in ("Tomás", "Mina")]).concede_to(0)
    arbiter = visit(None).sign_in(service.key("auditor", name="Night desk")).go(match.case)
    arbiter.page.set_viewport_size({"width": 1280, "height": 1_120})
    arbiter.sees("of grace", ".window")
    arbiter.settle()
    save(picture_of(arbiter), "replay.png")
