"""Gathering the evidence on a dispute."""

from dataclasses import dataclass

from ninelives.events.annex import ActionRefused
from ninelives.events.chain import Json
from ninelives.projections.history import state_at, state_before
from ninelives.projections.state import PromptKind, State
from ninelives.projections.visibility import SPECTATOR, Viewer, shown_annex, shown_entries
from ninelives.service.accounts.accounts import Account
from ninelives.service.disputes.disputes import Disputes, found_dispute, visible_disputes
from ninelives.service.disputes.prompts import PromptTimes, times_of_prompts
from ninelives.service.games.access import may_see_all, viewer_of
from ninelives.service.games.annex import Annexes
from ninelives.service.games.games import game_from
from ninelives.service.games.reading import Reading, viewer_then
from ninelives.service.games.updates import Updates

# Refusals of other prompts are listed apart, if they came within this many events.
NEARBY_EVENTS = 10


@dataclass
class Evidence:
    disputes: Disputes
    reading: Reading
    updates: Updates
    annexes: Annexes

    def report(self, who: Account, game_id: str, dispute_id: str) -> Json:
        stored = self.reading.load(game_id)
        state, log = game_from(stored).state, stored.events
        dispute = found_dispute(visible_disputes(who, state, stored.annex), dispute_id)
        seat, seq = dispute.opened.seat, dispute.opened.seq
        viewer = Viewer(seat)
        if seat is not None and viewer_of(who, state) != viewer:
            if may_see_all(who, state):
                self.annexes.note_staff_read(who, state, seq, seat)
            else:
                viewer = SPECTATOR

        def seen(then: State) -> Json:
            return self.updates.view_of(then, viewer_then(viewer, state, then))

        before, after = seen(state_before(game_id, log, seq)), seen(state_at(game_id, log, seq))
        verdict = self.reading.verdict_on(stored.record, state.over, viewer)
        times = times_of_prompts(log)
        open_then = [view["prompt"] for view in (before, after) if view["prompt"]]
        ids = _in_question(times, {each["id"] for each in open_then})
        refusals = [
            entry
            for entry in shown_annex(stored.annex["events"], viewer, state.over)
            if entry["type"] == ActionRefused.TYPE and seat in (None, entry["data"]["seat"])
        ]
        about = [each for each in refusals if each["data"]["prompt"] in ids]
        nearby = [each for each in refusals if abs(each["data"]["game_seq"] - seq) <= NEARBY_EVENTS]
        withheld = viewer == SPECTATOR and not (seat is None and state.over and may_see_all(who, state))

        def history(prompt_id: int) -> Json:
            own, then = times[prompt_id], seen(state_at(game_id, log, prompt_id))
            opening = log[prompt_id - 1]
            offers = then["you"]["actions"] if then["you"] else []
            answers = (
                each
                for each in log[prompt_id:]
                if each["data"].get("prompt") == prompt_id and each["data"].get("seat", -1) == seat
            )
            return {
                "id": prompt_id,
                "kind": PromptKind.NOPE if own.play_seq else then["prompt"]["kind"],
                "play_seq": own.play_seq,
                "opened_ms": own.opened_ms,
                "allowed_ms": opening["data"]["deadline_ms"] - own.opened_ms,
                "deadline_ms": own.deadline_ms,
                "grace_ms": state.terms.options.grace_ms,
                "closed_ms": own.closed_ms,
                "pauses": own.pauses,
                "extensions": own.extensions,
                # A window with nobody to wait for closes as it opens, and the offers are then the next's.
                "offers": None
                if withheld
                else [each for each in offers if each["body"]["prompt"] == prompt_id],
                "answer": next(iter(shown_entries(answers, viewer, state.over)), None),
            }

        return {
            "dispute": self.disputes.shown_dispute(game_id, dispute, stored.annex, stored.texts),
            "verdict": verdict,
            "move": next((each for each in verdict["moves"] if before["version"] < each["seq"] <= seq), None),
            "event": shown_entries([log[seq - 1]], viewer, state.over)[0],
            "view_before": before,
            "view": after,
            "prompt": _disputed_prompt(open_then, seq, times),
            "prompts": [history(each) for each in ids],
            "refused_actions": None if withheld else about,
            "other_refused_actions": None if withheld else [each for each in nearby if each not in about],
            "secrets_withheld": withheld,
        }


def _in_question(times: dict[int, PromptTimes], open_then: set[int]) -> list[int]:
    """Picks the prompts to show. Each Nope starts a new window, so one brings up all those of its play."""
    plays = {times[each].play_seq for each in open_then} - {None}
    return [each for each, own in times.items() if each in open_then or own.play_seq in plays]


def _disputed_prompt(open_then: list[Json], seq: int, times: dict[int, PromptTimes]) -> Json | None:
    """Picks one prompt. A Nope window comes first, opened or closed, since its deadline is in dispute."""
    windows = [each for each in reversed(open_then) if each["kind"] is PromptKind.NOPE]
    opened = [each for each in open_then if each["id"] == seq]
    if (prompt := next(iter(windows + opened + open_then), None)) is None:
        return None
    # A pause or an outage may have moved the deadline since, and lateness counts from the last one.
    last = times[prompt["id"]]
    return prompt | {"since_ms": last.since_ms, "deadline_ms": last.deadline_ms}
