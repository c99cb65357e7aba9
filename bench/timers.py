"""How late deadlines are."""

import asyncio
import time

from bench.machine import measured
from bench.stock import MIDWAY, stock
from bench.tables import Load, Pace, spread
from ninelives.events.store import keys
from tests.support.waiting import wait_until

WINDOWS_A_SECOND, SECONDS = 100, 20
AT_ONCE = 1_000


def nope_windows():
    with measured() as service:
        load = asyncio.run(_expiring(service))
    rate = len(load.seen_late_ms) / SECONDS
    figures = f"least {min(load.seen_late_ms):.1f} ms, {spread(load.seen_late_ms)}"
    yield "From a Nope window's deadline to a seat having its end", f"{figures}, at {rate:.0f} a second"


async def _expiring(service):
    options = {"nope_ms": 300, "early_close": False}
    load = Load(
        service.port, options, Pace(WINDOWS_A_SECOND), lambda action: action["type"] == "play", play_chance=1
    )
    async with load.running(60):
        await asyncio.sleep(SECONDS)
    return load


def deadline_burst():
    """No process has the games cached, so a worker loads and checks each whole log."""
    for moves, when in ((0, "just dealt"), (MIDWAY, "half played")):
        late_ms = _burst(moves)
        yield (
            f"{AT_ONCE:,} deadlines in one instant, games {when}",
            f"{len(late_ms):,} applied, from {min(late_ms)} to {max(late_ms):,} ms late",
        )


def _burst(moves):
    with measured() as service:
        wired = service.wired
        due_ms = wired.clock.now_ms() + 10_000 + 200 * moves
        games = stock(service, AT_ONCE, moves, due_ms)
        if (left_ms := due_ms - wired.clock.now_ms()) < 1_000:
            raise RuntimeError("the games were not ready before their deadline")
        time.sleep(left_ms / 1_000)

        def all_applied():
            time.sleep(0.2)
            # A claimed game is leased for a moment, and one that has moved on is due in an hour.
            commands = [
                ("ZCOUNT", keys.deadlines(each), "-inf", due_ms + 60_000) for each in wired.meta.partitions
            ]
            return not any(wired.store.batch(commands))

        wait_until(all_applied, timeout_s=120)
        timeouts = [wired.log.load(game.state.id).events[game.state.version] for game in games]
    return [each["at_ms"] - due_ms for each in timeouts if each["data"].get("by") == "deadline"]
