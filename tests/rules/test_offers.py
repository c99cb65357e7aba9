"""`you.actions` is the whole truth: every action built from it is accepted, and no other is."""

import random

from ninelives.events.actions import ActionType, Answer
from ninelives.projections.history import answer_behind
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from tests.rules import played
from tests.rules.attempts import near_misses, on_offer, refusal_of
from tests.support.invariants import check_invariants


def test_every_offered_action_is_accepted_and_recorded_as_it_was_sent():
    kinds = set()
    for state, _ in played.steps(range(15)):
        for seat in range(len(state.players)):
            for action in on_offer(state, seat):
                draft = decide(state, do.Act(seat, Answer(action, think_ms=0)), state.at_ms, state.at_ms)
                _, answer = draft.events[0]
                assert (answer.seat, answer_behind(answer).action) == (seat, action)
                check_invariants(draft.state)
                kinds.add(action.type)
    assert kinds == set(ActionType)


def test_any_other_action_is_refused():
    rng, codes = random.Random(0), set()
    for state, _ in played.steps(range(15)):
        attempts = list(near_misses(rng, state))
        for seat in range(len(state.players)):
            offered = set(on_offer(state, seat))
            for action in set(attempts) - offered:
                refusal = refusal_of(state, seat, action)
                assert refusal, (seat, action)
                codes.add(refusal[0])
    assert codes == {Code.ILLEGAL_ACTION, Code.STALE_PROMPT, Code.NOT_PLAYING}


def test_a_seat_that_a_prompt_waits_for_always_has_something_to_do():
    for state, _ in played.steps(range(30)):
        if state.status == "playing":
            assert all(on_offer(state, seat) for seat in state.prompt.waiting_for)
