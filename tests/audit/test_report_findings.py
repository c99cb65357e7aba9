"""What `report` makes of honest and crooked leagues."""

import math
import random
import tracemalloc
from collections import Counter
from contextlib import closing
from itertools import product

import msgspec
import pytest

from ninelives.events.cards import Card
from ninelives.events.terms import Deal, Options
from ninelives.service.audit.copies import outline_of, scratch_database
from ninelives.service.audit.verifier import Verdict, verify
from ninelives.service.report.collected import Games, game_of, packed
from ninelives.service.report.figures import report_on
from ninelives.service.report.luck import STRONG, Luck, samples_of
from ninelives.service.report.odds import Urn, combined, odds_of
from ninelives.service.report.pairs import Pairs
from ninelives.service.report.steps import steps_of
from tests.audit.leagues import PLAYERS, dealt, ground, league, played
from tests.audit.records import honest

ADA, BEN, CY = PLAYERS[0], PLAYERS[4], PLAYERS[10]


def findings(records):
    with closing(scratch_database()) as database:
        luck, pairs = Luck(database), Pairs(database)
        for game in (game_of(record, Verdict(None, True, True)) for record in records):
            luck.add(game.samples)
            pairs.add({row.seat: row.player_id for row in game.rows}, game.choices)
        return [check for check in luck.checks() if check.flagged], pairs.leads()[1]


def strength(player):
    return sum(card in STRONG for card in player.hand)


def test_a_colluding_pair_is_named_and_nobody_else():
    biased, [lead] = findings(league(1, 100, [(ADA, BEN), (BEN, ADA)], together=[ADA, BEN]))
    assert (biased, lead.player_ids, lead.mutual) == ([], (ADA, BEN), True)
    gifts = next(each for each in lead.evidence if (each.kindness, each.by) == ("gave_defuse", ADA))
    assert gifts.times == gifts.chances > 0 == gifts.times_to_others


@pytest.mark.slow
def test_a_player_who_feeds_another_is_a_lead_one_way():
    _, [lead] = findings(league(2, 300, [(ADA, BEN)], together=[ADA, BEN]))
    assert (lead.player_ids, lead.mutual) == ((ADA, BEN), False)


@pytest.mark.slow
def test_each_pair_of_a_ring_is_named():
    ring = [ADA, BEN, CY]
    _, leads = findings(league(3, 300, list(product(ring, ring)), together=ring))
    assert {lead.player_ids for lead in leads} == {(ADA, BEN), (ADA, CY), (BEN, CY)}


@pytest.mark.slow
def test_honest_leagues_are_left_in_peace():
    # Each style in turn has a regular partner, who gives every Defuse away and seldom Nopes.
    found = [findings(league(seed, 200, together=[PLAYERS[seed % 10], PLAYERS[13]])) for seed in range(20)]
    assert found.count(([], [])) >= 19


def test_friends_whose_short_windows_run_out_are_no_lead():
    rng, keen = random.Random(1), PLAYERS[2::10]
    hurried = [played(rng, dealt(rng, keen[:2], options=Options(nope_ms=1_000))) for _ in range(20)]
    at_ease = [played(rng, dealt(rng, [friend, keen[2]])) for friend in keen[:2] for _ in range(10)]
    assert findings(hurried + at_ease)[1] == []


@pytest.mark.slow
def test_the_reports_memory_does_not_grow_with_the_players():
    record = honest()
    game, outline = game_of(record, verify(record)), outline_of(record)

    def peak_bytes(count):
        with closing(Games(None)) as games:
            for number in range(count):
                text = msgspec.json.encode(game).replace(b"player0", b"player0-%d" % number)
                renamed = msgspec.json.decode(text, type=type(game))
                games.add("file", number, outline._replace(game_id=str(number)), packed(renamed))
            tracemalloc.start()
            assert report_on(games).totals.players > count
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
            return peak

    peak_bytes(100)
    assert peak_bytes(100) < peak_bytes(10) + 200_000


def any_table(rng):
    return rng.sample(PLAYERS, rng.randint(2, 5))


def first_kitten(state):
    return state.draw_pile.index(Card.EXPLODING_KITTEN)


@pytest.mark.parametrize(
    ("score", "tries", "finding"),
    [
        (lambda state: strength(state.players[state.seat_of(ADA)]), 4, ("strong cards", "player", ADA)),
        (lambda state: -strength(state.players[state.seat_of(ADA)]), 4, ("strong cards", "player", ADA)),
        (lambda state: state.players[2].hand.count(Card.NOPE), 4, ("nope cards", "seat", 2)),
        (lambda state: max(map(strength, state.players)), 16, ("very strong hands", "all", None)),
        (lambda state: state.turn.seat == state.seat_of(ADA), 4, ("first turns", "player", ADA)),
        (first_kitten, 6, ("Kittens in the top fifth", "all", None)),
    ],
    ids=["a favourite", "a victim", "a seat", "whoever", "the first turn", "the Kittens"],
)
def test_an_operator_who_grinds_seeds_is_flagged(score, tries, finding):
    biased, _ = findings(ground(1, 60, score, tries))
    assert finding in [(check.measure, check.scope, check.who) for check in biased]
    assert {check.who for check in biased if check.scope == "player"} <= {ADA}


@pytest.mark.parametrize("deal", Deal)
def test_fair_deals_have_the_mean_and_spread_that_the_report_expects(deal):
    with closing(scratch_database()) as database:
        luck = Luck(database)
        for record in ground(1, 400, lambda state: 0, 1, any_table, options=Options(deal=deal)):
            luck.add(samples_of(steps_of(record)))
        checks = list(luck.checks())
    assert any(check.measure == "defuse cards" for check in checks) == (deal is Deal.BOOKLET)
    offs = [(check.observed - check.expected) / check.deviation for check in checks]
    assert sum(offs) / len(offs) == pytest.approx(0, abs=0.1)
    assert sum(off**2 for off in offs) / len(offs) == pytest.approx(1, abs=0.2)


def test_odds_are_those_of_counting_every_case():
    # The lady tasting tea: four cups of eight.
    assert odds_of(4, {Urn(8, 4, 4): 1}).at_least == pytest.approx(1 / 70)
    sums = Counter(map(sum, product([1, 0, 0], [1, 0, 0], [1, 0, 0], [1, 1, 0, 0, 0])))
    for count in range(5):
        odds = odds_of(count, {Urn(3, 1, 1): 3, Urn(5, 2, 1): 1})
        assert odds.at_most == pytest.approx(sum(sums[n] for n in range(count + 1)) / 135)
        assert odds.at_least == pytest.approx(sum(sums[n] for n in range(count, 5)) / 135)


def test_the_normal_curve_takes_over_smoothly():
    exact = sum(math.comb(2000, n) for n in range(1090, 2001)) / 2**2000
    assert odds_of(1090, {Urn(2, 1, 1): 2000}).at_least == pytest.approx(exact, rel=0.05)


def test_chances_combine_as_chi_squared():
    assert combined([0.2]) == pytest.approx(0.2)
    # 13.277 is the 1% point with four degrees of freedom.
    assert combined([math.exp(-13.277 / 4)] * 2) == pytest.approx(0.01, rel=1e-3)
