from collections import Counter

import pytest

from ninelives.events.cards import DECK
from ninelives.service.rules import commands as do
from tests.support.table import Game, cards


def dealt(players, seed=0, first_seat=None):
    game = Game(players, seed)
    game.send(do.Start(first_seat))
    return game


def test_there_are_56_cards():
    fours = "kitten attack skip favor shuffle "
    cats = "tacocat cattermelon hairy_potato_cat beard_cat rainbow_ralphing_cat "
    assert Counter(DECK) == Counter(cards((fours + cats) * 4 + "future nope " * 5 + "defuse " * 6))
    assert len(DECK) == 56


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_every_opening_hand_is_exactly_one_defuse_and_seven_other_cards(players):
    for seed in range(25):
        for player in dealt(players, seed).state.players:
            assert len(player.hand) == 8
            assert player.hand.count("defuse") == 1
            assert "exploding_kitten" not in player.hand


@pytest.mark.parametrize(("players", "size", "defuses"), [(2, 35, 2), (3, 29, 2), (4, 23, 2), (5, 16, 1)])
def test_the_pile_is_the_rest_with_spare_defuses_and_one_kitten_fewer_than_players(players, size, defuses):
    pile = dealt(players).state.draw_pile
    assert len(pile) == size
    assert pile.count("defuse") == defuses
    assert pile.count("exploding_kitten") == players - 1


def test_the_host_may_name_the_first_player_who_takes_one_ordinary_turn():
    assert [dealt(3, first_seat=seat).turn for seat in range(3)] == [(seat, 1, False) for seat in range(3)]


def test_left_to_chance_any_seat_may_go_first():
    assert {dealt(5, seed).turn.seat for seed in range(40)} == {0, 1, 2, 3, 4}


def test_the_same_seeds_give_the_same_deal_and_another_server_seed_another():
    assert dealt(3, seed=1).state == dealt(3, seed=1).state
    assert dealt(3, seed=1).pile != dealt(3, seed=2).pile


def test_a_players_seed_changes_the_deal():
    game = Game(3)
    game.send(do.AddSeed(1, "ab" * 16))
    game.send(do.Start())
    assert game.pile != dealt(3).pile
