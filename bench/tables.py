"""Tables that play whole four-player games, with every seat on a live stream."""

import asyncio
import random
import time
from contextlib import asynccontextmanager, nullcontext, suppress

from bench.machine import Figure
from bench.wire import Connection, EventStream
from tests.support.devices import Device
from tests.support.http_games import UNHURRIED

SEATS = 4


def choose(view, rng, play_chance=0.5):
    """The baseline's policy: Nope 3 times in 10, and on half of turns play a card or a pair."""
    offers = {}
    for offer in view["you"]["actions"]:
        if len(offer["body"].get("cards", ())) < 3:
            offers.setdefault(offer["body"]["type"], []).append(offer)
    if "allow" in offers:
        kind = "nope" if "nope" in offers and rng.random() < 0.3 else "allow"
    elif "draw" in offers:
        kind = "play" if "play" in offers and rng.random() < play_chance else "draw"
    else:
        (kind,) = offers
    offer = rng.choice(offers[kind])
    return offer["body"] | {name: rng.choice(values) for name, values in offer["choose"].items()}


class Pace:
    """Hands out evenly spaced moments. One that nobody was free to take is not made up for."""

    def __init__(self, per_second):
        self._gap_s, self._next_s = 1 / per_second, 0.0

    async def turn(self):
        now_s = time.monotonic()
        moment_s = self._next_s = max(self._next_s + self._gap_s, now_s)
        await asyncio.sleep(moment_s - now_s)


class Load:
    """`pace` spaces the moves that `paced` picks. With none, each table moves as fast as it can.

    With `watched`, the games are public, and each is played inside that context.
    With `signed`, each seat signs its moves, as the libraries do.
    """

    def __init__(
        self,
        port,
        options=None,
        pace=None,
        paced=lambda action: True,
        play_chance=0.5,
        watched=None,
        signed=False,
    ):
        self._watched, self._devices = watched, signed and [Device() for _ in range(SEATS)]
        self._port, self._options = port, UNHURRIED | (options or {})
        self._pace, self._paced, self._play_chance = pace, paced, play_chance
        self.reset()

    def reset(self):
        self.latencies_ms, self.finished = [], []
        # From each Nope window's deadline to a seat having the event that closed it.
        self.seen_late_ms = []

    @asynccontextmanager
    async def running(self, tables, warm_up_s=3):
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._table(random.Random(seed))) for seed in range(tables)]
            await asyncio.sleep(warm_up_s)
            self.reset()
            yield self
            for task in tasks:
                task.cancel()

    async def _table(self, rng):
        connection = await Connection.open(self._port)
        try:
            players = [
                await connection.json("POST", "/v1/players", None, {"name": f"Seat {n}"})
                for n in range(SEATS)
            ]
            while True:
                await self._game(connection, [player["token"] for player in players], rng)
        finally:
            connection.transport.close()

    async def _game(self, connection, tokens, rng):
        terms = {"options": self._options} | ({"visibility": "public"} if self._watched else {})
        view = (await connection.json("POST", "/v1/games", tokens[0], terms))["view"]
        path = f"/v1/games/{view['id']}"
        for token in tokens[1:]:
            await connection.send("POST", f"{path}/join", token, {"invite_code": view["invite_code"]})
        await connection.send("POST", f"{path}/start", tokens[0])
        streams = [await EventStream.follow(self._port, path, token) for token in tokens]
        try:
            async with (self._watched or nullcontext)(path):
                while (view := streams[0].update["view"])["status"] == "playing":
                    if view["prompt"]["waiting_for"]:
                        await self._move(connection, path, tokens, streams, rng)
                    else:
                        await self._window(streams, view)
            self.finished.append(view["id"])
        finally:
            for stream in streams:
                with suppress(OSError):
                    stream.transport.close()

    async def _move(self, connection, path, tokens, streams, rng):
        version = streams[0].version
        seat = rng.choice(streams[0].update["view"]["prompt"]["waiting_for"])
        action = choose(streams[seat].update["view"], rng, self._play_chance)
        if self._devices:
            action = self._devices[seat].sign(streams[seat].update["receipt"], action | {"think_ms": 900})
        if self._pace and self._paced(action):
            await self._pace.turn()
        sent_s = time.time()
        await connection.send("POST", f"{path}/actions", tokens[seat], action)
        for stream in streams:
            await stream.beyond(version)
        others_s = max(stream.arrived_s for other, stream in enumerate(streams) if other != seat)
        self.latencies_ms.append((others_s - sent_s) * 1_000)

    async def _window(self, streams, view):
        for stream in streams:
            await stream.beyond(view["version"])
        self.seen_late_ms.append(streams[0].arrived_s * 1_000 - due_ms(view))


def due_ms(view):
    """When the open prompt times out, which is after its grace. Release 1.0 has none."""
    return view["prompt"]["deadline_ms"] + view["options"].get("grace_ms", 0)


def percentiles(name, times_ms):
    ordered = sorted(times_ms)
    return [(f"{name}, p{rank}", Figure(ordered[len(ordered) * rank // 100], " ms")) for rank in (50, 99)]


def spread(times_ms):
    ordered = sorted(times_ms)
    return f"p50 {ordered[len(ordered) // 2]:.1f} ms, p99 {ordered[len(ordered) * 99 // 100]:.1f} ms"
