import pytest

from ninelives.events import game as ev
from ninelives.service.refusals import Code
from tests.support.table import Table, refused

PLAYS = [
    ("attack", None, None),
    ("skip", None, None),
    ("shuffle", None, None),
    ("future", None, None),
    ("favor", 1, None),
    ("tacocat tacocat", 1, None),
    ("tacocat tacocat tacocat", 1, "defuse"),
]


@pytest.mark.parametrize(("played", "target", "named"), PLAYS)
def test_every_play_opens_a_window_before_it_has_any_effect(played, target, named):
    table = Table(played, "defuse")
    events = table.play(0, played, target, named)
    assert [type(event) for event in events] == [ev.CardsPlayed, ev.NopeWindowOpened]
    assert (table.asking, table.turn, table.hand(1)) == (("nope", 1), (0, 1, False), "defuse")


@pytest.mark.parametrize(("played", "target", "named"), PLAYS)
def test_a_nope_cancels_any_play_and_the_cancelled_cards_stay_discarded(played, target, named):
    table = Table(played, "defuse nope")
    table.play(0, played, target, named)
    table.nope(1)
    assert [type(event) for event in table.close_window()] == [ev.NopeWindowClosed, ev.TurnOpened]
    assert (table.hand(0), table.hand(1), table.discards) == ("", "defuse", f"{played} nope")


def test_a_draw_a_kitten_and_a_defuse_cannot_be_noped():
    table = Table("defuse", "nope", "nope", pile="kitten skip kitten")
    for move in (lambda: table.draw(0), lambda: table.place(0, 2), lambda: table.draw(1)):
        move()
        with refused():
            table.nope(2)


def test_the_gift_after_a_favor_cannot_be_noped():
    table = Table("favor", "nope skip")
    table.resolve(0, "favor", target=1)
    with refused():
        table.nope(1)
    table.give(1, "skip")
    with refused():
        table.nope(1)


def test_the_target_and_the_named_card_are_public_from_the_play_on_and_cannot_change():
    table = Table("nope skip skip skip", "defuse nope", "defuse")
    table.play(0, "skip skip skip", target=2, named="defuse")
    for seat in (1, 0):
        play = table.view(None)["prompt"]["play"]
        assert (play["target"], play["named"]) == (2, "defuse")
        with refused():
            table.answer(seat, "nope", target=1)
        table.nope(seat)
    assert ev.CardDemanded(0, 2, "defuse", hit=True) in table.close_window()


def test_any_living_player_may_nope_the_author_of_the_play_or_of_the_last_nope_included():
    table = Table("skip nope", "", "nope nope")
    table.play(0, "skip")
    for seat in (0, 2, 2):
        table.nope(seat)
    assert table.state.play.nopes == 3


def test_an_eliminated_player_has_no_say():
    table = Table("skip", "nope", "")
    table.concede(1)
    table.play(0, "skip")
    assert (table.offered(1), table.asking) == ([], ("nope", 2))


def test_each_nope_opens_a_fresh_window():
    table = Table("skip", "nope", "")
    table.play(0, "skip")
    first = table.prompt.id
    table.allow(2)
    table.wait(4_000)
    table.nope(1)
    assert table.prompt.id > first
    assert (table.asking, table.ms_left) == (("nope", 0, 2), 5_000)


@pytest.mark.parametrize(("nopes", "next_seat"), [(0, 1), (1, 0), (2, 1), (3, 0), (4, 1), (5, 0)])
def test_an_odd_number_of_nopes_cancels_the_play_and_an_even_number_lets_it_happen(nopes, next_seat):
    table = Table("skip nope nope", "nope nope nope")
    table.play(0, "skip")
    for seat in [1, 0, 1, 0, 1][:nopes]:
        table.nope(seat)
    table.close_window()
    assert table.asking == ("turn", next_seat)


@pytest.mark.parametrize("card", ["attack", "skip"])
def test_after_a_cancelled_attack_or_skip_the_same_player_owes_the_same_turns(card):
    table = Table("attack nope", card)
    table.resolve(0, "attack")
    table.play(1, card)
    table.nope(0)
    table.close_window()
    assert table.turn == (1, 2, True)


@pytest.mark.parametrize("early_close", [True, False])
def test_the_window_is_the_same_whoever_holds_a_nope_and_nobody_is_answered_for(early_close):
    hands = [("nope", "nope"), ("nope", "tacocat"), ("tacocat", "tacocat"), ("", "")]
    tables = [Table("skip", *others, early_close=early_close) for others in hands]
    openings = {tuple(table.play(0, "skip")) for table in tables}
    assert len(openings) == 1
    assert {table.prompt.kind for table in tables} == {"nope"}


def test_by_default_a_window_closes_once_all_but_the_one_who_laid_the_last_card_allow():
    table = Table("skip nope", "", "")
    table.play(0, "skip")
    table.allow(2)
    assert table.asking == ("nope", 1)
    table.allow(1)
    assert table.asking == ("turn", 1)


def test_after_a_nope_the_window_waits_for_the_author_of_the_play_and_not_of_the_nope():
    table = Table("skip", "nope")
    table.play(0, "skip")
    table.nope(1)
    assert (table.offered(0), table.offered(1)) == (["allow"], [])
    table.allow(0)
    assert table.asking == ("turn", 0)


def test_an_allow_is_public():
    table = Table("skip", "", "")
    table.play(0, "skip")
    table.allow(2)
    assert table.shown(None, ev.PlayAllowed)["data"]["seat"] == 2
    assert table.view(None)["prompt"]["waiting_for"] == (1,)


def test_an_allow_is_final_for_its_window_and_for_no_later_one():
    table = Table("skip", "nope", "nope")
    table.play(0, "skip")
    table.allow(1)
    assert table.offered(1) == []
    with refused(Code.STALE_PROMPT):
        table.nope(1)
    table.nope(2)
    assert table.offered(1) == ["nope", "allow"]


def test_without_early_close_nobody_may_allow_and_the_window_runs_its_whole_time():
    table = Table("skip", "nope", early_close=False)
    table.play(0, "skip")
    assert (table.asking, table.offered(1), table.ms_left) == (("nope",), ["nope"], 5_000)
    with refused():
        table.allow(1)
