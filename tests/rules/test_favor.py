import pytest

from tests.support.table import Table, refused


def test_the_named_opponent_gives_a_card_that_they_choose_and_the_turn_goes_on():
    table = Table("favor", "attack", "defuse skip")
    table.resolve(0, "favor", target=2)
    assert table.asking == ("favor", 2)
    table.give(2, "skip")
    assert (table.hand(0), table.hand(2)) == ("skip", "defuse")
    assert table.asking == ("turn", 0)


def test_they_must_give_a_card_that_they_hold():
    table = Table("favor", "skip")
    table.resolve(0, "favor", target=1)
    with refused():
        table.give(1, "defuse")


def test_nobody_else_can_give_for_them():
    table = Table("favor", "skip", "skip")
    table.resolve(0, "favor", target=1)
    with refused():
        table.give(2, "skip")


@pytest.mark.parametrize("target", [None, 0, 2, 3], ids=["nobody", "oneself", "eliminated", "no such seat"])
def test_a_favor_must_name_a_living_opponent(target):
    table = Table("favor", "skip", "skip")
    table.concede(2)
    with refused():
        table.play(0, "favor", target)
