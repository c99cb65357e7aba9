"""The loops of a worker that follow the feeds: the consumer, trimming, ratings and the ledger."""

from collections.abc import Callable
from functools import partial

from ninelives.events.store.feeds import Feeds
from ninelives.projections.stored.consumer import ENTRIES_EACH, Subscriber
from ninelives.projections.stored.generation import BUILDING, CURRENT, current_generation
from ninelives.service import metrics
from ninelives.service.ledger import witnesses
from ninelives.service.ledger.archiving import archive_tiles
from ninelives.service.ledger.writer import STEP_MS
from ninelives.service.wiring import Services
from ninelives.service.workers.activity import Activity

# Moves of one game within this time cost the read models one write.
BATCH_MS = 200
_BEHIND_MS = 10
# A failover can move a checkpoint back, and no append tells of that.
_SILENT_MS = 30_000


def loops(services: Services, activity: Activity) -> dict[str, Callable[[], int]]:
    """Gives each loop's step, by name. A step gives the time to wait, which is long while no game moves."""
    stored, writer = services.stored_ledger, services.ledger_writer

    def trim() -> int:
        trim_feeds(services)
        return activity.rest(2_000, silent_ms=20_000)

    def do_deferred() -> int:
        return activity.rest(0 if services.projector.do_deferred() else 500, silent_ms=5_000)

    def write_ledger() -> int:
        wait_ms = writer.step()
        # Soon enough to keep the lease, and to notice what an operator has done.
        return activity.rest(wait_ms, silent_ms=2_000) if wait_ms == STEP_MS else wait_ms

    def tidy_ledger() -> int:
        if leading := writer.leading:
            witnesses.forget_others(stored, services.cosigners)
            archive_tiles(stored, leading)
        return activity.rest(2_000, silent_ms=20_000)

    def ask(witness: witnesses.Witness) -> int:
        wait_ms = witness.step(writer.leading)
        return activity.rest(wait_ms, silent_ms=3_000) if wait_ms == witnesses.POLL_MS else wait_ms

    asked = witnesses.witnesses_for(stored, services.cosigners, services.settings.witness_every_ms)
    return {
        "feeds": partial(consume, services, activity),
        "trim": trim,
        "deferred": do_deferred,
        "ledger": write_ledger,
        "ledger-tidying": tidy_ledger,
        **{f"witness {number} {each.name}": partial(ask, each) for number, each in enumerate(asked, 1)},
    }


def consume(services: Services, activity: Activity) -> int:
    """Hands every subscriber a batch or, if there is none, waits for one. Gives the time to wait after it."""
    # With no generation, the deferred work builds one.
    generation = current_generation(services.store)
    read_models = [services.projector.writer(generation)] if generation else []
    subscribers = [*read_models, *_others(services)]
    batches, now_ms = services.feeds.step(*subscribers), services.clock.now_ms()
    oldest_ms = min((each.entries[0][0].at_ms for each in batches), default=now_ms)
    metrics.PROJECTION_LAG.set(max(now_ms - oldest_ms, 0) / 1_000)
    if batches:
        return _BEHIND_MS if any(len(each.entries) >= ENTRIES_EACH for each in batches) else BATCH_MS
    waited = generation and activity.wait_for_news(lambda: services.feeds.slowest(*subscribers), _SILENT_MS)
    return 0 if waited else BATCH_MS


def trim_feeds(services: Services) -> None:
    """Deletes what every subscriber has read."""
    if (generation := current_generation(services.store)) is None:
        return
    reached = services.feeds.slowest(services.projector.writer(generation), *_others(services))
    # Asked last: a rebuild that begins after this starts from further on than these checkpoints.
    # One that ended meanwhile may have left a generation that is behind them.
    if services.store.call("MGET", BUILDING, CURRENT) == [None, generation.name.encode()]:
        Feeds(services.store).trim(reached)


def _others(services: Services) -> list[Subscriber]:
    return [services.ledger_queue, services.outbox]
