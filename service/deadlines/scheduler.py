"""Handles each game that a worker has leased at the moment when it is due."""

import heapq
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, FromLaterRelease
from ninelives.events.store.schedule import NEVER_MS, Schedule
from ninelives.service.deadlines.handler import DueGameHandler
from ninelives.service.deadlines.pending_answers import PendingAnswers
from ninelives.service.games.batches import for_each_game
from ninelives.service.games.games import Game, Games

# A deadline that a dead worker had claimed is at most this late, plus the time to apply it.
LEASE_MS = 1_500
# Half the shortest prompt, so that every deadline is seen before it is due; sooner while work is overdue.
POLL_MS, _HURRIED_POLL_MS = 50, 10
# Games are claimed this long before they are due, so that they are loaded by then.
AHEAD_MS = 75
_FORESIGHT_MS = 6_000
_CROWD, _CROWD_WITHIN_MS = 150, 100
# More games than this are loaded side by side. Fewer are loaded singly, between timeouts.
_LOADED_SINGLY = 12
# An answer in the deadline's own millisecond is in time, and clocks differ by a fraction of another.
_HEAD_START_MS = 2
# No timeout can be applied while a web process is silent, so there is little else to do than wait for it.
_PATIENCE_S = 3

# When to handle a game, the order in which it came, its id, and the game as it was loaded.
Heap = list[tuple[int, int, str, Game | None]]


@dataclass
class DeadlineScheduler:
    schedule: Schedule
    games: Games
    handler: DueGameHandler
    pending_answers: PendingAnswers
    clock: Clock
    _order: "count[int]" = field(default_factory=count)

    def work(self, batches: Iterable[list[str]]) -> None:
        """Takes a batch of game ids at each poll, and keeps the games in a heap until their moments."""
        heap: Heap = []
        for game_ids in batches:
            began_ms, earliest_ms = self.clock.now_ms(), NEVER_MS
            for some in [game_ids] if len(game_ids) > _LOADED_SINGLY else ([each] for each in game_ids):
                earliest_ms = min(earliest_ms, self._load(some, heap))
                self._handle_until(heap, self.clock.now_ms())
            poll_ms = began_ms + (_HURRIED_POLL_MS if earliest_ms < began_ms else POLL_MS)
            self._handle_until(heap, poll_ms)
            self._sleep_until(poll_ms)
        self._handle_until(heap, NEVER_MS)

    def load_crowds(self) -> None:
        """Loads beforehand the games that are due in a crowd, since loading costs more than a timeout."""
        now_ms, crowds = self.clock.now_ms(), defaultdict(list)
        for game_id, at_ms in self.schedule.coming(now_ms + _FORESIGHT_MS, 1_000).items():
            # Sooner than that, it may be leased to a job that is loading it already.
            if at_ms > now_ms + LEASE_MS + AHEAD_MS and not self.games.cached(game_id):
                crowds[at_ms // _CROWD_WITHIN_MS].append(game_id)
        for _, game_ids in sorted(crowds.items()):
            for game_id in game_ids if len(game_ids) >= _CROWD else ():
                # Its own job reports whatever is wrong with it.
                with suppress(Damaged, FromLaterRelease):
                    self.games.find(game_id)

    def _load(self, game_ids: list[str], heap: Heap) -> int:
        """Puts the games on the heap. Gives when the first of them is due."""
        loaded: dict[str, Game | None] = {}

        def load(game_id: str) -> None:
            loaded[game_id] = self.games.find(game_id)

        for_each_game(game_ids, load, self.schedule, self.clock)
        now_ms, earliest_ms = self.clock.now_ms(), NEVER_MS
        for game_id, game in loaded.items():
            at_ms = self.games.timeouts.due(game.state).at_ms + _HEAD_START_MS if game else 0
            # One that is not due after all has only to be put back on the schedule.
            at_ms = at_ms if at_ms <= now_ms + AHEAD_MS + _HEAD_START_MS else now_ms
            heapq.heappush(heap, (at_ms, next(self._order), game_id, game))
            earliest_ms = min(earliest_ms, at_ms)
        return earliest_ms

    def _handle_until(self, heap: Heap, until_ms: int) -> None:
        while heap and heap[0][0] <= until_ms:
            self._sleep_until(heap[0][0])
            now_ms, due = max(self.clock.now_ms(), heap[0][0]), {}
            while heap and heap[0][0] <= now_ms:
                *_, game_id, game = heapq.heappop(heap)
                due[game_id] = game
            self._handle(due)

    def _handle(self, due: dict[str, Game | None]) -> None:
        """Handles the games of one tick. One question to the web processes serves all their timeouts."""
        now_ms = self.clock.now_ms()
        deadlines_ms = {game_id: game and game.state.deadline_ms for game_id, game in due.items()}
        passed = {game_id: at_ms for game_id, at_ms in deadlines_ms.items() if at_ms and at_ms <= now_ms}
        drained = self.pending_answers.drained(passed, _PATIENCE_S) if passed else set()

        def handle(game_id: str) -> None:
            self.handler.handle(game_id, due[game_id], game_id in drained if game_id in passed else None)

        for_each_game(list(due), handle, self.schedule, self.clock)

    def _sleep_until(self, at_ms: int) -> None:
        if (wait_ms := at_ms - self.clock.now_ms()) > 0:
            time.sleep(min(wait_ms, AHEAD_MS + _HEAD_START_MS) / 1_000)
