"""What a few callers who never pause do to everyone else's games."""

import asyncio
import multiprocessing
import time
from collections import Counter
from contextlib import contextmanager
from statistics import median

from bench.machine import measured
from bench.tables import Load, Pace, spread
from bench.wire import Connection
from ninelives.service import metrics
from ninelives.service.accounts.accounts import Role

SECONDS = 20
# Nothing tells whose a new connection is until its request has been read, so the onset is measured apart.
_ONSET_S = 6
# Tokens, and connections among them all.
FLOODS = ((1, 4_000), (500, 4_000), (500, 500))
_OWN_GAMES = 100
_WINDOWS = {"nope_ms": 300, "grace_ms": 0, "early_close": False}


def floods(sizes=FLOODS, seconds=SECONDS):
    for token_count, connections in sizes:
        with measured() as service:
            tokens = [service.wired.players.sign_up("Eager")[1] for _ in range(token_count)]
            asyncio.run(_open_lobbies(service.port, tokens))
            played = _play(service.port, seconds, _flooding(service.port, tokens, connections))
            (alone_ms, _), (_, onset_ms), (moves_ms, late_ms), replies = asyncio.run(played)
            extended = asyncio.run(_extensions(service))
        yield (
            f"Beside {token_count} token(s) from one address on {connections:,} connections",
            f"timeouts at most {max(onset_ms):,.0f} ms late in its first {_ONSET_S} s, "
            f"and then {spread(late_ms)}; {extended} prompts extended; a move {spread(moves_ms)}, "
            f"{median(moves_ms) / median(alone_ms):.1f} times its median alone ({spread(alone_ms)}); "
            f"the flood's replies by status: {dict(replies)}",
        )


async def _open_lobbies(port, tokens):
    """They make the list that the flood asks for costly."""
    connection = await Connection.open(port)
    for token in tokens:
        for _ in range(max(_OWN_GAMES // len(tokens), 1)):
            await connection.send("POST", "/v1/games", token)


async def _play(port, seconds, flooding):
    """Honest tables, from the flood's own address: before it, at its onset, and while it goes on."""
    moving = Load(port, pace=Pace(23))
    expiring = Load(port, _WINDOWS, Pace(10), lambda action: action["type"] == "play", play_chance=1)

    async def times_ms(for_s):
        moving.reset()
        expiring.reset()
        await asyncio.sleep(for_s)
        return moving.latencies_ms, expiring.seen_late_ms

    async with moving.running(1, warm_up_s=0), expiring.running(5, warm_up_s=2):
        alone = await times_ms(seconds / 2)
        with flooding as replies:
            return alone, await times_ms(_ONSET_S), await times_ms(seconds), replies


@contextmanager
def _flooding(port, tokens, connections):
    """In a process of its own, so that it does not delay the tables' clocks."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=lambda: asyncio.run(_flood(port, tokens, connections, theirs)))
    process.start()
    replies = Counter()
    try:
        yield replies
        ours.send("stop")
        replies.update(ours.recv())
    finally:
        process.kill()
        process.join()


async def _flood(port, tokens, connections, pipe):
    replies = Counter()

    async def loop(token):
        connection = await Connection.open(port)
        while True:
            replies[(await connection.exchange("GET", "/v1/me/games?limit=100", token))[0]] += 1

    async with asyncio.TaskGroup() as group:
        for number in range(connections):
            group.create_task(loop(tokens[number % len(tokens)]))
        await asyncio.to_thread(pipe.recv)
        pipe.send(replies)


async def _extensions(service):
    time.sleep(metrics.SHARE_EVERY_MS / 1_000 + 1)
    token = service.wired.players.create_key(Role.OPERATOR, None, False, None)[1]
    lines = (await (await Connection.open(service.port)).send("GET", "/metrics", token)).decode().splitlines()
    counts = [line.split()[-1] for line in lines if line.startswith("ninelives_prompt_extensions_total")]
    return int(sum(map(float, counts)))
