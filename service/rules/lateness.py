"""Whether an action came in time, and what the annex keeps of one that was refused."""

from collections.abc import Sequence

from ninelives.events.actions import Answer
from ninelives.events.annex import ActionRefused
from ninelives.events.chain import Entry
from ninelives.projections.history import TimeAllowed, time_allowed
from ninelives.projections.state import State
from ninelives.service.refusals import Refusal
from ninelives.service.rules.rule_sets import rules_of


def late_by(state: State, allowed: TimeAllowed, received_ms: int, think_ms: int | None) -> int | None:
    """How long after the deadline itself an action came. None if it is in time, or the grace excuses it."""
    late_ms = received_ms - allowed.deadline_ms
    if late_ms <= 0:
        return None
    timely = not rules_of(state).grace_needs_think_ms if think_ms is None else think_ms <= allowed.length_ms
    return None if timely and late_ms <= state.terms.options.grace_ms else late_ms


def missed_by(state: State, answer: Answer, received_ms: int, since_prompt: Sequence[Entry]) -> int | None:
    """`late_by` for any prompt, open or past. `since_prompt` is the log from the event that opened it."""
    allowed = time_allowed(answer.action.prompt, since_prompt)
    return allowed and late_by(state, allowed, received_ms, answer.think_ms)


def refused_event(
    state: State, seat: int, answer: Answer, refusal: Refusal, received_ms: int
) -> ActionRefused:
    action, late_by_ms = answer.action, refusal.extras.get("late_by_ms")
    return state.shapes.written(
        ActionRefused(
            seat,
            state.version,
            action.prompt,
            refusal.code.value,
            received_ms,
            late_by_ms,
            action,
            answer.think_ms,
            answer.signed,
        )
    )
