"""The RQ jobs. Each takes a batch, since RQ's own work for a job costs more than a timeout does."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.schedule import Schedule
from ninelives.service.context import Context
from ninelives.service.deadlines.due import due_of
from ninelives.service.deadlines.ticks import tick
from ninelives.service.games.archiving import archive_game
from ninelives.service.games.failures import report_failure
from ninelives.service.games.games import Game
from ninelives.service.logs import log
from ninelives.service.webhooks import outbox

# A game whose work fails is left alone this long, so that it is reported without crowding out the others.
FAILED_GAME_WAIT_MS = 60_000
# Games are claimed this long before they are due, which hides RQ's own work.
AHEAD_MS = 40
# An answer that arrived at the last moment gets this long to be written before the timeout races it.
_GRACE_MS = 5
_SLOW_FAILURE_S = 0.5
# Appends that wait together share one sync of Redis's disk.
_THREADS = ThreadPoolExecutor(8)
# RQ calls a job by its name and with JSON alone, so the worker's process leaves the wiring here.
context: Callable[[], Context] | None = None


def tick_games(game_ids: list[str]) -> None:
    """The games come a little early: they are loaded, and then each is taken at its time."""
    loaded: dict[str, tuple[int, Game | None]] = {}

    def load(ctx: Context, game_id: str) -> None:
        game = ctx.games.find(game_id)
        loaded[game_id] = (due_of(game.state, ctx.settings.bot_delay_ms).at_ms if game else 0, game)

    def take(ctx: Context, game_id: str) -> None:
        due_ms, game = loaded[game_id]
        if 0 < (wait_ms := due_ms + _GRACE_MS - ctx.clock.now_ms()) <= AHEAD_MS + _GRACE_MS:
            time.sleep(wait_ms / 1_000)
        tick(ctx, game_id, game)

    _each_game(game_ids, load, keys.deadlines)
    _each_game(sorted(loaded, key=lambda game_id: loaded[game_id][0]), take, keys.deadlines)


def archive_games(game_ids: list[str]) -> None:
    _each_game(game_ids, archive_game, keys.ended)


def deliver_webhooks(message_ids: list[str]) -> None:
    """All at once, so that a receiver that hangs costs the batch one timeout and not one each."""
    assert context
    ctx = context()

    def deliver(message_id: str) -> None:
        try:
            outbox.deliver(ctx, message_id)
        except Unavailable as error:
            log.warning("unavailable", cause=str(error))
        except Exception as error:
            log.error("webhook_error", message_id=message_id, exc_info=error)

    threads = [threading.Thread(target=deliver, args=(each,), daemon=True) for each in message_ids]
    for thread in threads:
        thread.start()
    until_s = time.monotonic() + longest_delivery_ms(ctx) / 1_000
    for thread in threads:
        thread.join(max(until_s - time.monotonic(), 0))


def longest_delivery_ms(ctx: Context) -> int:
    """To connect, and then to be answered."""
    return 2 * ctx.settings.webhook_timeout_ms + 1_000


def _each_game(
    game_ids: list[str], work: Callable[[Context, str], object], key_of: Callable[[int], str]
) -> None:
    assert context
    ctx = context()
    failed, hung = set(), set()

    def one(game_id: str) -> None:
        if not keys.GAME_ID.fullmatch(game_id):
            log.error("not_a_game", member=game_id[:100], advice="remove it from its schedule in Redis")
            return
        partition, started_s = keys.partition_of(game_id), time.monotonic()
        if (node := ctx.store.topology.node_for(key_of(partition))) in hung:
            return
        try:
            try:
                work(ctx, game_id)
            except Unavailable:
                raise
            except Exception as error:
                report_failure(game_id, error)
                Schedule(ctx.store, ctx.meta, key_of).postpone(
                    partition, game_id, ctx.clock.now_ms() + FAILED_GAME_WAIT_MS
                )
        except Unavailable as error:
            if node not in failed:
                log.warning("unavailable", game_id=game_id, cause=str(error))
            failed.add(node)
            # A quick failure may be this game's alone, and trying the rest costs little. After a slow one,
            # that server's games come due again when their leases run out.
            if time.monotonic() - started_s > _SLOW_FAILURE_S:
                hung.add(node)

    for _ in _THREADS.map(one, game_ids):
        pass
