"""Players queue, leave, block, vanish and come back, on two web processes. Their diaries judge the logs."""

import asyncio
from collections import Counter, defaultdict
from itertools import combinations, permutations
from typing import NamedTuple

import pytest

from ninelives.projections.reducer import fold
from ninelives.projections.state import State
from tests.lobbies.crowd import HABITS, Crowd

ALIVE_MS, MOST_WAIT_MS = 5_000, 3_000
# A stream counts for a second after it ends, and its end takes a moment to be noticed.
LINGER_MS = 1_500


class Deal(NamedTuple):
    state: State
    # When each player was out, or the game over.
    out_ms: dict[str, float]


def deals_in(logs):
    for game_id, log in logs.items():
        types = [entry["type"] for entry in log]
        if "game_started" in types:
            state = fold(game_id, log[: types.index("game_started") + 1])
            conceded = {e["data"]["seat"]: e["at_ms"] for e in log if e["type"] == "player_conceded"}
            end_ms = log[-1]["at_ms"] if types[-1] == "game_finished" else float("inf")
            yield Deal(state, {each: conceded.get(seat, end_ms) for seat, each in enumerate(state.people)})


def dealt_with_no_life(deals, players):
    return [
        (state.id, each)
        for state, _ in deals
        for each in state.people
        if not any(
            life.start_ms <= state.started_ms and life.end_ms >= state.last_join_ms - ALIVE_MS - LINGER_MS
            for life in players[each].lives
        )
    ]


def dealt_despite_a_block(deals, players):
    return [
        (state.id, one, other)
        for state, _ in deals
        for one, other in permutations(state.people, 2)
        for block in players[one].blocks
        if block.other_id == other and block.surely.start_ms < state.started_ms < block.surely.end_ms
    ]


def dealt_twice(deals):
    """By a seat that they had taken before the first deal. To ask afresh during a game is their choice."""
    games_of = defaultdict(list)
    for deal in deals:
        for player in deal.state.players:
            games_of[player.id].append((deal, player.seated_ms))
    return [
        (first.state.id, second.state.id, player_id)
        for player_id, games in games_of.items()
        for (first, _), (second, seated_ms) in permutations(games, 2)
        if seated_ms < first.state.started_ms <= second.state.started_ms < first.out_ms[player_id]
    ]


def longest_needless_wait(crowd):
    """The longest time for which enough to fill a table, with no block among them, all waited for it."""
    longest = (0, None)
    for kind in crowd.kinds:
        waits = [(player, span) for player in crowd.players for each, span in player.waits if each == kind]
        for last, span in waits:
            present = [(p, s) for p, s in waits if p is not last and s.start_ms <= span.start_ms < s.end_ms]
            for others in combinations(present, kind.seats - 1):
                group = dict([(last, span), *others])
                end_ms = min(each.end_ms for each in group.values())
                blocked_until_ms = [
                    block.possibly.end_ms
                    for one, other in permutations(group, 2)
                    for block in one.blocks
                    if block.other_id == other.id and block.possibly.start_ms < end_ms
                ]
                waited_ms = end_ms - max([span.start_ms, *blocked_until_ms])
                if waited_ms > longest[0]:
                    longest = (round(waited_ms), [kind, round(span.start_ms), *(each.id for each in group)])
    return longest


def run_and_check(service, size, seconds):
    crowd = Crowd(service, size, seed=0)
    asyncio.run(crowd.run(seconds))
    logs = {each: service.wired.log.load(each).events for each in crowd.game_ids}
    deals, players = list(deals_in(logs)), {each.id: each for each in crowd.players}
    assert dealt_with_no_life(deals, players) == []
    assert dealt_despite_a_block(deals, players) == []
    assert dealt_twice(deals) == []
    assert '"request_failed"' not in service.logs()
    assert set(crowd.counts) == set(HABITS)
    assert len(deals) > size // 4
    return crowd, Counter(e["data"].get("reason", e["type"]) for log in logs.values() for e in log)


@pytest.mark.slow
@pytest.mark.ci
def test_nobody_in_a_small_crowd_is_dealt_in_wrongly(service):
    run_and_check(service, 60, seconds=5)


@pytest.mark.slow
def test_a_thousand_players_are_matched_promptly_and_rightly(new_service):
    crowd, events = run_and_check(new_service(webs=2), 1_000, seconds=100)
    waited_ms, who = longest_needless_wait(crowd)
    print(f"Longest needless wait: {waited_ms} ms. {dict(crowd.counts)} {dict(events)}")
    assert waited_ms <= MOST_WAIT_MS, who
    assert {"requeue", "check_in_closed", "player_checked_in", "ready_check_failed"} <= set(events)
