"""Seating a large tournament beside other games' Nope windows, and clearing a flood of cancelled ones."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from bench.machine import measured
from bench.tables import Load, Pace, spread
from bench.timers import WINDOWS_A_SECOND
from ninelives.events.terms import Visibility
from ninelives.service.accounts.rates import Stored
from ninelives.service.rules import commands as do
from tests.leagues.in_process import created, entered
from tests.leagues.nights import Night
from tests.support.client import Client
from tests.support.waiting import wait_until

PLAYERS, OTHER_TABLES = 1_000, 60
# Long enough for the first round's results to be taken in before the load begins again.
BREAK_MS = 10_000
# The players are told after the round opens, and that is part of its cost.
_AFTERWARDS_S = 1
FLOOD = 3_000


def tournament_round():
    """The first round is seated in the organiser's request, and the second by a worker."""
    with measured() as service:
        night = _entered(service)
        seconds, late_ms = asyncio.run(_meanwhile(service, lambda: _first_round(night)))
        yield from _figures("first", seconds, late_ms)
        _play_round(service.wired, night)
        due_ms = wait_until(lambda: night.read()["next_round_ms"], timeout_s=60)
        seconds, late_ms = asyncio.run(
            _meanwhile(service, lambda: _second_round(service.wired, night, due_ms), due_ms)
        )
        yield from _figures("second", seconds, late_ms)


def tournament_flood(count=FLOOD):
    """Makes and cancels tournaments through the use cases, which have no rate limit."""
    with measured(archive_after_ms=0) as service:
        wired = service.wired
        starts_at_ms, started_s = wired.clock.now_ms() + 2_000, time.monotonic()
        pest, _, real = entered(wired, 2, starts_at_ms=starts_at_ms)
        for _ in range(count):
            wired.tournaments.cancel(pest, created(wired, pest, visibility=Visibility.PUBLIC))
        wait_until(lambda: len(set(wired.store.scan("*:tournament:*"))) == 1, timeout_s=600)
        a_minute = 60 * count / (time.monotonic() - started_s)
        yield (
            f"{count:,} tournaments made, cancelled and archived; an app may make "
            f"{Stored.TOURNAMENTS.by_a_crowd} a minute",
            f"{a_minute:,.0f} a minute",
        )
        wait_until(lambda: wired.tournaments.repository.get(real).state.opened)
        events = wired.tournaments.repository.get(real).stored.events
        opened_ms = next(each["at_ms"] for each in events if each["type"] == "round_opened")
        yield "Meanwhile, from another's starting time to its tables", f"{opened_ms - starts_at_ms} ms"
        keys = set(wired.store.scan("*tournament*"))
        left = sum(service.redis("MEMORY", "USAGE", key, "SAMPLES", 0) or 0 for key in keys)
        yield "What each leaves in Redis", f"{left / count:,.0f} bytes"


def _figures(which, seconds, late_ms):
    yield f"Seating {PLAYERS:,} players, {which} round, until every table has its game", f"{seconds:.2f} s"
    yield (
        "Meanwhile, from another game's Nope deadline to a seat having its end",
        f"{spread(late_ms)}, most {max(late_ms):.1f} ms, of {len(late_ms):,}",
    )


def _entered(service):
    wired = service.wired
    night = Night(Client.sign_up(service.url), [], rounds=2, break_ms=BREAK_MS)
    night.organiser.checked = False
    for number in range(PLAYERS):
        wired.tournaments.join(wired.players.sign_up(f"Player {number}")[0], night.id, None)
    wait_until(lambda: wired.tournaments.repository.get(night.id).stored.told > PLAYERS)
    return night


async def _meanwhile(service, seat, from_ms=0):
    """Gives the seconds that `seat` reports, and the lateness of the windows that closed during it."""
    options = {"nope_ms": 300, "early_close": False}
    load = Load(
        service.port, options, Pace(WINDOWS_A_SECOND), lambda action: action["type"] == "play", play_chance=1
    )
    async with load.running(OTHER_TABLES):
        if from_ms and (wait_ms := from_ms - service.wired.clock.now_ms()) < 0:
            raise RuntimeError("the other games were not running before the round was due")
        await asyncio.sleep(wait_ms / 1_000 if from_ms else 0)
        load.reset()
        seconds = await asyncio.to_thread(seat)
        await asyncio.sleep(_AFTERWARDS_S)
    return seconds, load.seen_late_ms


def _first_round(night):
    started_s = time.monotonic()
    tables = night.organiser.post(f"{night.path}/start")["tables"]
    assert sum(len(table["player_ids"]) for table in tables) == PLAYERS
    return time.monotonic() - started_s


def _second_round(wired, night, due_ms):
    while (loaded := wired.tournaments.repository.get(night.id)).state.opened < 2:
        time.sleep(0.25)
    return (loaded.stored.events[-1]["at_ms"] - due_ms) / 1_000


def _play_round(wired, night):
    def play(table):
        checking_in = map(do.Join, table["player_ids"])
        for command in (*checking_in, *map(do.Concede, range(1, len(table["player_ids"])))):
            wired.games.run(table["game_id"], lambda _, command=command: command, wired.clock.now_ms())

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(play, night.read()["tables"]))
