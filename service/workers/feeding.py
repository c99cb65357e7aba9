"""The readers of the partition feeds, and trimming the feeds behind them."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from ninelives.events.store.clock import Clock
from ninelives.events.store.feeds import Feeds, order_of
from ninelives.events.store.meta import Meta
from ninelives.projections.stored.generation import BUILDING, CURRENT, current_generation
from ninelives.projections.stored.rebuild import RebuildRefused
from ninelives.projections.stored.runner import LINES_EACH
from ninelives.service import metrics
from ninelives.service.games.projecting import Projector

# Moves of one game within this time cost the read models one write.
BATCH_MS = 200


def project(projector: Projector, clock: Clock) -> int:
    """One batch into the read models. Gives the number of lines read."""
    generation = current_generation(projector.store)
    if generation is None:
        # A new store, or one whose read models were thrown away.
        with suppress(RebuildRefused):
            projector.rebuild()
        return 0
    lines, now_ms = projector.runner.step(generation), clock.now_ms()
    metrics.PROJECTION_LAG.set(max(now_ms - min((line.at_ms for line in lines), default=now_ms), 0) / 1_000)
    return len(lines)


def wait_after(lines: int, meta: Meta) -> int:
    """No wait while the feeds look more than half as full as a batch can hold."""
    return 0 if lines * 2 >= LINES_EACH * len(meta.partitions) else BATCH_MS


def trim_feeds(projector: Projector, *other_readers: Callable[[], Mapping[int, str]]) -> None:
    """Each of the other readers gives its checkpoints."""
    store = projector.store
    if (generation := current_generation(store)) is None:
        return
    reached = [projector.runner.position(generation)[1], *(reader() for reader in other_readers)]
    # Asked last: a rebuild that begins after this starts from further on than these checkpoints.
    # One that ended meanwhile may have left a generation that is behind them.
    if store.call("MGET", BUILDING, CURRENT) == [None, generation.name.encode()]:
        partitions = set.intersection(*map(set, reached))
        Feeds(store).trim({each: min((one[each] for one in reached), key=order_of) for each in partitions})
