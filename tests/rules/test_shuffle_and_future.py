from ninelives.events import game as ev
from tests.support.table import Table, cards

PILE = "attack skip favor nope tacocat beard_cat cattermelon defuse kitten"


def test_a_shuffle_reorders_the_draw_pile_and_the_turn_goes_on():
    table = Table("shuffle", "", pile=PILE)
    table.resolve(0, "shuffle")
    assert table.pile != PILE
    assert sorted(table.pile.split()) == sorted(PILE.split())
    assert table.asking == ("turn", 0)


def test_a_second_shuffle_does_not_repeat_the_moves_of_the_first():
    table = Table("shuffle shuffle", "", pile=PILE)
    moves = []
    for _ in range(2):
        before = table.state.draw_pile
        table.resolve(0, "shuffle")
        moves.append([before.index(card) for card in table.state.draw_pile])
    assert moves[0] != moves[1]


def test_see_the_future_shows_the_top_three_cards_and_leaves_their_order():
    table = Table("future", "", pile=PILE)
    assert ev.FutureSeen(0, 3, cards("attack skip favor")) in table.resolve(0, "future")
    assert (table.pile, table.asking) == (PILE, ("turn", 0))


def test_see_the_future_shows_all_the_cards_if_fewer_than_three_remain():
    table = Table("future", "", pile="skip kitten")
    assert ev.FutureSeen(0, 2, cards("skip kitten")) in table.resolve(0, "future")
