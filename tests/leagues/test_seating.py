"""Seating, points and tiebreaks, through the pure rules."""

import random
from collections import Counter
from dataclasses import replace
from itertools import accumulate, combinations, pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ninelives.events.terms import Options, Visibility
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments import rules, seating
from ninelives.service.leagues.tournaments.standings import points_for, standings, winner_of
from ninelives.service.leagues.tournaments.state import begin, evolve
from ninelives.service.refusals import Code
from tests.support.table import refused


class Cup:
    def __init__(self, players, table_size=4, rounds=3, seed=0):
        terms = ev.Terms(
            "org", None, rounds, table_size, Visibility.PRIVATE, False, None, None, 1_000, 0, Options()
        )
        self.rng = random.Random(seed)
        self.state = begin("cup", rules.create(terms, self.rng.randbytes(32).hex(), 0), 0)
        self.apply(ev.PlayerEntered(f"p{number}") for number in range(players))

    def apply(self, events):
        for event in events:
            self.state = evolve(self.state, event, 0)

    def seat(self, blocked=()):
        self.apply(rules.seat_round(self.state, (), blocked, bytes.hex))
        self.apply(rules.open_round(self.state, len(self.state.rounds)))
        return list(self.state.rounds[-1].tables.values())

    def end(self, table, places, ending=ev.Ending.FINISHED):
        self.apply(rules.record(self.state, [ev.TableEnded(table.game_id, ending, tuple(places), "hash")]))
        self.apply(rules.close_round(self.state))

    def play_round(self, blocked=()):
        for table in (tables := self.seat(blocked)):
            self.end(table, self.rng.sample(range(1, len(table.player_ids) + 1), len(table.player_ids)))
        return [table.player_ids for table in tables]


def test_every_number_of_players_is_split_as_evenly_as_can_be():
    for size in range(2, 6):
        for players in range(2, 1_001):
            sizes = seating.table_sizes(players, size)
            assert (sum(sizes), min(sizes) >= 2, max(sizes) - min(sizes) <= 1) == (players, True, True)
            # Only tables of two can leave a player over.
            assert max(sizes) <= size or (size, players % 2, max(sizes)) == (2, 1, 3)
            assert (len(sizes) - 1) * size < players


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(2, 60), st.integers(2, 5), st.integers(0, 999))
def test_everyone_sits_exactly_once_in_each_round(players, table_size, seed):
    cup = Cup(players, table_size, seed=seed)
    for _ in range(3):
        tables = cup.play_round()
        sizes = list(map(len, tables))
        assert sorted(each for table in tables for each in table) == sorted(cup.state.active)
        assert min(sizes) >= 2 and max(sizes) - min(sizes) <= 1
    assert cup.state.status == "finished"


