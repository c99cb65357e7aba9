from ninelives.events import game as ev
from ninelives.service.rules import commands as do
from tests.support.table import Table


def miss_turns(table, turns):
    """Seat 0 lets its turns time out while the others draw, until it is seat 0's turn again."""
    for _ in range(turns):
        table.time_out()
        for seat in range(1, len(table.state.players)):
            table.draw(seat)
    return table


def is_away(table):
    return table.view(None)["players"][0]["away"]


def test_three_timeouts_in_a_row_make_a_player_away():
    table = Table("", "")
    assert not is_away(miss_turns(table, 2))
    assert is_away(miss_turns(table, 1))


def test_an_action_between_timeouts_starts_the_count_again():
    table = miss_turns(Table("future", ""), 2)
    table.resolve(0, "future")
    assert not is_away(miss_turns(table, 2))


def test_a_missed_placement_and_a_missed_favor_count():
    table = Table("defuse skip", "favor", pile="kitten skip")
    table.time_out()
    table.time_out()
    table.resolve(1, "favor", target=0)
    assert ev.PlayerWentAway(0) in table.time_out()


def test_nope_windows_neither_count_nor_break_the_row():
    table = miss_turns(Table("", "future future future"), 1)
    table.time_out()
    for _ in range(3):
        table.resolve(1, "future")
    assert not is_away(table)
    table.draw(1)
    assert is_away(miss_turns(table, 1))


def test_an_away_players_prompts_last_3_seconds():
    table = miss_turns(Table("defuse", "favor", pile="skip " * 6 + "kitten skip"), 3)
    assert (table.asking, table.ms_left) == (("turn", 0), 3_000)
    table.time_out()
    assert (table.asking, table.ms_left) == (("place_kitten", 0), 3_000)
    table.time_out()
    assert (table.asking, table.ms_left) == (("turn", 1), 60_000)
    table.play(1, "favor", target=0)
    assert (table.asking, table.ms_left) == (("favor", 0), 3_000)


def test_being_away_never_lengthens_a_prompt():
    assert miss_turns(Table("", "", turn_ms=500), 3).ms_left == 500


def test_no_window_waits_for_an_away_player():
    table = miss_turns(Table("", "skip", ""), 3)
    table.time_out()
    table.play(1, "skip")
    assert table.asking == ("nope", 2)


def test_a_window_with_nobody_to_wait_for_closes_at_once():
    table = miss_turns(Table("nope", "attack"), 3)
    table.time_out()
    table.play(1, "attack")
    assert table.turn == (0, 2, True)


def test_without_early_close_the_window_still_runs_its_whole_time():
    table = miss_turns(Table("", "skip", early_close=False), 3)
    table.time_out()
    table.play(1, "skip")
    assert (table.asking, table.ms_left) == (("nope",), 5_000)


def test_any_accepted_action_ends_being_away():
    table = miss_turns(Table("", ""), 3)
    table.draw(0)
    table.draw(1)
    assert (is_away(table), table.ms_left) == (False, 60_000)


def test_an_away_player_may_still_nope_which_ends_being_away():
    table = miss_turns(Table("nope", "skip", ""), 3)
    table.time_out()
    table.play(1, "skip")
    table.nope(0)
    assert not is_away(table)


def test_saying_they_are_back_ends_it_and_starts_the_count_again_in_version_1():
    table = miss_turns(Table("", "", rules_version=1), 3)
    assert table.send(do.ComeBack(0)) == [ev.PlayerReturned(0, acted=False)]
    assert not is_away(miss_turns(table, 2))


def test_saying_so_when_not_away_appends_nothing():
    assert Table("", "").send(do.ComeBack(0)) == []
