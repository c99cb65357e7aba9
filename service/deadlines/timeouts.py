"""Applying a timeout, whoever finds it due: a worker, a late request or a read."""

from dataclasses import dataclass

from ninelives.events.store.clock import Clock
from ninelives.events.store.log import Due
from ninelives.projections.state import State, Status
from ninelives.service import metrics
from ninelives.service.deadlines.backlogs import Backlogs
from ninelives.service.deadlines.due import due_of
from ninelives.service.deadlines.uptime import Availability, Service
from ninelives.service.games.games import Game, Games
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.online import can_extend


@dataclass
class Timeouts:
    availability: Availability
    backlogs: Backlogs
    clock: Clock
    bot_delay_ms: int

    def due(self, state: State) -> Due:
        return due_of(state, self.bot_delay_ms)

    def held_until_ms(self, state: State) -> int:
        """A version 1 lobby has no event for an extension. After an outage it is simply not cancelled yet.

        Its rules take nothing after the deadline, so a command meanwhile is dated at the deadline.
        """
        if (
            state.status is not Status.LOBBY
            or can_extend(state)
            or self._service(state) is not Service.WAS_DOWN
        ):
            return 0
        assert state.deadline_ms is not None
        return self.availability.back_up_ms(state.id, state.deadline_ms) + state.terms.lobby_idle_ms

    def apply(self, games: Games, game: Game) -> Game | None:
        """Apply the timeout that is due, or give the time again if we were down. None if it must wait."""
        state, deadline_ms = game.state, game.state.deadline_ms
        assert deadline_ms is not None
        if not self.backlogs.are_past(state.id, deadline_ms):
            return None
        service = self._service(state)
        if service is Service.UNKNOWN or self.clock.now_ms() < self.held_until_ms(state):
            return None
        now_ms = max(self.clock.now_ms(), deadline_ms)
        down = service is Service.WAS_DOWN and can_extend(state)
        draft = decide(state, do.Extend() if down else do.Expire(), now_ms, now_ms)
        met = games.append(game, draft, not_before_ms=deadline_ms)
        if met and down:
            metrics.EXTENSIONS.inc()
        elif met:
            metrics.TIMER_LATENESS.observe((now_ms - deadline_ms) / 1_000)
        return met

    def _service(self, state: State) -> Service:
        if state.status is Status.PAUSED or state.deadline_ms is None:
            return Service.WAS_UP
        return self.availability.at_deadline(state.id, state.since_ms, state.deadline_ms, self.clock.now_ms())
