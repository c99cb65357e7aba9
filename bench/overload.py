"""Whether players keep their answers when a web process has too much to do."""

import asyncio
import multiprocessing
import random
import selectors
import socket
import time
from collections import Counter
from contextlib import asynccontextmanager
from statistics import median

import orjson

from bench.machine import measured
from bench.stock import HOUR_MS, stock
from bench.tables import Load, Pace, choose
from bench.wire import Connection, EventStream, request
from ninelives.events.terms import Options
from ninelives.service.accounts.accounts import Role

WINDOW_MS, SURGE_S = 5_000, 18
# Tables, and how many times its capacity they ask of the service.
SURGES = ((1_400, 2), (2_500, 4.5))
# Every seat but the player's answers a Nope window.
ANSWERS_A_PROMPT = 1.6
SPECTATORS = 2_000


def surges():
    for tables, times in SURGES:
        with measured(max_connections=19_000) as service:
            games = stock(service, tables, moves=0, options=Options(WINDOW_MS, HOUR_MS, WINDOW_MS))
            yield asyncio.run(_surge(service, games, times))


async def _surge(service, games, times):
    async with Load(service.port).running(32) as load:
        await asyncio.sleep(5)
        capacity = len(load.latencies_ms) / 5
    think_s = len(games) * ANSWERS_A_PROMPT / (times * capacity)
    surge = Surge(service.port, think_s)
    seats = [
        (game.path, token, await EventStream.follow(service.port, game.path, token, game.state.version))
        for game in games
        for token in game.tokens
    ]
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(surge.play(*seat)) for seat in seats]
        # Until then, some seats are still thinking about their first move.
        await asyncio.sleep(2 * think_s)
        before = surge.counts.copy()
        await asyncio.sleep(SURGE_S)
        surge.over, during = True, surge.counts - before
        timeouts = surge.counts["timeouts"]
        normal_s = await _until_normal(service.port, games[0].tokens[0])
        await asyncio.sleep(WINDOW_MS / 1_000)
        for task in tasks:
            task.cancel()
    asked = len(games) * during["sent"] / during["prompts"] / think_s / capacity
    counts = surge.counts
    return (
        f"{len(games):,} tables, asking {asked:.1f} times the capacity of {capacity:,.0f} moves/s",
        f"{counts['lost']} of {counts['sent']:,} answers lost, {counts['turned away']} turned away, "
        f"{timeouts} timeouts; {during['accepted'] / SURGE_S / capacity:.0%} of capacity accepted; "
        f"normal again in {normal_s:.1f} s",
    )


class Surge:
    """Each seat thinks, answers on a connection of its own, and sends again when told to."""

    def __init__(self, port, think_s):
        self._port, self._think_s, self._rng = port, think_s, random.Random(0)
        self._idle, self.counts, self.over = [], Counter(), False

    async def play(self, path, token, stream):
        await asyncio.sleep(self._rng.random() * self._think_s)
        answered = counted = None
        while (view := stream.update["view"])["status"] == "playing":
            prompt, seat = view["prompt"], view["you"]["seat"]
            if seat == 0 and counted != view["version"]:
                counted = view["version"]
                self.counts["timeouts"] += sum(map(_is_timeout, stream.update["events"]))
            if seat in prompt["waiting_for"] and answered != prompt["id"]:
                answered = prompt["id"]
                self.counts["prompts"] += 1 / len(prompt["waiting_for"])
                await asyncio.sleep(self._think_s)
                if self.over:
                    return
                await self._answer(path, token, choose(view, self._rng), prompt["deadline_ms"])
            await stream.beyond(view["version"])

    async def _answer(self, path, token, action, deadline_ms):
        connection = self._idle.pop() if self._idle else await Connection.open(self._port)
        in_time = time.time() * 1_000 <= deadline_ms
        self.counts["sent"] += 1
        while (reply := await connection.exchange("POST", f"{path}/actions", token, action))[0] == 503:
            self.counts["turned away"] += 1
            await asyncio.sleep(1)
        self._idle.append(connection)
        if reply[0] == 200:
            self.counts["accepted"] += 1
        elif in_time:
            # Another seat's Nope ends a window fairly.
            events = orjson.loads(reply[1])["update"]["events"]
            ends = [each for each in events if each["type"] == "nope_played" or _is_timeout(each)]
            self.counts["lost"] += not ends or _is_timeout(ends[0])


