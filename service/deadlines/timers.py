"""Leasing the games that are about to be due, and handling each on time."""

import heapq
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, FromLaterRelease
from ninelives.events.store.schedule import Schedule
from ninelives.service.deadlines.pending_answers import PendingAnswers
from ninelives.service.deadlines.ticks import DueGameHandler
from ninelives.service.games.batches import for_each_game
from ninelives.service.games.games import Game, Games

# A deadline that a dead worker had claimed is at most this late, plus the time to apply it.
TIMER_LEASE_MS = 1_500
# Half the shortest prompt, so that every deadline is seen before it is due; sooner while work is overdue.
POLL_MS, _HURRIED_POLL_MS = 50, 10
# Games are claimed this long before they are due, so that they are loaded by then.
AHEAD_MS = 75
# RQ's own work for a job costs more than a timeout does. So a job goes on while more is due soon.
JOB_MS, _DUE_SOON_MS = 20_000, 500
_CLAIMED_AT_ONCE = 100
_FORESIGHT_MS = 6_000
_CROWD, _CROWD_WITHIN_MS = 150, 100
# An answer in the deadline's own millisecond is in time, and clocks differ by a fraction of another.
_HEAD_START_MS = 2
# No timeout can be applied while a web process is silent, so there is little else to do than wait for it.
_PATIENCE_S = 3
_NEVER_MS = 2**53

# When to handle a game, the order in which it came, its id, and the game as it was loaded.
Heap = list[tuple[int, int, str, Game | None]]


@dataclass
class DeadlineScheduler:
    schedule: Schedule
    games: Games
    handler: DueGameHandler
    pending_answers: PendingAnswers
    clock: Clock
    # True while a job in this process is taking on whatever comes due.
    claiming: bool = False
    _earliest: dict[int, int] = field(default_factory=dict)
    _order: "count[int]" = field(default_factory=count)

    def ms_until_work(self) -> int:
        """Gives how long it is until a game is to be claimed, as things stand."""
        self._earliest = self.schedule.earliest()
        return min(self._earliest.values(), default=_NEVER_MS) - self.clock.now_ms() - AHEAD_MS

    def work(self, told_to_stop: Callable[[], bool]) -> None:
        """Claims and handles games for as long as they keep coming due. This is the body of an RQ job."""
        heap: Heap = []
        until_s, self.claiming = time.monotonic() + JOB_MS / 1_000, True
        try:
            while time.monotonic() < until_s and not told_to_stop():
                if (wait_ms := self.ms_until_work()) <= 0:
                    due_by_ms = self.clock.now_ms() + AHEAD_MS
                    claimed = self.schedule.claim(self._earliest, due_by_ms, TIMER_LEASE_MS, _CLAIMED_AT_ONCE)
                    self._load(claimed, heap)
                elif wait_ms > _DUE_SOON_MS and not heap:
                    break
                poll_ms = self.clock.now_ms() + (_HURRIED_POLL_MS if wait_ms < -AHEAD_MS else POLL_MS)
                self._handle_until(heap, poll_ms)
                self._sleep_until(poll_ms)
        finally:
            self.claiming = False
        self._handle_until(heap, _NEVER_MS)

    def run(self, game_ids: list[str]) -> None:
        """Handles these games alone, as `work` would."""
        heap: Heap = []
        self._load(game_ids, heap)
        self._handle_until(heap, _NEVER_MS)

    def load_crowds(self) -> None:
        """Loads beforehand the games that are due in a crowd, since loading costs more than a timeout."""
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

    def _load(self, game_ids: list[str], heap: Heap) -> None:
        loaded: dict[str, Game | None] = {}

        def load(game_id: str) -> None:
            loaded[game_id] = self.games.find(game_id)

        for_each_game(game_ids, load, self.schedule, self.clock)
        now_ms = self.clock.now_ms()
        for game_id, game in loaded.items():
            at_ms = self.games.timeouts.due(game.state).at_ms + _HEAD_START_MS if game else 0
            # One that is not due after all has only to be put back on the schedule.
            at_ms = at_ms if at_ms <= now_ms + AHEAD_MS + _HEAD_START_MS else now_ms
            heapq.heappush(heap, (at_ms, next(self._order), game_id, game))

    def _handle_until(self, heap: Heap, until_ms: int) -> None:
        while heap and heap[0][0] <= until_ms:
            self._sleep_until(heap[0][0])
            now_ms, due = max(self.clock.now_ms(), heap[0][0]), {}
            while heap and heap[0][0] <= now_ms:
                *_, game_id, game = heapq.heappop(heap)
                due[game_id] = game
            self._handle(due)

    def _handle(self, due: dict[str, Game | None]) -> None:
        """One question to the web processes serves all the timeouts among them."""
        now_ms = self.clock.now_ms()
        deadlines_ms = {game_id: game and game.state.deadline_ms for game_id, game in due.items()}
        passed = {game_id: at_ms for game_id, at_ms in deadlines_ms.items() if at_ms and at_ms <= now_ms}
        drained = self.pending_answers.drained(passed, _PATIENCE_S) if passed else set()

        def handle(game_id: str) -> None:
            self.handler.tick(game_id, due[game_id], game_id in drained if game_id in passed else None)

        for_each_game(list(due), handle, self.schedule, self.clock)

    def _sleep_until(self, at_ms: int) -> None:
        if (wait_ms := at_ms - self.clock.now_ms()) > 0:
            time.sleep(min(wait_ms, AHEAD_MS + _HEAD_START_MS) / 1_000)
