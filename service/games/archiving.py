"""Moves games and tournaments that are over out of Redis. Each step is safe to repeat; deletion is last."""

from collections.abc import Callable
from dataclasses import dataclass

from ninelives.events.archive import BLANK
from ninelives.events.store import keys
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.schedule import Schedule
from ninelives.events.store.stored_game import StoredGame, head_of
from ninelives.service import metrics
from ninelives.service.games.batches import for_each_game
from ninelives.service.games.games import game_from
from ninelives.service.games.seating import Seating


@dataclass
class Archiver:
    log: Log
    meta: Meta
    seating: Seating
    schedule: Schedule
    clock: Clock
    tournament_log: Log
    # Whether a tournament is over, and its players have been told of all its events.
    is_settled: Callable[[StoredGame], bool]

    def archive_all(self, game_ids: list[str]) -> None:
        def counted(game_id: str) -> None:
            with metrics.ARCHIVE_FAILURES.count_exceptions():
                metrics.ARCHIVED_GAMES.inc(self.archive_game(game_id))

        # A copy may have ended its original's games in other ways. Their leases bring them back.
        if not self.meta.shares_archive():
            for_each_game(game_ids, counted, self.schedule, self.clock)

    def archive_game(self, game_id: str) -> bool:
        """Archives the game or the tournament that has this id. Gives whether it has left Redis."""
        if self.tournament_log.holds(game_id):
            stored = self.tournament_log.load(game_id)
            if stored is None or not self.is_settled(stored):
                return False
            return self.tournament_log.evict(stored, self._write(stored))
        stored = self.log.load(game_id)
        state = game_from(stored).state if stored and stored.edition is None else None
        if stored is None or state is None or not state.over:
            self.log.unschedule(
                game_id, head_of(stored and stored.receipt), keys.ended(keys.partition_of(game_id))
            )
            return False
        edition = self._write(stored)
        self.seating.close(state)
        return self.log.evict(stored, edition)

    def _write(self, stored: StoredGame) -> str:
        assert self.log.archive
        # A copy written where the disk should be mounted would be hidden once it is.
        # Redis is asked first, since another job may archive the very first game between the two questions.
        if self.log.has_archived(self.meta.partitions) and self.log.archive.is_blank():
            raise Unavailable(BLANK)
        return self.log.archive.write(stored, keep_texts=self.meta.is_copy())
