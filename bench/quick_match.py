"""Whether quick match holds up the timeouts of other games."""

import asyncio
import secrets
import time
from contextlib import asynccontextmanager, closing
from itertools import cycle

from bench.machine import Figure, measured
from bench.tables import Pace, percentiles
from bench.timers import MANY_GUESTS, unattended
from bench.wire import Connection, EventStream, Overloaded
from ninelives.events.seeds import hash_of_seed

REQUESTS_A_SECOND, AT_ONCE, STRANGERS = 100, 60, 1_500


def quick_matches():
    with measured(**MANY_GUESTS) as service:
        _, alone_ms = asyncio.run(unattended(service))
    with measured(**MANY_GUESTS) as service:
        strangers = Strangers(service)
        _, beside_ms = asyncio.run(unattended(service, meanwhile=strangers.queueing))
    yield from percentiles("Lateness of timeouts, with no quick matches", alone_ms)
    yield from percentiles("Lateness of timeouts, beside quick matches", beside_ms)
    yield "Quick matches a second", Figure(len(strangers.waits_ms) / strangers.seconds, "")
    yield "Times that one was told to ask again", strangers.turned_away
    yield from percentiles("From asking to the deal", strangers.waits_ms)


class Strangers:
    """Each asks for a table of two with a sealed seed, follows it and reveals, as the libraries do."""

    def __init__(self, service):
        self._port, self._pace = service.port, Pace(REQUESTS_A_SECOND)
        # A few players who asked again and again would be past their shares.
        self._tokens = cycle([service.wired.players.sign_up("Stranger")[1] for _ in range(STRANGERS)])
        self.waits_ms, self.seconds, self.turned_away = [], 0.0, 0

    @asynccontextmanager
    async def queueing(self):
        began_s = time.monotonic()
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._stranger()) for _ in range(AT_ONCE)]
            yield
            self.seconds = time.monotonic() - began_s
            for task in tasks:
                task.cancel()

    async def _stranger(self):
        connection = await Connection.open(self._port)
        with closing(connection.transport):
            while True:
                await self._pace.turn()
                await self._match(connection, next(self._tokens))

    async def _patiently(self, ask, *arguments):
        while True:
            try:
                return await ask(*arguments)
            except Overloaded:
                self.turned_away += 1
                await asyncio.sleep(1)

    async def _match(self, connection, token):
        asked_s, seed = time.monotonic(), secrets.token_hex(16)
        body = {"max_players": 2, "seed_hash": hash_of_seed(seed)}
        view = (await self._patiently(connection.json, "POST", "/v1/quick-match", token, body))["view"]
        path, revealed = f"/v1/games/{view['id']}", False
        stream = await self._patiently(EventStream.follow, self._port, path, token)
        with closing(stream.transport):
            while (view := stream.update["view"])["status"] == "lobby" and view["you"]:
                if view["ready_check"] and not revealed:
                    answer, revealed = {"seed": seed, "next_seed_hash": secrets.token_hex(32)}, True
                    await self._patiently(connection.send, "POST", f"{path}/ready", token, answer)
                await stream.beyond(view["version"])
        if view["status"] in ("playing", "finished"):
            self.waits_ms.append((time.monotonic() - asked_s) * 1_000)
            # The second to concede is refused, since they have won.
            await connection.exchange("POST", f"{path}/concede", token)