@pytest.mark.parametrize(("players", "seeds"), [(32, 150), (1_000, 1)])
def test_nobody_meets_twice_in_three_rounds_at_tables_of_four(players, seeds):
    for seed in range(seeds):
        cup = Cup(players, seed=seed)
        tables = [table for _ in range(3) for table in cup.play_round()]
        meetings = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
        assert (len(meetings), max(meetings.values())) == (players // 4 * 6 * 3, 1), seed


def repeats_in_three_rounds(players, table_size, seed, method=ev.NEWEST_METHOD):
    cup = Cup(players, table_size, seed=seed)
    cup.state = replace(cup.state, method=method)
    pairs = [pair for _ in range(3) for table in cup.play_round() for pair in combinations(sorted(table), 2)]
    return len(pairs) - len(set(pairs))


@pytest.mark.parametrize(("players", "table_size"), [(4, 2), (7, 2), (9, 3), (11, 2), (12, 3)])
def test_a_small_field_has_no_repeat_that_could_be_avoided(players, table_size):
    assert not any(repeats_in_three_rounds(players, table_size, seed) for seed in range(12))


@pytest.mark.parametrize(("players", "table_size"), [(5, 3), (6, 2), (7, 2), (7, 4)])
def test_no_order_of_a_small_field_costs_less_than_its_seating(players, table_size):
    cup = Cup(players, table_size, rounds=5)
    bounds = list(pairwise(accumulate(seating.table_sizes(players, table_size), initial=0)))
    met = Counter()

    def pairs(tables):
        return [pair for table in tables for pair in combinations(sorted(table), 2)]

    for _ in range(5):
        orders = ([order[start:end] for start, end in bounds] for order in permutations(cup.state.active))
        least = min(sum(met[pair] for pair in pairs(tables)) for tables in orders)
        seated = pairs(cup.play_round())
        assert sum(met[pair] for pair in seated) == least
        met.update(seated)


def test_a_tournament_of_the_first_method_is_still_seated_by_swaps():
    assert any(repeats_in_three_rounds(7, 2, seed, method=1) for seed in range(12))


def test_later_rounds_seat_players_of_like_score():
    cup = Cup(64)
    cup.play_round()
    points = {each.player_id: each.points for each in standings(cup.state)}
    assert [{points[each] for each in table} for table in cup.play_round()] == [
        {score} for score in (12, 8, 4, 0) for _ in range(4)
    ]


def test_the_seed_decides_the_seating_and_the_order_of_entry_does_not():
    backwards = Cup(0)
    backwards.apply(ev.PlayerEntered(f"p{number}") for number in reversed(range(12)))
    assert Cup(12).seat() == backwards.seat() != Cup(12, seed=1).seat()


def test_those_with_a_block_between_them_are_kept_apart_even_at_the_cost_of_a_repeat():
    blocked = [{"p0", "p1"}, {"p0", "p2"}, {"p3", "p4"}]
    for seed in range(20):
        cup = Cup(8, seed=seed)
        assert not any(
            pair <= set(table) for _ in range(3) for table in cup.play_round(blocked) for pair in blocked
        )


def test_those_who_block_many_do_not_use_up_the_pairs_that_are_kept_apart(monkeypatch):
    monkeypatch.setattr(rules, "MAX_PAIRS_APART", 3)
    blocked = [*({"p0", f"p{number}"} for number in range(1, 5)), {"p8", "p9"}]
    apart = rules.seat_round(Cup(10).state, (), blocked, bytes.hex)[-1].apart
    assert apart == (("p0", "p1"), ("p0", "p2"), ("p8", "p9"))


def test_a_seat_is_worth_the_same_on_average_at_every_size_of_table():
    scores = {seats: [points_for(place, seats) for place in range(1, seats + 1)] for seats in range(2, 6)}
    assert scores == {2: [12, 0], 3: [12, 6, 0], 4: [12, 8, 4, 0], 5: [12, 9, 6, 3, 0]}


def test_a_no_show_comes_below_whoever_came_last():
    cup = Cup(3, rounds=1)
    (table,) = cup.seat()
    cup.end(table, [None, 2, 1])
    assert [(each.player_id, each.points, each.played) for each in standings(cup.state)] == list(
        zip(table.player_ids[::-1], (12, 6, 0), (1, 1, 0), strict=True)
    )


def test_ties_go_by_wins_and_then_by_opponents_and_no_two_share_a_rank():
    cup = Cup(32)
    for _ in range(3):
        cup.play_round()
    rows = standings(cup.state)
    records = [(each.points, each.wins, each.opponent_points) for each in rows]
    assert (records, [each.rank for each in rows]) == (sorted(records, reverse=True), list(range(1, 33)))
    assert len({each.points for each in rows}) < len({record[:2] for record in records}) < len(set(records))


def test_a_voiding_corrects_a_finished_tournament_and_is_for_good():
    cup = Cup(2, rounds=1)
    (table,) = cup.seat()
    cup.end(table, [1, 2])
    cup.end(table, [], ev.Ending.DAMAGED)
    assert [each.points for each in standings(cup.state)] == [12, 0]
    cup.end(table, [], ev.Ending.VOIDED)
    cup.end(table, [1, 2])
    assert (cup.state.status, [each.points for each in standings(cup.state)]) == ("finished", [0, 0])


def test_a_removed_leader_ranks_last_and_one_who_withdrew_does_not():
    cup = Cup(3, table_size=3, rounds=1)
    (table,) = cup.seat()
    first, second, third = table.player_ids
    cup.apply([ev.PlayerWithdrew(first, ev.By.ORGANISER), ev.PlayerWithdrew(second, ev.By.PLAYER)])
    cup.end(table, [1, 2, 3])
    rows = standings(cup.state)
    assert ([each.player_id for each in rows], winner_of(cup.state, rows)) == ([second, third, first], second)
    stored_earlier = replace(cup.state, method=1)
    rows = standings(stored_earlier)
    assert (rows[0].player_id, rows[0].removed, winner_of(stored_earlier, rows)) == (first, True, None)


def test_one_that_nobody_came_to_is_cancelled_and_has_no_winner():
    cup = Cup(4, rounds=2)
    for _ in range(2):
        cup.end(*cup.seat(), [], ev.Ending.CANCELLED)
    assert (cup.state.cancelled.reason, winner_of(cup.state, standings(cup.state))) == (
        "no_games_played",
        None,
    )


def test_it_ends_early_with_too_few_players_and_is_full_at_a_thousand():
    cup = Cup(2)
    cup.play_round()
    assert rules.seat_round(cup.state, {"p0"}, (), bytes.hex) == [
        ev.PlayerWithdrew("p0", ev.By.SERVICE),
        ev.TournamentFinished(),
    ]
    with refused(Code.GAME_FULL):
        rules.enter(Cup(1_000).state, "late", ev.By.PLAYER)
