"""A whole night, and the example."""

import random
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

from ninelives.service.audit.verifier import verify
from ninelives.service.leagues.tournaments.audit import audit
from tests.leagues.nights import Night, check_in, void
from tests.libraries.programs import library_environ, output_of
from tests.support.pure_games import SIGNER
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
KEYS = {SIGNER.key_id: SIGNER.public_key}
EXAMPLE = Path(__file__).parents[2] / "examples" / "night.py"


def counted_from(records):
    """Points, wins and opponents' points, from the games' records and docs/leagues.md alone."""
    points, wins, opposed, tables = Counter(), Counter(), Counter(), []
    for record in (each for each in records if not each["voided"]):
        events = record["events"]
        assigned = [each["player_id"] for each in events[0]["data"]["players"]]
        gone = {
            each
            for event in events
            if event["type"] == "check_in_closed"
            for each in event["data"]["player_ids"]
        }
        seated = [each for each in assigned if each not in gone]
        out = [
            e["data"]["seat"]
            for e in events
            if e["type"] in ("player_exploded", "player_conceded", "player_forfeited")
        ]
        last_first = [seated[seat] for seat in (*out, events[-1]["data"]["winner"])]
        for beaten, player_id in enumerate(last_first, len(gone)):
            points[player_id] += 12 * Fraction(beaten, len(assigned) - 1)
        wins[last_first[-1]] += 1
        tables.append((seated, assigned))
    for seated, assigned in tables:
        for player_id in seated:
            others = [points[each] for each in assigned if each != player_id]
            opposed[player_id] += 12 * sum(others) / len(others)
    return points, wins, opposed


@pytest.mark.ci
def test_32_players_through_three_rounds_with_everything_going_wrong(new_service):
    service, rng = new_service(), random.Random(0)
    organiser, *players = service.players(33)
    night = Night(organiser, players, rounds=3, visibility="public", check_in_ms=8_000, break_ms=3_000)

    first = night.start()
    no_show = first[0].players.pop()
    for table in first:
        check_in(table)
    organiser.post(f"{first[1].path}/forfeit", {"seat": 2})
    quitter = first[2].players[0]
    quitter.post(f"{night.path}/withdraw")
    for table in first[::-1]:
        wait_until(lambda table=table: table.view()["status"] != "lobby")
        table.play_out(rng)

    assert wait_until(lambda: (now := night.read())["next_round_ms"] and now)["round"] == 1
    everything = (*service.webs, *service.workers, service.redis)
    for process in everything:
        process.kill()
    for process in everything[::-1]:
        process.start()
    service.webs[0].wait()

    played = list(first)
    for number in (2, 3):
        tables = [check_in(table) for table in night.tables(night.when(round=number))]
        assert sorted(len(table.players) for table in tables) == [3, *[4] * 7]
        if number == 2:
            void(organiser, first[3])
        for table in tables:
            table.play_out(rng)
        played += tables
    night.when(status="finished")

    rows = service.client().get(night.path)["standings"]
    records = [organiser.get(f"{table.path}/record") for table in played]
    assert all(verify(record, KEYS).sound for record in records)
    points, wins, opposed = counted_from(records)
    expected = {each.id: (points[each.id], wins[each.id], opposed[each.id]) for each in players}
    assert {
        row["player_id"]: (row["points"], row["wins"], row["opponent_points"]) for row in rows
    } == expected
    assert [expected[row["player_id"]] for row in rows] == sorted(expected.values(), reverse=True)
    by_id = {row["player_id"]: row for row in rows}
    assert (by_id[no_show.id]["played"], by_id[quitter.id]["played"], by_id[quitter.id]["withdrawn"]) == (
        2,
        1,
        True,
    )
    pairs = Counter(
        pair for table in played for pair in combinations(sorted(each.id for each in table.players), 2)
    )
    assert max(pairs.values()) == 1
    assert audit(service.client().get(f"{night.path}/record"), KEYS).unchecked == []
    assert '"level": "error"' not in service.logs()


def test_the_example_runs_a_night_in_under_40_lines(service):
    assert len(EXAMPLE.read_text().splitlines()) < 40
    header, *rows = (
        output_of(sys.executable, EXAMPLE, service.url, env=library_environ()).strip().splitlines()
    )
    assert header.startswith('"rank","player_id","name","points"')
    assert [row.split(",")[0] for row in rows] == [str(rank) for rank in range(1, 33)]
