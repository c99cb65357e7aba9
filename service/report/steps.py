"""A sound record's events, each beside the state that it was applied to."""

from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.codec import GAME
from ninelives.events.record import Record
from ninelives.projections.reducer import evolve, fold
from ninelives.projections.state import State


class Step(NamedTuple):
    before: State
    event: ev.GameEvent
    after: State


def steps_of(record: Record) -> list[Step]:
    """Gives the steps from the second event on. A game that is over has at least two."""
    state, steps = fold(record["game_id"], record["events"][:1]), []
    for entry in record["events"][1:]:
        event = GAME.decode(entry)
        steps.append(Step(state, event, state := evolve(state, event, entry["at_ms"])))
    return steps
