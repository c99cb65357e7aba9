"""How late deadlines are."""

import asyncio
import os
import signal
import time
from contextlib import nullcontext

from bench.machine import Figure, measured
from bench.stock import MIDWAY, stock
from bench.tables import Load, Pace, due_ms, percentiles
from bench.wire import Connection
from ninelives.events.store import keys
from tests.support.processes import NINELIVES
from tests.support.waiting import wait_until

WINDOWS_A_SECOND, SECONDS = 100, 20
TIMEOUTS_S, DEALERS = 12, 40
AT_ONCE = 1_000
# Each lobby has players of its own, since a deal ends its players' other waits.
MANY_GUESTS = {"signups_per_minute": 10_000}


def timeouts(program=NINELIVES):
    with measured(program, **MANY_GUESTS) as service:
        share, late_ms = asyncio.run(unattended(service))
    yield f"CPU for {WINDOWS_A_SECOND} timeouts a second", Figure(share * 100, "% of a core")
    yield from percentiles("Their lateness in the log", late_ms)


async def unattended(service, meanwhile=nullcontext):
    """Games are dealt at an even pace, and their first turns run out after the last has been dealt."""
    pace, turn_s = Pace(WINDOWS_A_SECOND), TIMEOUTS_S + 4
    options = {"turn_ms": turn_s * 1_000, "choice_ms": 600_000}
    connection = await Connection.open(service.port)
    lobbies = [await _lobby(connection, options) for _ in range(WINDOWS_A_SECOND * TIMEOUTS_S)]
    connection.transport.close()
    dealt = await asyncio.gather(*(_deal(service.port, lobbies[n::DEALERS], pace) for n in range(DEALERS)))
    games = [game for each in dealt for game in each]
    moments_s = sorted(due_ms(view) / 1_000 for view, _ in games)
    if time.time() > moments_s[0]:
        raise RuntimeError("the games were not dealt before the first one's deadline")
    async with meanwhile():
        await asyncio.sleep(moments_s[0] - time.time())
        used = service.cpu_meter()
        await asyncio.sleep(moments_s[-1] - time.time())
    # As if they had come at exactly the pace.
    share = sum(used().values()) / len(games) * WINDOWS_A_SECOND
    await asyncio.sleep(0.4)
    connection, late_ms = await Connection.open(service.port), []
    for view, token in games:
        update = await connection.json("GET", f"/v1/games/{view['id']}/events?after={view['version']}", token)
        late_ms.append(update["events"][0]["at_ms"] - due_ms(view))
    connection.transport.close()
    return share, late_ms


async def _lobby(connection, options):
    """Seats two new players. Gives the lobby's path and its host's token."""
    host, guest = [(await connection.json("POST", "/v1/players", None, {"name": n}))["token"] for n in "AB"]
    view = (await connection.json("POST", "/v1/games", host, {"options": options}))["view"]
    path = f"/v1/games/{view['id']}"
    await connection.send("POST", f"{path}/join", guest, {"invite_code": view["invite_code"]})
    return path, host


async def _deal(port, lobbies, pace):
    connection, games = await Connection.open(port), []
    for path, host in lobbies:
        await pace.turn()
        games.append(((await connection.json("POST", f"{path}/start", host))["view"], host))
    connection.transport.close()
    return games


def nope_windows(program=NINELIVES):
    with measured(program) as service:
        late_ms = asyncio.run(_expiring(service)).seen_late_ms
    yield from percentiles("From a Nope window's deadline to a seat having its end", late_ms)
    yield "The earliest", Figure(min(late_ms), " ms")
    yield "At windows a second", Figure(len(late_ms) / SECONDS, "")


async def _expiring(service):
    options = {"nope_ms": 300, "early_close": False}
    load = Load(
        service.port, options, Pace(WINDOWS_A_SECOND), lambda action: action["type"] == "play", play_chance=1
    )
    async with load.running(80):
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
        deadline_ms = wired.clock.now_ms() + 15_000 + 200 * moves
        games = stock(service, AT_ONCE, moves, deadline_ms)
        # Their turns began before the service did, which would count as an outage.
        service.redis("DEL", keys.outages(0))
        if (left_ms := deadline_ms - wired.clock.now_ms()) < 7_000:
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
                ("ZCOUNT", keys.deadlines(each), "-inf", deadline_ms + 60_000)
                for each in wired.meta.partitions
            ]
            return not any(wired.store.batch(commands))

        wait_until(all_applied, timeout_s=120)
        timeouts = [wired.log.load(game.state.id).events[game.state.version] for game in games]
    return [each["at_ms"] - deadline_ms for each in timeouts if each["data"].get("by") == "deadline"]
