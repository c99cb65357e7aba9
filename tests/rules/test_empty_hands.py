import pytest

from tests.support.table import Table

each_theft = pytest.mark.parametrize(
    ("played", "named"), [("favor", None), ("tacocat tacocat", None), ("tacocat tacocat tacocat", "nope")]
)


@each_theft
def test_against_an_empty_hand_nothing_moves_nobody_is_asked_and_nothing_is_refunded(played, named):
    table = Table(played, "")
    table.resolve(0, played, target=1, named=named)
    assert (table.hand(0), table.hand(1), table.discards) == ("", "", played)
    assert table.asking == ("turn", 0)


@each_theft
def test_the_hand_is_looked_at_when_the_play_resolves_and_its_last_card_may_have_been_a_nope(played, named):
    table = Table(f"{played} nope", "nope")
    table.play(0, played, target=1, named=named)
    table.nope(1)
    table.nope(0)
    table.close_window()
    assert (table.hand(0), table.discards) == ("", f"{played} nope nope")
    assert table.asking == ("turn", 0)
