"""Keeps the ledger's share of Redis small, by moving full tiles to the archive."""

from ninelives.events.store.errors import Unavailable
from ninelives.service.ledger.formats.tiles import WIDTH
from ninelives.service.ledger.stored import RUNS, STATE, LedgerState, StoredLedger, tile_key
from ninelives.service.ledger.write_ahead import CannotGoOn, Run, WriteAhead


def archive_tiles(stored: StoredLedger, leading: LedgerState) -> None:
    """Archives the full tiles. It runs beside the writer and not in it, since a bucket deletes slowly."""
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