def _is_timeout(event):
    return event["data"].get("by") == "deadline"


async def _until_normal(port, token):
    """Until the first of ten new games in a row that are each made within 50 ms."""
    connection, began_s, quick = await Connection.open(port), time.monotonic(), []
    while len(quick) < 10:
        sent_s = time.monotonic()
        status, _ = await connection.exchange("POST", "/v1/games", token)
        quick = [*quick, sent_s] if status == 201 and time.monotonic() - sent_s < 0.05 else []
        await asyncio.sleep(0.1)
    return quick[0] - began_s


def heavy_readers():
    with measured() as service:
        kept, archived = stock(service, 2, moves=None)
        service.wired.archiver.archive_game(archived.state.id)
        auditors = [service.wired.players.create_key(Role.AUDITOR, None, False, None)[1] for _ in range(32)]
        readers = {
            "one player reading a verdict on 100 connections": [(f"{kept.path}/verdict", kept.tokens[0])]
            * 100,
            "32 auditors reading an archived game's past views": [
                (f"{archived.path}?at={archived.state.version - back}", token)
                for back, token in enumerate(auditors)
            ],
        }
        for who, reads in readers.items():
            (alone, _), (beside, rate) = (asyncio.run(_beside(service.port, each)) for each in ([], reads))
            yield (
                f"A move beside {who}",
                f"p50 {beside:.1f} ms, {beside / alone:.1f} times its {alone:.1f} ms alone, none refused; "
                f"{rate:.0f} reads/s",
            )


async def _beside(port, reads, seconds=8):
    done = Counter()

    async def read(path, token):
        connection = await Connection.open(port)
        try:
            while True:
                done[(await connection.exchange("GET", path, token))[0]] += 1
        finally:
            connection.transport.close()

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(read(*each)) for each in reads]
        async with Load(port, {"nope_ms": WINDOW_MS}, Pace(23)).running(1, warm_up_s=1) as load:
            done.clear()
            await asyncio.sleep(seconds)
        for task in tasks:
            task.cancel()
    return median(load.latencies_ms), done[200] / seconds


def spectators():
    with measured(max_streams=SPECTATORS) as service:
        token = service.wired.players.sign_up("Crowd")[1]
        none, many = (asyncio.run(_windows(service.port, token, count)) for count in (0, SPECTATORS))
    yield (
        f"A window's end reaching the seats, with {SPECTATORS:,} spectators",
        f"p50 {median(many):.1f} ms, worst {max(many):.1f}; {median(many) / median(none):.2f} times "
        f"the {median(none):.1f} ms with none",
    )


async def _windows(port, token, count):
    @asynccontextmanager
    async def watched(path):
        seated = multiprocessing.Event()
        crowd = multiprocessing.Process(target=_watch, args=(port, path, token, count, seated))
        crowd.start()
        try:
            await asyncio.to_thread(seated.wait, 60)
            yield
        finally:
            crowd.kill()
            crowd.join()

    load = Load(port, {"nope_ms": 2_000, "early_close": False}, play_chance=1, watched=watched)
    async with load.running(1, warm_up_s=0):
        while len(load.seen_late_ms) < 25:
            await asyncio.sleep(0.2)
    return load.seen_late_ms


def _watch(port, path, token, count, seated):
    """In a process of its own, so that its reading does not delay the seats' clocks."""
    selector = selectors.DefaultSelector()
    for _ in range(count):
        connection = socket.create_connection(("127.0.0.1", port))
        connection.sendall(request("GET", f"{path}/stream", token))
        if connection.recv(65_536)[9:12] != b"200":
            raise RuntimeError("a spectator was refused")
        selector.register(connection, selectors.EVENT_READ)
    seated.set()
    while True:
        for key, _ in selector.select():
            if not key.fileobj.recv(65_536):
                selector.unregister(key.fileobj)
