"""What a move costs, and how soon the other seats have it."""

import asyncio
import json
import os
import random
import subprocess
import time
from collections import deque
from pathlib import Path
from statistics import median

from bench.machine import SCRATCH, Figure, measured
from bench.stock import MIDWAY, next_answer, stock
from bench.tables import Load, Pace, percentiles
from bench.wire import Connection, EventStream
from ninelives.service.rules.decide import decide
from tests.support.processes import NINELIVES, free_port
from tests.support.round_trips import round_trips_of_a_move
from tests.support.waiting import wait_until

TABLES, SECONDS, ROUNDS = 16, 10, 3
MOVES_A_SECOND = 200
IDLE_STREAMS = 10_000


def cpu(program=NINELIVES):
    with measured(program) as service:
        by_role, rate = asyncio.run(_flat_out(service))
    yield "Server CPU for a move", Figure(sum(by_role.values()), " µs")
    for role in ("web", "redis", "workers"):
        yield f"Of that, {role}", Figure(by_role[role], " µs")
    yield "Moves a second, flat out", Figure(rate, "")


def baseline():
    """Rounds of ours and the baseline's in turn, so that a drift of the machine falls on both."""
    rounds = []
    for _ in range(ROUNDS):
        with measured() as service:
            unsigned, _ = asyncio.run(_flat_out(service))
        with measured() as service:
            signed, _ = asyncio.run(_flat_out(service, signed=True))
        rounds.append(
            {
                "unsigned": sum(unsigned.values()),
                "signed": sum(signed.values()),
                "file": _baseline("file"),
                "memory": _baseline("memory"),
            }
        )

    def typical(name):
        values = [each[name] for each in rounds]
        return f"{median(values):,.0f} µs ({min(values):,.0f} to {max(values):,.0f})"

    def ratio(name, other):
        return f"{median(each[name] / each[other] for each in rounds):.2f} times"

    yield "Server CPU for an unsigned move", typical("unsigned")
    yield "For a signed move", f"{typical('signed')}: {ratio('signed', 'unsigned')} that"
    for store, words in (("file", "with its file store"), ("memory", "in memory")):
        ratios = f"ours is {ratio('unsigned', store)} that, and signed {ratio('signed', store)}"
        yield f"boardgame.io {words}", f"{typical(store)}; {ratios}"


async def _flat_out(service, signed=False):
    async with Load(service.port, signed=signed).running(TABLES) as load:
        used = service.cpu_meter()
        load.reset()
        await asyncio.sleep(SECONDS)
        moves = len(load.latencies_ms)
        return {role: seconds / moves * 1e6 for role, seconds in used().items()}, moves / SECONDS


def _baseline(store):
    command = [Path(__file__).with_name("boardgameio") / "run", store, str(TABLES), str(SECONDS)]
    done = subprocess.run(
        command,
        env=os.environ | {"PORT": str(free_port()), "TMPDIR": str(SCRATCH)},
        stdout=subprocess.PIPE,
        check=True,
        timeout=600,
    )
    return json.loads(done.stdout)["server_cpu_us_per_move"]


def round_trips():
    with measured() as service:
        trips = round_trips_of_a_move(service.wired.settings)
    yield (
        "Redis round trips for a move",
        f"{trips.warm}; {trips.after_a_lull} after a minute's thought",
    )


def latency(program=NINELIVES):
    with measured(program) as service:
        yield from asyncio.run(_paced_latency(service))


async def _paced_latency(service):
    # Twice a heartbeat, so that those of any idle streams fall inside it.
    seconds = 30
    async with Load(service.port, pace=Pace(MOVES_A_SECOND)).running(40) as load:
        await asyncio.sleep(seconds)
        times = load.latencies_ms
        rate = Figure(len(times) / seconds, "")
        return [*percentiles("From a move to the other seats", times), ("At moves a second", rate)]


def idle_streams():
    with measured() as service:
        yield from asyncio.run(_idle_streams(service, stock(service, IDLE_STREAMS // 4, MIDWAY)))


async def _idle_streams(service, games):
    before_kb = service.memory_kb("web")
    streams = [
        await EventStream.follow(service.port, game.path, token, game.state.version)
        for game in games
        for token in game.tokens
    ]
    each_kb = (service.memory_kb("web") - before_kb) / len(streams)
    times = await _paced_latency(service)
    still_open = sum(stream.open for stream in streams)
    for stream in streams:
        stream.transport.close()
    return [
        (
            f"{IDLE_STREAMS:,} idle streams",
            f"{each_kb:.1f} KB each, their games and players included; {still_open:,} stayed open",
        ),
        *times,
    ]


def many_games():
    """Two services take slices of the load in turn, so that a drift of the machine falls on both."""
    with measured() as few, measured() as many:
        spreads = {1_000: _Spread(few, 1_000), 10_000: _Spread(many, 10_000)}
        asyncio.run(_in_turn(spreads.values()))
        for count, each in spreads.items():
            memory = f"the web process holds {each.service.memory_kb('web') / 1_024:.0f} MB"
            yield (
                f"CPU per move, {count:,} running games",
                f"{each.cpu_us:,.0f} µs over {each.moves:,} moves; {memory}",
            )
    yield "10,000 games against 1,000", f"{spreads[10_000].cpu_us / spreads[1_000].cpu_us - 1:+.0%}"


async def _in_turn(spreads):
    for each in spreads:
        await each.warm()
    for _ in range(11):
        for each in spreads:
            await each.play_for(5)


class _Spread:
    """Moves go round all the games, with no streams. The client follows each game by the rules."""

    def __init__(self, service, count):
        self.service, self.moves, self._cpu_s = service, 0, 0.0
        self._waiting, self._rng = deque(stock(service, count, moves=10)), random.Random(0)

    @property
    def cpu_us(self):
        return self._cpu_s / self.moves * 1e6

    async def warm(self):
        """A game that was put in place reaches the lists and the ledger only with its first move."""
        connection, count = await Connection.open(self.service.port), len(self._waiting)
        for _ in range(count):
            await self._move(connection)
        # Each game's creation, and its deal.
        wait_until(lambda: self.service.wired.ledger.checkpoint().size >= 2 * count, timeout_s=120)

    async def play_for(self, seconds):
        pace, used, until_s = Pace(MOVES_A_SECOND), self.service.cpu_meter(), time.monotonic() + seconds
        await asyncio.gather(*(self._play(pace, until_s) for _ in range(8)))
        self._cpu_s += sum(used().values())

    async def _play(self, pace, until_s):
        connection = await Connection.open(self.service.port)
        while time.monotonic() < until_s:
            await pace.turn()
            await self._move(connection)
            self.moves += 1
        connection.transport.close()

    async def _move(self, connection):
        game = self._waiting.popleft()
        body, answer = next_answer(game.state, self._rng)
        await connection.send("POST", f"{game.path}/actions", game.tokens[answer.seat], body)
        state = decide(game.state, answer, game.state.at_ms, game.state.at_ms).state
        if not state.over:
            self._waiting.append(game._replace(state=state))
