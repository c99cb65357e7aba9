"""Working through games that were leased from a schedule, so that no game or server holds up the rest."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ninelives.events.store import keys
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.schedule import Schedule
from ninelives.service.games.failures import report_failure
from ninelives.service.logs import log

# A game whose work fails is left alone this long, so that it is reported without crowding out the others.
FAILED_GAME_WAIT_MS = 60_000
_SLOW_FAILURE_S = 0.5
# Appends that wait together share one sync of Redis's disk.
_THREADS = ThreadPoolExecutor(8)


def for_each_game(
    game_ids: list[str], work: Callable[[str], object], schedule: Schedule, clock: Clock
) -> None:
    failed, hung = set(), set()

    def one(game_id: str) -> None:
        if not keys.GAME_ID.fullmatch(game_id):
            log.error("not_a_game", member=game_id[:100], advice="remove it from its schedule in Redis")
            return
        partition, started_s = keys.partition_of(game_id), time.monotonic()
        if (server := schedule.server_of(partition)) in hung:
            return
        try:
            try:
                work(game_id)
            except Unavailable:
                raise
            except Exception as error:
                report_failure(game_id, error)
                schedule.postpone(partition, game_id, clock.now_ms() + FAILED_GAME_WAIT_MS)
        except Unavailable as error:
            if server not in failed:
                log.warning("unavailable", game_id=game_id, cause=str(error))
            failed.add(server)
            # A quick failure may be this game's alone, and trying the rest costs little. After a slow one,
            # that server's games come due again when their leases run out.
            if time.monotonic() - started_s > _SLOW_FAILURE_S:
                hung.add(server)

    for _ in _THREADS.map(one, game_ids) if len(game_ids) > 1 else map(one, game_ids):
        pass
