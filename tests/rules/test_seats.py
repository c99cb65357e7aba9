"""What comes with a seat: a seed, a quick matcher's wish to start, and an app's reservation."""

from dataclasses import replace

import orjson
import pytest

from ninelives.events import game as ev
from ninelives.events.terms import Entrant, Options
from ninelives.projections.summary import summary_from, summary_of
from ninelives.service.audit.sentences import sentence
from ninelives.service.audit.verifier import verify
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from tests.support.pure_games import record_from
from tests.support.table import Game, refused

SEED, OTHER = "ab" * 16, "cd" * 16


def test_the_seed_of_whoever_fills_the_table_is_in_its_deal():
    filled, by_hand, unseeded = (Game(1, max_players=2, auto_start=auto) for auto in (True, False, True))
    filled.send(do.Join("ana", seed=SEED))
    for command in (do.Join("ana"), do.AddSeed(1, SEED), do.Start()):
        by_hand.send(command)
    unseeded.send(do.Join("ana"))
    assert filled.state.draw_pile == by_hand.state.draw_pile != unseeded.state.draw_pile


@pytest.mark.parametrize("again", [None, SEED])
def test_a_player_who_comes_back_keeps_their_first_seed(again):
    game = Game(1)
    game.send(do.Join("ana", seed=SEED))
    assert game.send(do.Join("ana", seed=OTHER)) == game.send(do.AddSeed(1, SEED)) == []
    with refused(Code.ALREADY_SEEDED):
        game.send(do.AddSeed(1, OTHER))
    game.send(do.Leave(1))
    with refused(Code.ALREADY_SEEDED):
        game.send(do.Join("ana", seed=OTHER))
    assert game.send(do.Join("ana", seed=again)) == [ev.PlayerJoined(1, "ana", False, False, None)]
    assert game.state.seeds == (("ana", SEED),)


def test_a_bot_brings_no_seed():
    with refused(Code.INVALID_REQUEST):
        Game(1).send(do.Join("robot", bot=True, seed=SEED))


def test_the_verifier_and_the_replay_follow_seeds_that_came_with_seats():
    first = create("game", "00" * 32, do.Create((Entrant("ana"),), 2, auto_start=True), 0)
    timed = first.events + decide(first.state, do.Join("bo", seed=OTHER), 0, 0).events
    record = record_from("game", timed)
    verdict = verify(record, None, running=True)
    assert (verdict.sound, verdict.seeded_by) == (True, ("bo",))
    assert sentence(record["events"][1]) == f"The player bo takes seat 1 and adds the seed {OTHER}."
    timed[1] = (0, replace(timed[1][1], seed=None))
    assert "the seed gives" in verify(record_from("game", timed), None, running=True).reason


def test_the_verifier_refuses_a_stranger_at_an_apps_table():
    game = Game(1, app_id="app", hosted_by_app=True)
    timed = [*game.timed, (game.now_ms, ev.PlayerJoined(1, "ana", False, False, None))]
    verdict = verify(record_from("game", timed), None, running=True)
    assert (verdict.sound, verdict.seq) == (False, 2)
    assert "forbidden" in verdict.reason


@pytest.mark.parametrize("gone", [do.Leave(1), do.Remove(1)])
def test_a_quick_matcher_takes_the_automatic_start_with_them(gone):
    game = Game(1, max_players=3)
    game.send(do.Join("ana", quick_match=True))
    assert game.view(0)["auto_start"]
    for command in (gone, do.Join("bo"), do.Join("cy")):
        game.send(command)
    assert (game.state.status, game.view(0)["auto_start"]) == ("lobby", False)


def test_a_summary_is_read_from_a_longer_or_a_shorter_row():
    summary = summary_of(Game(1, app_id="app", hosted_by_app=True, rules_version=1).state)
    row = orjson.loads(orjson.dumps(tuple(summary)))
    assert summary_from([*row, "later"]) == summary
    row_of_1_0 = 17
    assert summary_from(row[: row_of_1_0 - 1]) == summary._replace(hosted_by_app=False) != summary
    assert summary._replace(
        option_values=[1, 2, 3, False, False, "one_defuse", 0, False, 9]
    ).options == Options(1, 2, 3, False, False)
    assert summary._replace(option_values=[1, 2]).options == Options(1, 2)
