"""A refusal names the rule that was broken."""

import pytest

from tests.support.table import Table, cards, refused

HAND = "defuse favor nope skip skip tacocat tacocat tacocat"
ONE_NAME = "A play is one card, or two or three cards of the same name."
TARGETS = "A Favor, pair or triple names a living opponent: `target` must be one of 1, 2."
NAMES = (
    "A triple names any card but the Kitten: `named` must be one of attack, beard_cat, cattermelon, defuse, "
    "favor, hairy_potato_cat, nope, rainbow_ralphing_cat, see_the_future, shuffle, skip, tacocat."
)


def at(kind):
    """A table whose open prompt is of that kind."""
    table = Table(HAND, "attack nope", "", pile="kitten skip kitten")
    if kind == "nope":
        table.play(0, "skip")
    elif kind == "favor":
        table.resolve(0, "favor", target=1)
    elif kind == "place_kitten":
        table.draw(0)
    return table


@pytest.mark.parametrize(
    ("played", "target", "named", "wording"),
    [
        ("", None, None, ONE_NAME),
        ("favor skip", 1, None, ONE_NAME),
        ("tacocat " * 4, 1, None, ONE_NAME),
        ("attack", None, None, "You hold 0 of attack, and this play needs 1."),
        ("skip skip skip", 1, "nope", "You hold 2 of skip, and this play needs 3."),
        ("tacocat", None, None, "A tacocat cannot be played alone on your turn."),
        ("favor", None, None, TARGETS),
        ("skip skip", 0, None, TARGETS),
        ("tacocat " * 3, 1, None, NAMES),
        ("tacocat " * 3, 1, "kitten", NAMES),
        ("skip", 1, None, "This action takes no `target`."),
        ("skip skip", 1, "nope", "This action takes no `named`."),
    ],
)
def test_a_wrong_play(played, target, named, wording):
    with refused(saying=wording):
        at("turn").play(0, played, target, named)


@pytest.mark.parametrize(
    ("kind", "seat", "answer", "wording"),
    [
        ("turn", 0, "nope", "A turn prompt is answered with play or draw."),
        ("nope", 0, "draw", "A nope prompt is answered with nope or allow."),
        ("favor", 1, "nope", "A favor prompt is answered with give."),
        ("place_kitten", 0, "draw", "A place_kitten prompt is answered with place_kitten."),
        ("turn", 1, "draw", "This turn prompt is for seat 0."),
        ("favor", 0, "give", "This favor prompt is for seat 1."),
        ("place_kitten", 1, "place_kitten", "This place_kitten prompt is for seat 0."),
        ("nope", 2, "nope", "You hold no Nope."),
        ("nope", 0, "allow", "Only the seats that a Nope window is waiting for may allow."),
        ("turn", 0, "play", ONE_NAME),
        ("favor", 1, "give", "You give a card that you hold: `card` must be one of attack, nope."),
        (
            "place_kitten",
            0,
            "place_kitten",
            "A Kitten goes from 0 (the top) to the size of the pile (the bottom): "
            "`position` must be one of 0, 1, 2.",
        ),
    ],
)
def test_a_wrong_answer(kind, seat, answer, wording):
    with refused(saying=wording):
        at(kind).answer(seat, answer)


@pytest.mark.parametrize(
    ("kind", "seat", "answer", "stray"),
    [
        ("turn", 0, "draw", "skip"),
        ("turn", 0, "draw", ""),
        ("nope", 1, "nope", "nope"),
        ("nope", 1, "allow", "nope"),
        ("favor", 1, "give", "attack"),
        ("place_kitten", 0, "place_kitten", "kitten"),
    ],
)
def test_cards_sent_with_anything_but_a_play(kind, seat, answer, stray):
    with refused(saying="This action takes no `cards`."):
        at(kind).answer(seat, answer, cards=cards(stray))


@pytest.mark.parametrize(("played", "named"), [("skip skip", None), ("tacocat " * 3, "nope")])
def test_a_special_combination_when_they_are_off(played, named):
    with refused(saying="Without special_combos, the only combination is a pair of cats."):
        Table(HAND, "", special_combos=False).play(0, played, 1, named)


def test_a_player_who_is_out():
    table = at("nope")
    table.concede(1)
    with refused(saying="You are out of the game."):
        table.nope(1)
