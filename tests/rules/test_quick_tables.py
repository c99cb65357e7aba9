"""A table that quick match opened."""

import pytest

from ninelives.events import game as ev
from ninelives.events.terms import Options, Visibility
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from tests.support.table import Game, refused


def table(players=2, seats=2, **terms):
    return Game(players, max_players=seats, visibility=Visibility.PUBLIC, auto_start=True, **terms)


def test_a_full_table_is_dealt_by_a_roll_call_that_finds_nobody_silent():
    game = table()
    assert (game.state.status, game.view(0)["host"], game.view(0)["quick_match"]) == ("lobby", None, True)
    game.send(do.CallRoll((1,)))
    assert game.view(None)["check_in"] == {"waiting_for": (1,), "deadline_ms": game.now_ms + 20_000}
    game.send(do.Join("p1"))
    assert game.send(do.CallRoll(()))[1].automatic
    assert game.state.status == "playing"


def test_the_silent_are_unseated_at_the_deadline_which_an_outage_moves():
    game = table()
    game.send(do.CallRoll((0, 1)))
    game.wait(game.ms_left)
    game.send(do.Extend())
    assert game.ms_left == 20_000
    assert game.time_out() == [
        ev.CheckInClosed((0, 1), ("p0", "p1")),
        ev.GameCancelled(ev.CancelReason.EMPTY, None),
    ]


def test_at_a_slow_table_nobody_is_silent():
    game = table(options=Options(turn_ms=900_000))
    assert game.send(do.CallRoll((0,)))[0].waiting_for == ()


@pytest.mark.parametrize(
    "command",
    [
        do.Start(),
        do.Remove(1),
        do.Join("bot", bot=True),
        do.CallRoll(()),
        do.Cancel(ev.CancelReason.REQUEUE, "staff"),
    ],
    ids=repr,
)
def test_nobody_can_shape_a_table_that_has_a_free_seat(command):
    with refused(Code.FORBIDDEN):
        table(seats=3).send(command)


@pytest.mark.parametrize("command", [do.CallRoll(()), do.Requeue(), do.RequestBots(0, 0)], ids=repr)
def test_other_tables_and_earlier_rules_take_none_of_this(command):
    for game in (Game(max_players=2), table(seats=3, rules_version=2)):
        with refused(Code.FORBIDDEN):
            game.send(command)


def test_a_table_is_not_requeued_once_a_seed_may_have_been_shown():
    game = table(options=Options(ready_check=True), seed_hash="0" * 64)
    game.send(do.CallRoll(()))
    with refused(Code.NOT_IN_LOBBY):
        game.send(do.Requeue())
