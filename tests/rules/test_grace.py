from dataclasses import replace

import pytest

from ninelives.events import game as ev
from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.terms import Options
from ninelives.projections.history import action_taken
from ninelives.service.audit.verifier import verify
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide, too_late
from ninelives.service.rules.lateness import missed_by, refused_event
from tests.audit.records import KEYS, assert_unsound, with_annex
from tests.support.pure_games import record_from
from tests.support.table import Game, Table, refused

TURN_MS, GRACE_MS = 2_000, 500
# How long after the deadline an action arrives, its think_ms, and how late it then is.
ARRIVALS = [
    (0, None, None),
    (0, 9_999, None),
    (1, None, None),
    (GRACE_MS + 1, None, GRACE_MS + 1),
    (1, TURN_MS, None),
    (1, TURN_MS + 1, 1),
    (GRACE_MS, 0, None),
    (GRACE_MS + 1, 0, GRACE_MS + 1),
]


def dealt(grace_ms=GRACE_MS, rules_version=None):
    game = Game(options=Options(turn_ms=TURN_MS, grace_ms=grace_ms), rules_version=rules_version)
    game.send(do.Start(first_seat=0))
    return game


def answer(game, think_ms, seat=0, kind=ActionType.DRAW):
    return do.Act(seat, Answer(Action(kind, game.prompt.id), think_ms))


def record_of(game):
    game.send(do.Cancel(ev.CancelReason.OPERATOR, "op"))
    return record_from("game", game.timed)


@pytest.mark.parametrize(("past_ms", "think_ms", "late_ms"), ARRIVALS)
def test_an_action_in_the_grace_counts_if_it_was_chosen_in_time(past_ms, think_ms, late_ms):
    game = dealt()
    draw = answer(game, think_ms)
    game.wait(TURN_MS + past_ms)
    assert missed_by(game.state, draw.answer, game.now_ms, game.log) == late_ms
    if late_ms:
        with refused(Code.TOO_LATE) as caught:
            game.send(draw)
        assert caught.value.extras == {"late_by_ms": late_ms}
    else:
        game.send(draw)
        assert game.shown(None, ev.CardDrawn)["data"]["think_ms"] == think_ms
        assert action_taken(0, draw.answer.action.prompt, game.log) == draw.answer.action
        assert verify(record_of(game), KEYS).sound


@pytest.mark.parametrize("other_hand", ["nope", "tacocat"])
def test_the_timeout_waits_for_the_end_of_the_grace_whoever_holds_what(other_hand):
    table = Table("skip", other_hand, nope_ms=2_000, grace_ms=GRACE_MS)
    table.play(0, "skip")
    assert table.view(None)["prompt"]["deadline_ms"] == table.now_ms + 2_000
    table.wait(2_000 + GRACE_MS - 1)
    assert table.send(do.Expire()) == []
    table.wait(1)
    assert table.send(do.Expire())[0].by is ev.By.DEADLINE


def test_an_away_players_prompt_is_short_and_so_is_their_time_to_think():
    table = Table("", "", grace_ms=GRACE_MS)
    for _ in range(6):
        table.time_out()
    table.wait(3_001)
    with refused(Code.TOO_LATE):
        table.send(answer(table, 3_001))
    assert table.send(answer(table, 3_000))


def test_a_timely_action_is_not_made_late_by_one_that_overtook_it():
    game = Game(3, options=Options(turn_ms=TURN_MS, grace_ms=GRACE_MS))
    game.send(do.Start(first_seat=0))
    draw, deadline_ms = answer(game, None), game.prompt.deadline_ms
    game.wait(TURN_MS + 5)
    game.concede(2)
    game._keep(decide(game.state, draw, deadline_ms - 1, game.now_ms))
    assert type(game.last[0]) is ev.CardDrawn
    assert verify(record_of(game), KEYS).sound


def test_a_pause_keeps_the_rest_of_the_grace_and_the_prompts_length():
    game = dealt()
    game.wait(TURN_MS + 100)
    game.send(do.Pause("staff"))
    game.wait(60_000)
    game.send(do.Resume("staff"))
    assert game.ms_left == GRACE_MS - 100
    game.wait(1)
    assert missed_by(game.state, answer(game, TURN_MS + 1).answer, game.now_ms, game.log) == 101
    game.send(answer(game, TURN_MS))
    assert verify(record_of(game), KEYS).sound


@pytest.mark.parametrize("grace_ms", [-1, 2_001])
def test_the_grace_is_at_most_2_seconds(grace_ms):
    with refused(Code.INVALID_REQUEST, "/options/grace_ms: Must be from 0 to 2000."):
        dealt(grace_ms)


def test_version_1_ignores_think_ms_in_both_chains():
    records = []
    for think_ms in (None, 700):
        game = dealt(grace_ms=0, rules_version=1)
        draw = answer(game, think_ms)
        game.send(draw)
        kept = refused_event(game.state, draw.seat, draw.answer, too_late(9), game.now_ms + TURN_MS + 9)
        records.append(with_annex(record_of(game), [kept]))
    assert records[0] == records[1]
    assert "think_ms" not in str(records[1])
    assert verify(records[1], KEYS).sound


@pytest.mark.parametrize(("think_ms", "rules_version"), [(None, 2), (TURN_MS + 1, 3)])
def test_the_verifier_refuses_grace_that_was_not_earned(think_ms, rules_version):
    game = dealt(rules_version=rules_version)
    game.wait(TURN_MS + 40)
    game.send(answer(game, TURN_MS))
    at_ms, drawn = game.timed[6]
    game.timed[6] = at_ms, replace(drawn, think_ms=think_ms)
    assert_unsound(record_of(game), 7, "accepted 40 ms after its deadline")


def test_the_verifier_refuses_a_timeout_within_the_grace():
    game = dealt()
    game.time_out()
    game.timed[6] = game.now_ms - 1, game.timed[6][1]
    assert_unsound(record_of(game), 7, "timed out 1 ms before its deadline")


@pytest.mark.parametrize(("past_ms", "think_ms", "late_ms"), ARRIVALS)
def test_a_refusal_is_sound_only_with_its_true_lateness(past_ms, think_ms, late_ms):
    game = dealt()
    nope, received_ms = answer(game, think_ms, 1, ActionType.NOPE), game.prompt.deadline_ms + past_ms
    game.draw(0)
    state, record = game.state, record_of(game)
    for claimed_ms in (None, past_ms, 40):
        refusal = Refusal(Code.STALE_PROMPT, "") if claimed_ms is None else too_late(claimed_ms)
        annexed = with_annex(record, [refused_event(state, nope.seat, nope.answer, refusal, received_ms)])
        assert annexed["annex"]["events"][0]["data"]["think_ms"] == think_ms
        if claimed_ms == late_ms:
            assert verify(annexed, KEYS).sound
        else:
            assert_unsound(annexed, 1, f"it was received {past_ms} ms", "annex")


def test_a_refusal_is_judged_by_the_deadline_that_its_prompt_had_at_the_time():
    game = dealt(grace_ms=0)
    draw, received_ms = answer(game, None), game.prompt.deadline_ms + 7
    game.now_ms = received_ms
    late = refused_event(game.state, draw.seat, draw.answer, too_late(7), received_ms)
    game.send(do.Extend())
    record = record_of(game)
    assert verify(with_annex(record, [late]), KEYS).sound
    assert_unsound(with_annex(record, [replace(late, game_seq=7)]), 1, "2000 ms before the deadline", "annex")
