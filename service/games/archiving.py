"""Moving a game that is over out of Redis. Every step is safe to repeat, and the deletion comes last."""

from dataclasses import dataclass

from ninelives.events.archive import BLANK
from ninelives.events.store import keys
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.log import Log
from ninelives.events.store.meta import Meta
from ninelives.events.store.schedule import Schedule
from ninelives.events.store.stored_game import head_of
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

    def archive_all(self, game_ids: list[str]) -> None:
        def counted(game_id: str) -> None:
            with metrics.ARCHIVE_FAILURES.count_exceptions():
                metrics.ARCHIVED_GAMES.inc(self.archive_game(game_id))

        for_each_game(game_ids, counted, self.schedule, self.clock)

    def archive_game(self, game_id: str) -> bool:
        assert self.log.archive
        stored = self.log.load(game_id)
        state = game_from(stored).state if stored and stored.edition is None else None
        if stored is None or state is None or not state.over:
            self.log.unschedule(
                game_id, head_of(stored and stored.receipt), keys.ended(keys.partition_of(game_id))
            )
            return False
        # A copy written where the disk should be mounted would be hidden once it is.
        if self.log.archive.is_blank() and self.log.has_archived(self.meta.partitions):
            raise Unavailable(BLANK)
        edition = self.log.archive.write(stored)
        self.seating.close(state)
        return self.log.evict(stored, edition)
