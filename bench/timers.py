"""How late deadlines are."""

import asyncio
import os
import signal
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
    for moves, foreseen, when in (
        (0, True, "games just dealt"),
        (MIDWAY, True, "games half played"),
        (MIDWAY, False, "games half played, and the worker stopped until then"),
    ):
        late_ms = _burst(moves, foreseen)
        yield (
            f"{AT_ONCE:,} deadlines in one instant, {when}",
            f"{len(late_ms):,} applied, from {min(late_ms)} to {max(late_ms):,} ms late",
        )


def _burst(moves, foreseen):
    with measured() as service:
        wired = service.wired
        due_ms = wired.clock.now_ms() + 15_000 + 200 * moves
        games = stock(service, AT_ONCE, moves, due_ms)
        # Their turns began before the service did, which would count as an outage.
        service.redis("DEL", keys.outages(0))
        if (left_ms := due_ms - wired.clock.now_ms()) < 7_000:
            raise RuntimeError("the games were not ready before their deadline")
        stopped = [] if foreseen else [each for each, role in service.roles().items() if role == "workers"]
        for each in stopped:
            os.kill(each, signal.SIGSTOP)
        time.sleep(left_ms / 1_000)
        for each in stopped:
            os.kill(each, signal.SIGCONT)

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
