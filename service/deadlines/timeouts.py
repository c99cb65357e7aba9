"""Applies a timeout, whoever finds it due: a worker, a late request or a read."""

import time
from dataclasses import dataclass

from ninelives.events.store.clock import Clock
from ninelives.events.store.log import Due
from ninelives.projections.state import State, Status
from ninelives.service import metrics
from ninelives.service.deadlines.due import due_of
from ninelives.service.deadlines.pending_answers import PendingAnswers
from ninelives.service.deadlines.uptime import Availability, UptimeVerdict
from ninelives.service.games.games import Game, Games
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.online import can_extend

# How long a request waits for the web processes to reply, and then for an answer that one of them has.
_PATIENCE_S, _PAUSE_S = 0.1, 0.01


@dataclass
class Timeouts:
    availability: Availability
    pending_answers: PendingAnswers
    clock: Clock
    bot_delay_ms: int

    def due(self, state: State) -> Due:
        return due_of(state, self.bot_delay_ms)

    def held_until_ms(self, state: State) -> int:
        """Gives how long a version 1 lobby, which has no event for an extension, is kept after an outage.

        Its rules take nothing after the deadline, so a command meanwhile is dated at the deadline.
        """
        if (
            state.status is not Status.LOBBY
            or can_extend(state)
            or self._uptime_verdict(state) is not UptimeVerdict.WAS_DOWN
        ):
            return 0
        assert state.deadline_ms is not None
        return self.availability.back_up_ms(state.id, state.deadline_ms) + state.terms.lobby_idle_ms

    def apply(self, games: Games, game: Game, drained: bool = False) -> Game | None:
        """Applies the timeout that is due, or gives the time again if we were down. None if it must wait.

        It asks about pending answers, unless those are known to be `drained`.
        """
        state, deadline_ms = game.state, game.state.deadline_ms
        assert deadline_ms is not None
        if not drained and not self.pending_answers.drained({state.id: deadline_ms}, _PATIENCE_S):
            time.sleep(_PAUSE_S)
            return None
        verdict = self._uptime_verdict(state)
        if verdict is UptimeVerdict.UNKNOWN or self.clock.now_ms() < self.held_until_ms(state):
            return None
        now_ms = max(self.clock.now_ms(), deadline_ms)
        down = verdict is UptimeVerdict.WAS_DOWN and can_extend(state)
        draft = decide(state, do.Extend() if down else do.Expire(), now_ms, now_ms)
        met = games.append(game, draft, not_before_ms=deadline_ms)
        if met and down:
            metrics.EXTENSIONS.inc()
        elif met:
            metrics.TIMER_LATENESS.observe((now_ms - deadline_ms) / 1_000)
        return met

    def _uptime_verdict(self, state: State) -> UptimeVerdict:
        if state.status is Status.PAUSED or state.deadline_ms is None:
            return UptimeVerdict.WAS_UP
        return self.availability.at_deadline(state.id, state.since_ms, state.deadline_ms, self.clock.now_ms())
