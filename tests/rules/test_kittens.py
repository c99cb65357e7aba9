import pytest

from ninelives.events import game as ev
from tests.support.table import Table, refused


def test_drawing_a_kitten_spends_one_defuse_automatically():
    table = Table("defuse defuse skip", "", pile="kitten attack")
    table.draw(0)
    assert (table.hand(0), table.discards) == ("defuse skip", "defuse")
    assert table.asking == ("place_kitten", 0)


@pytest.mark.parametrize(
    ("position", "pile"), [(0, "kitten skip attack"), (1, "skip kitten attack"), (2, "skip attack kitten")]
)
def test_the_kitten_goes_anywhere_from_top_to_bottom_and_the_rest_keep_their_order(position, pile):
    table = Table("defuse", "", pile="kitten skip attack")
    table.draw(0)
    table.place(0, position)
    assert table.pile == pile


@pytest.mark.parametrize("position", [-1, 3])
def test_the_kitten_cannot_go_outside_the_pile(position):
    table = Table("defuse", "", pile="kitten skip attack")
    table.draw(0)
    with refused():
        table.place(0, position)


def test_placing_the_kitten_ends_the_turn():
    table = Table("defuse", "", pile="kitten skip")
    table.draw(0)
    table.place(0, 1)
    assert table.turn == (1, 1, False)


def test_in_an_empty_pile_0_is_the_only_position():
    table = Table("defuse", "", pile="kitten")
    table.draw(0)
    assert [offer["choose"] for offer in table.view(0)["you"]["actions"]] == [{"position": (0,)}]
    table.place(0, 0)
    assert table.pile == "kitten"


def test_with_no_defuse_the_player_is_out_and_their_hand_and_the_kitten_are_discarded():
    table = Table("nope skip", "", "", pile="kitten kitten")
    table.draw(0)
    assert table.state.living == (1, 2)
    assert (table.hand(0), table.discards, table.pile) == ("", "nope skip kitten", "kitten")


def test_the_turns_that_an_exploded_player_owed_vanish():
    table = Table("attack", "", "", pile="kitten kitten")
    table.resolve(0, "attack")
    table.draw(1)
    assert table.turn == (2, 1, False)


def test_the_last_player_alive_wins():
    table = Table("", "", pile="kitten")
    assert table.draw(0)[-1] == ev.GameFinished(winner=1)
    view = table.view(None)
    assert (view["status"], view["winner"], view["turn"], view["prompt"]) == ("finished", 1, None, None)
