import pytest

from ninelives.events import game as ev
from ninelives.events.cards import CATS, Card
from tests.support.table import Table, refused

HOLDABLE = [card for card in Card if card is not Card.EXPLODING_KITTEN]


def test_two_of_a_name_take_a_random_card_from_the_named_opponent():
    outcomes = set()
    for seed in range(20):
        table = Table("tacocat tacocat", "attack", "defuse skip", seed=seed)
        table.resolve(0, "tacocat tacocat", target=2)
        outcomes.add((table.hand(0), table.hand(1), table.hand(2)))
    assert outcomes == {("defuse", "attack", "skip"), ("skip", "attack", "defuse")}


def test_three_of_a_name_take_one_copy_of_the_named_card():
    table = Table("tacocat " * 3, "defuse defuse skip")
    table.resolve(0, "tacocat " * 3, target=1, named="defuse")
    assert (table.hand(0), table.hand(1)) == ("defuse", "defuse skip")


def test_three_of_a_name_take_nothing_if_the_opponent_lacks_the_card():
    table = Table("tacocat " * 3, "skip")
    table.resolve(0, "tacocat " * 3, target=1, named="defuse")
    assert (table.hand(0), table.hand(1), table.asking) == ("", "skip", ("turn", 0))


@pytest.mark.parametrize("card", HOLDABLE)
def test_any_card_but_the_kitten_can_be_named(card):
    table = Table("tacocat " * 3, card)
    with refused():
        table.play(0, "tacocat " * 3, target=1, named="kitten")
    table.resolve(0, "tacocat " * 3, target=1, named=card)
    assert table.state.players[0].hand == (card,)


@pytest.mark.parametrize("card", HOLDABLE)
@pytest.mark.parametrize(
    ("copies", "named", "effect"), [(2, None, ev.CardStolen), (3, "skip", ev.CardDemanded)]
)
def test_by_default_any_name_combines_and_replaces_the_effects_of_its_cards(card, copies, named, effect):
    table = Table(f"{card} " * copies, "skip")
    events = table.resolve(0, f"{card} " * copies, target=1, named=named)
    assert [type(event) for event in events] == [ev.NopeWindowClosed, effect, ev.TurnOpened]
    assert (table.hand(0), table.turn) == ("skip", (0, 1, False))


@pytest.mark.parametrize("card", HOLDABLE)
def test_without_special_combos_only_pairs_of_cats_work_and_there_are_no_triples(card):
    table = Table(f"{card} " * 3, "skip", special_combos=False)
    combinations = [offer for offer in table.offered(0) if " " in offer]
    assert combinations == ([f"{card} {card}"] if card in CATS else [])


@pytest.mark.parametrize(
    "played",
    ["tacocat " * 4, "attack beard_cat favor skip tacocat", "beard_cat tacocat"],
    ids=["four of a name", "five different cards", "two different cats"],
)
@pytest.mark.parametrize("named", [None, "skip"])
def test_these_are_not_combinations(played, named):
    table = Table(played, "skip")
    with refused():
        table.play(0, played, target=1, named=named)
