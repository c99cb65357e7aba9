"""Gathering the evidence on a dispute."""

from dataclasses import dataclass

from ninelives.events.annex import ActionRefused
from ninelives.events.chain import Json
from ninelives.projections.history import state_at, state_before
from ninelives.projections.state import PromptKind
from ninelives.projections.visibility import SPECTATOR, Sight, shown_annex, shown_entries
from ninelives.service.accounts.accounts import Account
from ninelives.service.disputes.disputes import Disputes, found_dispute, visible_disputes
from ninelives.service.games.access import may_see_all, own_sight
from ninelives.service.games.annex import Annexes
from ninelives.service.games.games import game_from
from ninelives.service.games.reading import Reading, sight_then
from ninelives.service.games.updates import Updates

# A report holds the refusals that answer the disputed prompt, or came within this many events.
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
        sight = Sight(seat)
        if own_sight(who, state) != sight:
            if may_see_all(who, state):
                self.annexes.note_staff_read(who, state, seq, seat)
            else:
                sight = SPECTATOR

        moments = state_before(game_id, log, seq), state_at(game_id, log, seq)
        before, after = (self.updates.view_of(then, sight_then(sight, state, then)) for then in moments)
        # A Nope window comes first, whether the event opened or closed it: its deadline is what is disputed.
        open_then = [view["prompt"] for view in (before, after) if view["prompt"]]
        windows = [each for each in reversed(open_then) if each["kind"] is PromptKind.NOPE]
        opened = [each for each in open_then if each["id"] == seq]
        prompts = {each["id"] for each in open_then}
        refusals = [
            entry
            for entry in shown_annex(stored.annex["events"], sight, state.over)
            if entry["type"] == ActionRefused.TYPE
            and entry["data"]["seat"] == seat
            and (entry["data"]["prompt"] in prompts or abs(entry["data"]["game_seq"] - seq) <= NEARBY_EVENTS)
        ]
        return {
            "dispute": self.disputes.shown_dispute(game_id, dispute, stored.annex, stored.texts),
            "verdict": self.reading.verdict_on(stored.record, state.over),
            "event": shown_entries([log[seq - 1]], sight, state.over)[0],
            "view_before": before,
            "view": after,
            "prompt": next(iter(windows + opened + open_then), None),
            "refused_actions": None if sight == SPECTATOR else refusals,
            "secrets_withheld": sight == SPECTATOR,
        }
