"""The readers of the partition feeds, and trimming the feeds behind them."""

from contextlib import suppress

from ninelives.events.store.feeds import Feeds, order_of
from ninelives.projections.stored.generation import BUILDING, CURRENT, current_generation
from ninelives.projections.stored.rebuild import RebuildRefused
from ninelives.projections.stored.runner import LINES_EACH
from ninelives.service import metrics
from ninelives.service.context import Context
from ninelives.service.games import projecting
from ninelives.service.webhooks import outbox

# Moves of one game within this time cost the read models one write.
BATCH_MS = 200


def project(ctx: Context) -> int:
    """One batch into the read models. Gives how long to wait before the next."""
    generation = current_generation(ctx.store)
    if generation is None:
        # A new store, or one whose read models were thrown away.
        with suppress(RebuildRefused):
            projecting.rebuild(ctx)
        return BATCH_MS
    lines = projecting.runner_of(ctx).step(generation)
    now_ms = ctx.clock.now_ms()
    metrics.PROJECTION_LAG.set(max(now_ms - min((line.at_ms for line in lines), default=now_ms), 0) / 1_000)
    return _wait_after(ctx, len(lines))


def fill_outbox(ctx: Context) -> int:
    return _wait_after(ctx, outbox.fill(ctx))


def trim_feeds(ctx: Context) -> None:
    if (generation := current_generation(ctx.store)) is None:
        return
    _, projected = projecting.runner_of(ctx).position(generation)
    posted = outbox.checkpoints(ctx)
    # Asked last: a rebuild that begins after this starts from further on than these checkpoints.
    # One that ended meanwhile may have left a generation that is behind them.
    if ctx.store.call("MGET", BUILDING, CURRENT) == [None, generation.name.encode()]:
        Feeds(ctx.store).trim(
            {
                each: min(projected[each], posted[each], key=order_of)
                for each in posted.keys() & projected.keys()
            }
        )


def _wait_after(ctx: Context, lines: int) -> int:
    """No wait while the feeds look more than half as full as a batch can hold."""
    return 0 if lines * 2 >= LINES_EACH * len(ctx.meta.partitions) else BATCH_MS
