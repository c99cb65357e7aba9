"""What the ledger costs a move, how soon it holds an ending, and checking a long one."""

import asyncio
import os
import random
import time

from bench.footprint import _timed
from bench.machine import measured
from bench.stock import stock
from bench.tables import Load, spread
from ninelives.service.audit.ledger_sources import write_ledger
from ninelives.service.ledger.archiving import archive_tiles
from ninelives.service.ledger.formats.entries import Kind, LedgerEntry, entries_for, entry_in
from ninelives.service.ledger.formats.merkle import Frontier, leaf_hash
from ninelives.service.ledger.formats.notes import checkpoint_of
from ninelives.service.ledger.formats.proofs import LedgerCopy
from ninelives.service.ledger.stored import LEASE
from ninelives.service.ledger.writer import STEP_MS

TABLES, SECONDS = 16, 30
SIZES = (10_000, 1_000_000)


def ledger_cpu():
    with measured() as service:
        writer_us, redis_us, move_us = asyncio.run(_shares(service))
    share = (writer_us + redis_us) / move_us
    yield (
        "The ledger's CPU per move",
        f"{share:.1%} of {move_us:,.0f} µs: writer {writer_us:.1f}, Redis {redis_us:.1f}",
    )


async def _shares(service):
    """A difference of 2% between two runs would drown in noise, so this process takes over as the writer.

    The tables wait during each of its steps, and all that Redis does meanwhile is counted as the ledger's.
    """
    wired, writer_s, redis_s = service.wired, 0, 0
    writer = wired.ledger_writer

    def step():
        service.redis("SET", LEASE, writer.id, "PX", 10_000)
        # For the moves in flight.
        time.sleep(0.05)
        redis_before_s, before_s = service.redis_cpu_s(), time.thread_time()
        writer.step()
        if writer.leading:
            archive_tiles(wired.stored_ledger, writer.leading)
        return time.thread_time() - before_s, service.redis_cpu_s() - redis_before_s

    async with Load(service.port).running(TABLES) as load:
        step()
        # The worker trusts its lease until it next renews it.
        await asyncio.sleep(2 * STEP_MS / 1_000)
        step()
        used, until_s = service.cpu_meter(), time.monotonic() + SECONDS
        load.reset()
        while time.monotonic() < until_s:
            await asyncio.sleep(STEP_MS / 1_000)
            own_s, others_s = step()
            writer_s, redis_s = writer_s + own_s, redis_s + others_s
        moves, rest_s = len(load.latencies_ms), sum(used().values()) - redis_s
    return (seconds / moves * 1e6 for seconds in (writer_s, redis_s, rest_s))


def ledger_delay():
    with measured() as service:
        delays_ms = asyncio.run(_delays(service))
    yield "From an ending to a checkpoint", f"{spread(delays_ms)}, over {len(delays_ms):,} games at full load"


async def _delays(service):
    wired, delays_ms = service.wired, []
    async with Load(service.port).running(TABLES) as _:
        size, until_s = wired.ledger.checkpoint().size, time.monotonic() + SECONDS
        while time.monotonic() < until_s:
            await asyncio.sleep(0.02)
            if (latest := wired.ledger.checkpoint()).size > size:
                now_ms, entries = wired.clock.now_ms(), map(entry_in, wired.ledger.leaves(latest, size))
                delays_ms += [now_ms - each.at_ms for each in entries if each.kind is Kind.OVER]
                size = latest.size
    return delays_ms


def ledger_check():
    """One real game, after made-up ones that ended before the period."""
    with measured() as service:
        stock(service, 1, moves=None)
        service.wired.projector.rebuild()
        export, path, signer = (
            service.folder / "game.ndjson",
            service.folder / "ledger.ndjson",
            service.wired.signer,
        )
        _timed(service, "export", export, "--data-dir", service.data.path)
        [game_id] = set(service.wired.log.game_ids(service.wired.meta.partitions))
        real = list(entries_for(game_id, service.wired.log.load(game_id).events, ()))
        for size in SIZES:
            seed, tree = os.urandom(8), Frontier()
            for leaf in _leaves(seed, size, real):
                tree.add(leaf_hash(leaf))
            checkpoint = checkpoint_of("bench", size, tree.root()).signed(signer)
            with path.open("wb") as file:
                write_ledger(LedgerCopy(checkpoint, [], _leaves(seed, size, real)), file)
            options = [
                "--ledger",
                path,
                "--complete",
                "--since",
                "2001-01-01",
                "--public-key",
                signer.public_key,
            ]
            seconds, peak_kb = _timed(service, "verify", export, *options)
            yield f"`verify --ledger`, {size:,} entries", f"{seconds:.1f} s; at most {peak_kb / 1_024:.0f} MB"


def _leaves(seed, size, real):
    rng = random.Random(seed)
    for place in range(size - len(real)):
        if place % 3 == 0:
            game_id = rng.randbytes(10).hex()
        yield LedgerEntry(list(Kind)[place % 3], game_id, 1 + place % 3, rng.randbytes(32).hex(), place).leaf
    yield from (entry.leaf for entry in real)
