"""Leasing the games that are due, and working through a batch of them on time."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, FromLaterRelease
from ninelives.events.store.schedule import Schedule
from ninelives.service.deadlines.ticks import Ticks
from ninelives.service.games.batches import for_each_game
from ninelives.service.games.games import Game, Games

# A deadline that a dead worker had claimed is at most this late, plus the time to apply it.
TIMER_LEASE_MS = 1_500
# Half the shortest prompt, so that every deadline is seen before it is due.
POLL_MS = 50
# Games are claimed this long before they are due, which hides RQ's own work. A job holds its worker until
# its last deadline, so this stays under the shortest prompt.
AHEAD_MS = 75
# Deadlines this close share a job.
_GATHER_MS = 25
_TIMERS_A_JOB = 100
_FORESIGHT_MS = 6_000
_CROWD, _CROWD_WITHIN_MS = 150, 100
# An answer in the deadline's own millisecond is in time, and clocks differ by a fraction of another.
_HEAD_START_MS = 2


@dataclass
class Timers:
    schedule: Schedule
    games: Games
    ticks: Ticks
    clock: Clock
    _earliest: dict[int, int] = field(default_factory=dict)

    def dispatch(self, has_room: Callable[[], bool], enqueue: Callable[[list[str]], None]) -> int:
        """Enqueue the games that are due. Gives how long it is until there are more, as things stand."""
        earliest, due_by_ms = self.schedule.earliest(), self.clock.now_ms() + AHEAD_MS
        self._earliest = earliest
        wait_ms = min(earliest.values(), default=2 * due_by_ms) - due_by_ms
        if wait_ms > 0:
            return wait_ms
        # Claiming more than the workers can take would only let leases run out in the queue.
        if has_room() and (due := self.schedule.claim(earliest, due_by_ms, TIMER_LEASE_MS, _TIMERS_A_JOB)):
            enqueue(due)
        return _GATHER_MS

    def load_crowds(self) -> None:
        """Loading a game costs more than its timeout, so those due in a crowd are loaded beforehand."""
        now_ms, crowds = self.clock.now_ms(), defaultdict(list)
        for game_id, at_ms in self.schedule.coming(self._earliest, now_ms + _FORESIGHT_MS, 1_000).items():
            # Sooner than that, it may be leased to a job that is loading it already.
            if at_ms > now_ms + TIMER_LEASE_MS + AHEAD_MS and not self.games.cached(game_id):
                crowds[at_ms // _CROWD_WITHIN_MS].append(game_id)
        for _, game_ids in sorted(crowds.items()):
            for game_id in game_ids if len(game_ids) >= _CROWD else ():
                # Its own job reports whatever is wrong with it.
                with suppress(Damaged, FromLaterRelease):
                    self.games.find(game_id)

    def run(self, game_ids: list[str]) -> None:
        """The games come a little early: they are loaded, and then each is taken at its time."""
        loaded: dict[str, tuple[int, Game | None]] = {}

        def load(game_id: str) -> None:
            game = self.games.find(game_id)
            loaded[game_id] = (self.games.timeouts.due(game.state).at_ms if game else 0, game)

        def take(game_id: str) -> None:
            due_ms, game = loaded[game_id]
            if 0 < (wait_ms := due_ms + _HEAD_START_MS - self.clock.now_ms()) <= AHEAD_MS + _HEAD_START_MS:
                time.sleep(wait_ms / 1_000)
            self.ticks.tick(game_id, game)

        for_each_game(game_ids, load, self.schedule, self.clock)
        for_each_game(sorted(loaded, key=lambda each: loaded[each][0]), take, self.schedule, self.clock)
