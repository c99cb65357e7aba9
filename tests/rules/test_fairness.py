"""Chi-squared tests on seeded shuffles. The seeds are fixed, so they pass or fail alike on every run."""

from collections import Counter
from math import sqrt

import pytest

from ninelives.service.rules import chance as stream
from ninelives.service.rules import commands as do
from ninelives.service.rules.chance import Chance, Purpose
from tests.support.table import Game

# Two-sided p = 0.001: results that are too even are as suspect as uneven ones.
Z_LIMIT = 3.29


def z_score(statistic, freedom):
    """The Wilson-Hilferty normal approximation to chi-squared."""
    variance = 2 / (9 * freedom)
    return ((statistic / freedom) ** (1 / 3) - 1 + variance) / sqrt(variance)


def chi_squared(counts, cells):
    expected = counts.total() / cells
    return (
        sum((seen - expected) ** 2 / expected for seen in counts.values()) + (cells - len(counts)) * expected
    )


def shuffles(shuffle, size):
    for seed in range(6_000):
        yield shuffle(Chance(f"{seed:064x}", "game", [], Purpose.DEAL, 0), range(size))


def card_against_position(shuffle, size):
    counts = Counter(cell for order in shuffles(shuffle, size) for cell in enumerate(order))
    # Each shuffle fills every row and column once, which makes the plain sum size / (size - 1) too large.
    return z_score(chi_squared(counts, size**2) * (size - 1) / size, (size - 1) ** 2)


def swap_each_with_any(chance, items):
    order = list(items)
    for at in range(len(order)):
        other = chance.below(len(order))
        order[at], order[other] = order[other], order[at]
    return order


@pytest.mark.parametrize("size", [16, 46])
def test_no_card_favours_any_position(size):
    assert abs(card_against_position(Chance.shuffled, size)) < Z_LIMIT


@pytest.mark.parametrize("size", [16, 46])
def test_the_same_check_catches_a_naive_shuffle(size):
    assert card_against_position(swap_each_with_any, size) > Z_LIMIT


def test_every_order_of_four_cards_is_as_likely():
    assert abs(z_score(chi_squared(Counter(shuffles(Chance.shuffled, 4)), 24), 23)) < Z_LIMIT


def test_a_real_deal_favours_no_place_for_the_kitten_whoever_goes_first():
    counts = Counter()
    for seed in range(1_400):
        game = Game(2, seed)
        game.send(do.Start())
        counts[game.turn.seat, game.state.draw_pile.index("exploding_kitten")] += 1
    assert abs(z_score(chi_squared(counts, 2 * 35), 2 * 35 - 1)) < Z_LIMIT


def test_a_word_that_would_favour_low_results_is_passed_over(monkeypatch):
    # 2**32 - 1 is the one word past the last whole multiple of 3.
    monkeypatch.setattr(stream, "_words", lambda key, label: iter([2**32 - 1, 2**32 - 2]))
    assert Chance("00", "game", [], Purpose.DEAL, 0).below(3) == 2
