"""A crowd at quick match, over HTTP. Each player's seed fixes what they try, and each keeps a diary."""

import asyncio
import math
import random
import time
from collections import Counter
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson

from bench.wire import Connection, EventStream
from ninelives.events.seeds import hash_of_seed

PATIENCE_S = 8
# Each with its weight.
HABITS = {"stays": 8, "repeats": 2, "leaves": 2, "vanishes": 3, "blocks": 2, "waits twice": 2}


class Kind(NamedTuple):
    seats: int
    rated: bool
    turn_ms: int

    @property
    def body(self):
        options = {"turn_ms": self.turn_ms, "choice_ms": 5_000}
        return {"max_players": self.seats, "rated": self.rated, "options": options}


def kinds_for(players):
    """So many that people wait for seconds at the rarer ones. The common ones come first."""
    count = max(players // 25, 2)
    return [Kind((2, 2, 3, 2, 4)[each % 5], each % 3 == 1, 60_000 + each) for each in range(count)]


def now_ms():
    return time.time() * 1_000


@dataclass
class Span:
    start_ms: float
    end_ms: float = math.inf


@dataclass
class Block:
    other_id: str
    # From asking for it until it has surely ended; and from its reply until asking to end it.
    possibly: Span
    surely: Span = field(default_factory=lambda: Span(math.inf))


class Player:
    def __init__(self, crowd, seed):
        self._crowd, self._rng, self._seeds = crowd, random.Random(seed), {}
        # The web process of each request is left out of the seeded choices, whose number it would change.
        self._requests = self._rng.randrange(2)
        self.id = self._token = None
        self.lives, self.blocks = [], []
        # Each is a Kind and a Span during which they followed a table that waited for players.
        self.waits = []

    async def sign_up(self):
        account = await self._send("POST", "/v1/players", {"name": "Stranger"})
        self.id, self._token = account["id"], account["token"]

    async def visit(self, seconds, rounds):
        rng, kinds = self._rng, self._crowd.kinds
        habits = rng.choices(list(HABITS), HABITS.values(), k=rounds)
        wishes = rng.choices(kinds, [1 / rank for rank in range(1, len(kinds) + 1)], k=rounds)
        moments_s, began_s = sorted(rng.uniform(0, seconds) for _ in habits), time.monotonic()
        for habit, kind, moment_s in zip(habits, wishes, moments_s, strict=True):
            await asyncio.sleep(began_s + moment_s - time.monotonic())
            self._crowd.counts[habit] += 1
            await self._round(habit, kind, random.Random(rng.random()))

    async def _round(self, habit, kind, rng):
        sealed = rng.random() < 0.5
        view = await self._ask(kind, sealed, copies=2 if habit == "repeats" else 1)
        if habit == "vanishes":
            await asyncio.sleep(rng.uniform(6, 14))
            await self._wait(kind, view, sealed)
        elif habit == "leaves":
            await self._wait(kind, view, sealed, patience_s=rng.uniform(0, 1))
        elif habit == "waits twice" and view["status"] == "lobby":
            other = rng.choice([each for each in self._crowd.kinds if each != kind])
            second = await self._ask(other, sealed)
            await asyncio.gather(self._wait(kind, view, sealed), self._wait(other, second, sealed))
        elif habit == "blocks":
            # Whoever else wants this kind of table just now, at this table or not.
            others = sorted(self._crowd.askers[kind] - {self.id})
            async with self._blocking(rng.sample(others, min(len(others), 3)), rng.uniform(1, 5)):
                await self._wait(kind, await self._ask(kind, sealed), sealed)
            await self._give_up(view["id"])
        else:
            await self._wait(kind, view, sealed)
        for askers in self._crowd.askers.values():
            askers.discard(self.id)

    async def _ask(self, kind, sealed, copies=1):
        body = kind.body | ({"seed_hash": self._seal()} if sealed else {})
        self._crowd.askers[kind].add(self.id)
        asking = (self._send("POST", "/v1/quick-match", body) for _ in range(copies))
        views = [update["view"] for update in await asyncio.gather(*asking)]
        self._crowd.game_ids.update(view["id"] for view in views)
        return max(views, key=lambda view: view["server_time_ms"])

    async def _wait(self, kind, view, sealed, patience_s=PATIENCE_S):
        """Follows the table, and the next if it is requeued, until they have played or had enough."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience_s):
                while await self._follow(kind, view["id"]) == "requeue":
                    view = await asyncio.shield(self._ask(kind, sealed))
        await self._give_up(view["id"])

    async def _follow(self, kind, game_id):
        """Gives the reason, if the table is cancelled."""
        path, version, answered, waiting = f"/v1/games/{game_id}", 0, set(), None
        with self._alive():
            stream = await EventStream.follow(self._port(), path, self._token)
            try:
                while True:
                    await stream.beyond(version)
                    view, version = stream.update["view"], stream.version
                    if view["status"] == "cancelled":
                        return stream.update["events"][-1]["data"]["reason"]
                    if view["you"] is None or view["status"] != "lobby":
                        await asyncio.sleep(0.5 * bool(view["you"]))
                        return None
                    if not (check := view["ready_check"]):
                        waiting = waiting or self._begin_wait(kind)
                        continue
                    if waiting:
                        waiting.end_ms, waiting = now_ms(), None
                    if view["you"]["seat"] in check["waiting_for"] and check["deadline_ms"] not in answered:
                        answered.add(check["deadline_ms"])
                        await self._reveal(path)
            finally:
                if waiting:
                    waiting.end_ms = min(
                        now_ms(), stream.arrived_s * 1_000 if view["status"] != "lobby" else math.inf
                    )
                stream.transport.close()

    def _begin_wait(self, kind):
        """A wait that follows a requeue goes on from the one before it."""
        last = next((span for each, span in reversed(self.waits) if each == kind), None)
        if last and now_ms() - last.end_ms < 1_000:
            last.end_ms = math.inf
            return last
        self.waits.append((kind, Span(now_ms())))
        return self.waits[-1][1]

    async def _reveal(self, path):
        state = await self._send("GET", f"{path}/events")
        own = [each["data"] for each in state["events"] if each["data"].get("player_id") == self.id]
        hashes = [state["events"][0]["data"]["seed_hash"]]
        hashes += [each.get("seed_hash") or each.get("next_seed_hash") for each in own]
        seed = next(self._seeds[each] for each in reversed(hashes) if each in self._seeds)
        await self._send(
            "POST", f"{path}/ready", {"seed": seed, "next_seed_hash": self._seal()}, may_fail=True
        )

    async def _give_up(self, game_id):
        if await self._send("POST", f"/v1/games/{game_id}/leave", may_fail=True) is None:
            await self._send("POST", f"/v1/games/{game_id}/concede", may_fail=True)

    @asynccontextmanager
    async def _blocking(self, other_ids, seconds):
        blocks = [Block(each, Span(now_ms())) for each in other_ids]
        self.blocks += blocks
        for block in blocks:
            await self._send("PUT", f"/v1/me/blocks/{block.other_id}")
            block.surely.start_ms = now_ms()

        async def unblock():
            await asyncio.sleep(seconds)
            for block in blocks:
                block.surely.end_ms = now_ms()
                await self._send("DELETE", f"/v1/me/blocks/{block.other_id}")
                block.possibly.end_ms = now_ms()

        unblocking = asyncio.create_task(unblock())
        yield
        await unblocking

    async def _send(self, method, path, body=None, may_fail=False):
        """Gives None for a refusal that the game's having moved on explains."""
        with self._alive():
            connection = await Connection.open(self._port())
            try:
                status, content = await connection.exchange(method, path, self._token, body)
            finally:
                connection.transport.close()
        if status in (429, 503):
            await asyncio.sleep(0.2)
            return await self._send(method, path, body, may_fail)
        if may_fail and status in (403, 409, 422):
            return None
        assert status < 400, f"{method} {path}: {content}"
        return orjson.loads(content or b"{}")

    @contextmanager
    def _alive(self):
        self.lives.append(span := Span(now_ms()))
        try:
            yield
        finally:
            span.end_ms = now_ms()

    def _port(self):
        self._requests += 1
        return self._crowd.ports[self._requests % len(self._crowd.ports)]

    def _seal(self):
        seed = f"{self.id}{len(self._seeds):012x}"
        self._seeds[hash_of_seed(seed)] = seed
        return hash_of_seed(seed)


class Crowd:
    def __init__(self, service, size, seed):
        self.ports = [int(web.url.rpartition(":")[2]) for web in service.webs]
        self.kinds, self.counts, self.game_ids = kinds_for(size), Counter(), set()
        self.askers = {kind: set() for kind in self.kinds}
        self.players = [Player(self, f"{seed} {number}") for number in range(size)]

    async def run(self, seconds, rounds=2):
        for player in self.players:
            await player.sign_up()
        await asyncio.gather(*(player.visit(seconds, rounds) for player in self.players))
