import pytest

from ninelives.events import game as ev
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from tests.support.table import Game, Table, refused

PAUSE, RESUME = do.Pause("staff"), do.Resume("staff")
CANCEL = do.Cancel(ev.CancelReason.OPERATOR, "staff")
DAY_MS = 24 * 3_600_000


def paused():
    """Paused with 15 of the turn's 60 seconds left."""
    table = Table("skip", "")
    table.wait(45_000)
    table.send(PAUSE)
    return table


def test_a_paused_game_offers_nothing_and_takes_no_move():
    table = paused()
    assert (table.view(0)["status"], table.offered(0)) == ("paused", [])
    with refused(Code.NOT_PLAYING):
        table.draw(0)
    with refused(Code.NOT_PLAYING):
        table.concede(0)


def test_the_prompts_deadline_does_not_fire_during_a_pause():
    table = paused()
    table.wait(DAY_MS - 1)
    assert table.send(do.Expire()) == []


def test_resuming_gives_the_same_prompt_the_time_that_it_had_left():
    table = paused()
    prompt = table.prompt.id
    table.wait(3_600_000)
    table.send(RESUME)
    assert (table.state.status, table.prompt.id, table.ms_left) == ("playing", prompt, 15_000)


def test_a_pause_ends_by_itself_after_24_hours():
    table = paused()
    assert table.ms_left == DAY_MS
    assert table.time_out() == [ev.GameResumed(staff_id=None, deadline_ms=table.now_ms + 15_000)]


def test_a_window_keeps_its_allows_through_a_pause():
    table = Table("skip", "", "")
    table.play(0, "skip")
    table.allow(1)
    table.send(PAUSE)
    table.send(RESUME)
    assert table.asking == ("nope", 2)


def test_pausing_or_resuming_again_appends_nothing():
    table = paused()
    assert table.send(PAUSE) == []
    table.send(RESUME)
    assert table.send(RESUME) == []


@pytest.mark.parametrize("command", [PAUSE, RESUME, do.ComeBack(0)])
def test_these_need_a_game_that_has_started(command):
    with refused(Code.NOT_PLAYING):
        Game().send(command)


@pytest.mark.parametrize("make", [Game, lambda: Table("", ""), paused], ids=["lobby", "playing", "paused"])
def test_cancelling_ends_a_game_once_with_no_winner_and_no_deadline(make):
    game = make()
    assert game.send(CANCEL) == [ev.GameCancelled(ev.CancelReason.OPERATOR, "staff")]
    state = game.state
    assert (state.status, state.winner, state.prompt, state.deadline_ms) == ("cancelled", None, None, None)
    assert game.send(CANCEL) == []


@pytest.mark.parametrize("command", [CANCEL, PAUSE, RESUME])
def test_a_finished_game_cannot_be_cancelled_paused_or_resumed(command):
    table = Table("", "")
    table.concede(0)
    with refused(Code.NOT_PLAYING):
        table.send(command)
