import pytest

from ninelives.events.cards import CATS
from tests.support.table import Table, refused


def test_a_draw_takes_the_top_card_and_ends_the_turn():
    table = Table("", "", pile="skip attack kitten")
    table.draw(0)
    assert (table.hand(0), table.pile) == ("skip", "attack kitten")
    assert table.turn == (1, 1, False)


def test_play_goes_by_rising_seat_and_wraps_round():
    table = Table("", "", "")
    for seat in (0, 1, 2, 0, 1):
        assert table.asking == ("turn", seat)
        table.draw(seat)


def test_play_skips_the_eliminated():
    table = Table("", "", "", pile="skip kitten skip skip kitten")
    for seat in (0, 1, 2, 0):
        table.draw(seat)
    assert table.asking == ("turn", 2)


def test_a_player_makes_any_number_of_plays_before_drawing():
    table = Table("future future shuffle", "")
    for card in ("future", "shuffle", "future"):
        table.resolve(0, card)
        assert table.asking == ("turn", 0)


def test_each_play_is_resolved_before_the_next_play_or_the_draw():
    table = Table("future shuffle", "")
    table.play(0, "future")
    with refused():
        table.play(0, "shuffle")
    with refused():
        table.draw(0)


def test_only_the_player_whose_turn_it_is_may_play_or_draw():
    table = Table("", "skip nope")
    assert table.offered(1) == []
    with refused():
        table.draw(1)


def test_a_player_with_an_empty_hand_draws():
    assert Table("", "").offered(0) == ["draw"]


def test_a_hand_has_no_size_limit():
    table = Table("tacocat " * 50, "")
    table.draw(0)
    assert len(table.state.players[0].hand) == 51


def test_a_hand_is_kept_sorted_by_name():
    table = Table("attack tacocat", "", pile="nope kitten")
    table.draw(0)
    assert table.hand(0) == "attack nope tacocat"


def test_played_cards_go_face_up_on_the_discard_pile_oldest_first():
    table = Table("future skip", "")
    table.resolve(0, "future")
    table.resolve(0, "skip")
    assert table.hand(0) == ""
    assert table.view(None)["discard_pile"] == ("see_the_future", "skip")


def test_the_discard_pile_is_never_reused():
    table = Table("future shuffle defuse", "", pile="kitten")
    table.resolve(0, "future")
    table.resolve(0, "shuffle")
    table.draw(0)
    assert (table.pile, table.discards) == ("", "future shuffle defuse")


@pytest.mark.parametrize("card", ["defuse", "nope", *sorted(CATS)])
def test_a_defuse_a_nope_or_a_cat_cannot_be_played_alone(card):
    table = Table(card, "")
    assert table.offered(0) == ["draw"]
    with refused():
        table.play(0, card)
