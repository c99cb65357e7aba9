"""Keeps the ledger's share of Redis small: full tiles go to the archive, and the feeds are let go."""

from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.feeds import order_of
from ninelives.events.store.meta import Meta
from ninelives.service.audit.tiles import WIDTH
from ninelives.service.ledger.stored import RUNS, STATE, Cursor, LedgerState, StoredLedger, tile_key
from ninelives.service.ledger.write_ahead import CannotGoOn, Run, WriteAhead

# A ledger that is stopped must not fill Redis. A sweep finds what it missed.
MAX_FEED_WAIT_MS = 300_000


def read_up_to(stored: StoredLedger, meta: Meta, clock: Clock) -> dict[int, str]:
    """How far each feed may be trimmed, for the ledger's part."""
    # Lines are dated by Redis's own clock.
    oldest = f"{max(clock.now_ms() - clock.lead_ms() - MAX_FEED_WAIT_MS, 0)}-0"
    try:
        cursors = stored.state().cursors
    except Unavailable:
        cursors = {}
    return {each: max(cursors.get(each, Cursor()).position, oldest, key=order_of) for each in meta.partitions}


def archive_tiles(stored: StoredLedger, leading: LedgerState) -> None:
    """For the writer's process. It runs apart from the writer, since a bucket deletes slowly."""
    if stored.archive is None:
        return
    files = WriteAhead(stored.archive, leading.origin)
    for number in range(leading.archived_tiles, leading.size // WIDTH):
        start = number * WIDTH
        try:
            files.keep(
                start, Run(stored.tree(leading.origin)(0, start), stored.bundle(leading.origin, number))
            )
        except CannotGoOn as cause:
            raise Unavailable(f"a tile of the ledger stays in Redis: {cause}") from None
        runs = [int(each) for each in stored.store.call("SMEMBERS", RUNS) if int(each) < start + WIDTH]
        for each in runs:
            if each >= start:
                files.drop(each)
        writes = [("DEL", tile_key(None, number)), ("HSET", STATE, "archived_tiles", number + 1)]
        if not stored.write_if("epoch", leading.epoch, [*writes, *(("SREM", RUNS, each) for each in runs)]):
            return
