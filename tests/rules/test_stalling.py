"""Nobody keeps a table waiting for ever: not by coming back, by hosting it, or by coming and going."""

import pytest

from ninelives.events.terms import Options, Visibility
from ninelives.projections.summary import summary_of
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from ninelives.service.rules.hosting import check_admission, start_due_ms, takes_people
from tests.support.table import Game, Table, refused

BOTH = pytest.mark.parametrize("rules_version", [1, 2])


def with_seat_0_away(**options):
    """It is seat 1's turn."""
    table = Table("", "", **options)
    table.time_out()
    for _ in range(2):
        table.draw(1)
        table.time_out()
    assert table.state.players[0].away
    return table


def test_in_version_2_coming_back_without_moving_buys_one_full_prompt():
    table = with_seat_0_away(ready_check=True)
    table.send(do.ComeBack(0))
    table.draw(1)
    assert table.ms_left == 60_000
    table.time_out()
    with refused(Code.LIMIT_REACHED):
        table.send(do.ComeBack(0))
    table.draw(1)
    assert table.ms_left == 3_000


def test_a_move_ends_the_notice():
    table = with_seat_0_away(ready_check=True)
    table.send(do.ComeBack(0))
    for seat in (1, 0, 1):
        table.draw(seat)
    table.time_out()
    assert not table.state.players[0].away


@BOTH
def test_a_full_public_lobby_is_started_for_an_idle_host_after_a_turns_time(rules_version):
    game = Game(1, max_players=2, visibility=Visibility.PUBLIC, rules_version=rules_version)
    assert start_due_ms(game.state) is None
    game.wait(500)
    game.send(do.Join("guest"))
    assert start_due_ms(game.state) == game.now_ms + 60_000
    game.wait(60_000)
    game.send(do.Start())
    assert (game.state.status, start_due_ms(game.state)) == ("playing", None)


def test_that_start_comes_before_the_lobby_would_be_cancelled():
    game = Game(max_players=2, visibility=Visibility.PUBLIC, options=Options(turn_ms=86_400_000))
    assert start_due_ms(game.state) == game.now_ms + 1_800_000


def test_private_tables_apps_tables_and_ready_checks_are_left_alone():
    public = {"max_players": 2, "visibility": Visibility.PUBLIC}
    checking = Game(options=Options(ready_check=True), seed_hash="0" * 64, **public)
    checking.send(do.Start())
    for game in (Game(max_players=2), Game(app_id="app", hosted_by_app=True, **public), checking):
        assert start_due_ms(game.state) is None


def come_and_go(game, player_id):
    check_admission(game.state, player_id)
    game.send(do.Join(player_id))
    game.send(do.Leave(1))


@BOTH
def test_one_guest_cannot_wear_a_lobby_out(rules_version):
    game = Game(1, rules_version=rules_version)
    for _ in range(10):
        come_and_go(game, "guest")
    with refused(Code.LIMIT_REACHED):
        come_and_go(game, "guest")
    come_and_go(game, "another")
    assert takes_people(summary_of(game.state))


@BOTH
def test_a_lobby_that_a_crowd_wore_out_leaves_the_list_and_can_still_be_played(rules_version):
    game = Game(1, rules_version=rules_version)
    with refused(Code.LIMIT_REACHED):
        for guest in range(100):
            come_and_go(game, f"guest{guest}")
    assert not takes_people(summary_of(game.state))
    for bot in (do.Join(f"bot{n}", bot=True) for n in range(4)):
        game.send(bot)
    game.send(do.Start())
    assert game.state.status == "playing"
