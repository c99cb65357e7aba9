import pytest

from ninelives.service.refusals import Code
from tests.support.table import Game, Table, refused


def test_they_are_eliminated_their_hand_is_discarded_and_the_draw_pile_is_untouched():
    table = Table("", "defuse skip", "", pile="kitten nope kitten")
    table.concede(1)
    assert (table.state.living, table.hand(1)) == ((0, 2), "")
    assert (table.discards, table.pile) == ("defuse skip", "kitten nope kitten")


def test_a_kitten_that_they_were_placing_is_discarded_too():
    table = Table("defuse skip", "", "", pile="kitten nope kitten")
    table.draw(0)
    table.concede(0)
    assert (table.discards, table.pile, table.asking) == ("defuse skip kitten", "nope kitten", ("turn", 1))


def test_a_kitten_that_another_player_is_placing_is_not():
    table = Table("defuse", "", "", pile="kitten kitten")
    table.draw(0)
    table.concede(1)
    table.place(0, 0)
    assert (table.discards, table.pile) == ("defuse", "kitten kitten")


def test_on_their_turn_their_pending_play_is_void_and_the_next_player_takes_one_ordinary_turn():
    table = Table("attack", "attack", "")
    table.resolve(0, "attack")
    table.play(1, "attack")
    table.concede(1)
    assert (table.turn, table.asking, table.state.play) == ((2, 1, False), ("turn", 2), None)


def test_a_favor_that_they_had_asked_for_is_void():
    table = Table("favor", "", "skip")
    table.resolve(0, "favor", target=2)
    table.concede(0)
    assert (table.hand(2), table.asking) == ("skip", ("turn", 1))


def test_a_favor_asked_of_them_ends_with_nothing():
    table = Table("favor", "skip", "")
    table.resolve(0, "favor", target=1)
    table.concede(1)
    assert (table.hand(0), table.asking) == ("", ("turn", 0))


@pytest.mark.parametrize(("played", "named"), [("favor", None), ("skip skip", None), ("skip " * 3, "defuse")])
def test_a_play_aimed_at_them_finds_an_empty_hand(played, named):
    table = Table(played, "defuse", "")
    table.play(0, played, target=1, named=named)
    table.concede(1)
    table.allow(2)
    assert (table.hand(0), table.asking) == ("", ("turn", 0))


def test_any_other_prompt_goes_on_without_them_on_the_same_clock():
    table = Table("favor", "skip", "", "")
    before = table.prompt
    table.wait(1_000)
    table.concede(3)
    assert table.prompt == before
    table.resolve(0, "favor", target=1)
    before = table.prompt
    table.concede(2)
    assert table.prompt == before


def test_a_nope_that_they_laid_still_counts():
    table = Table("attack", "nope", "")
    table.play(0, "attack")
    table.nope(1)
    table.concede(1)
    table.close_window()
    assert table.turn == (0, 1, False)


def test_a_window_that_waited_only_for_them_closes():
    table = Table("attack", "", "")
    table.play(0, "attack")
    table.allow(2)
    table.concede(1)
    assert table.turn == (2, 2, True)


def test_without_early_close_the_window_stays_open():
    table = Table("attack", "", "", early_close=False)
    table.play(0, "attack")
    table.concede(1)
    assert table.asking == ("nope",)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_last_player_left_wins_whatever_was_pending(seat):
    table = Table("attack", "")
    table.play(0, "attack")
    table.concede(seat)
    assert (table.state.status, table.state.winner) == ("finished", 1 - seat)


def test_conceding_again_appends_nothing_even_after_the_end():
    table = Table("", "")
    table.concede(0)
    assert table.concede(0) == []


def test_a_player_who_exploded_cannot_concede():
    table = Table("", "", "", pile="kitten kitten")
    table.draw(0)
    with refused(Code.NOT_PLAYING, "You are already out of the game."):
        table.concede(0)


def test_nobody_concedes_in_the_lobby():
    with refused(Code.NOT_PLAYING):
        Game().concede(0)
