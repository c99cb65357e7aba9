"""What became of each prompt's clock, read off a game's log."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ninelives.events import game as ev
from ninelives.events.chain import Entry, Json
from ninelives.projections.history import clock_changes

_ENDS_A_PROMPT = {kind.TYPE for kind in (ev.NopeWindowClosed, ev.GameFinished, ev.GameCancelled)}


@dataclass
class PromptTimes:
    opened_ms: int
    # For a Nope window, the `cards_played` that it is about.
    play_seq: int | None
    # The clock as it last ran.
    since_ms: int = 0
    deadline_ms: int = 0
    closed_ms: int | None = None
    pauses: list[Json] = field(default_factory=list)
    extensions: list[Json] = field(default_factory=list)


def times_of_prompts(log: Sequence[Entry]) -> dict[int, PromptTimes]:
    changes = {seq: (prompt, allowed) for seq, prompt, allowed in clock_changes(log)}
    found: dict[int, PromptTimes] = {}
    running = play_seq = None
    for entry in log:
        kind, seq, at_ms = entry["type"], entry["seq"], entry["at_ms"]
        prompt, allowed = changes.get(seq, (None, None))
        if running and (prompt == seq or kind in _ENDS_A_PROMPT):
            running.closed_ms, running = at_ms, None
        if kind == ev.CardsPlayed.TYPE:
            play_seq = seq
        if prompt == seq:
            running = found[seq] = PromptTimes(at_ms, play_seq if kind == ev.NopeWindowOpened.TYPE else None)
        if running is None:
            continue
        if allowed:
            running.since_ms, running.deadline_ms = at_ms, allowed.deadline_ms
        if kind == ev.GamePaused.TYPE:
            running.pauses.append({"seq": seq, "paused_ms": at_ms, "resumed_ms": None})
        elif kind == ev.GameResumed.TYPE:
            running.pauses[-1]["resumed_ms"] = at_ms
        elif kind == ev.PromptExtended.TYPE:
            missed_ms = entry["data"]["missed_deadline_ms"]
            running.extensions.append({"seq": seq, "missed_deadline_ms": missed_ms, "restarted_ms": at_ms})
    return found
