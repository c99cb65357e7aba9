"""Applying a timeout, whoever finds it due: a worker, a late request or a read."""

from dataclasses import dataclass

from ninelives.events.store.clock import Clock
from ninelives.events.store.log import Due
from ninelives.projections.state import State, Status
from ninelives.service import metrics
from ninelives.service.deadlines.due import due_of
from ninelives.service.deadlines.uptime import Availability, Service
from ninelives.service.games.games import Game, Games
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide


@dataclass
class Timeouts:
    availability: Availability
    clock: Clock
    bot_delay_ms: int

    def due(self, state: State) -> Due:
        return due_of(state, self.bot_delay_ms)

    def apply(self, games: Games, game: Game) -> Game | None:
        """Apply the timeout that is due, or give the time again if we were down. None if it must wait."""
        state, now_ms = game.state, self.clock.now_ms()
        deadline_ms = state.deadline_ms
        assert deadline_ms is not None
        service = Service.WAS_UP
        if state.status is Status.PLAYING and state.prompt:
            service = self.availability.at_deadline(state.id, state.prompt.since_ms, deadline_ms, now_ms)
        if service is Service.UNKNOWN:
            return None
        now_ms = max(self.clock.now_ms(), deadline_ms)
        down = service is Service.WAS_DOWN
        draft = decide(state, do.Extend() if down else do.Expire(), now_ms, now_ms)
        met = games.append(game, draft, not_before_ms=deadline_ms)
        if met and down:
            metrics.EXTENSIONS.inc()
        elif met:
            metrics.TIMER_LATENESS.observe((now_ms - deadline_ms) / 1_000)
        return met
