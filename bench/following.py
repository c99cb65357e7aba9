"""What a compressed stream costs: its bytes on the wire, and the server's memory while it is idle."""

import asyncio
import random
import zlib
from statistics import mean

from bench.machine import measured
from bench.stock import MIDWAY, stock
from bench.tables import SEATS, choose
from bench.wire import request
from tests.support.client import HTTP, sent_events
from tests.support.devices import Device
from tests.support.http_games import Match

GAMES_WEIGHED = 50
IDLE_STREAMS = 10_000


def compressed_bytes(games=GAMES_WEIGHED):
    """Games differ in length, so signing is judged by the bytes for each move."""
    each_move = []
    with measured() as service:
        players, rng = service.players(SEATS), random.Random(0)
        for kind, devices in (("unsigned", None), ("signed", [Device() for _ in players])):
            played = [_followed(Match.started(players), rng, devices) for _ in range(games)]
            plain_kb, compressed_kb, moves = zip(*played, strict=True)
            each_move.append(sum(compressed_kb) / sum(moves))
            yield (
                f"One seat's stream of a four-player game, {kind}",
                f"mean {mean(plain_kb):.0f} KB plain, and {mean(compressed_kb):.1f} KB compressed",
            )
    yield "What signing adds to a compressed stream", f"{each_move[1] / each_move[0] - 1:.0%}"


def _followed(match, rng, devices):
    """Each move waits for both streams, so that no two moves share an update, as in a game among people."""
    player = match.players[0]
    url = f"{player.url}{match.path}/stream"
    headers = {"Authorization": f"Bearer {player.token}", "Accept-Encoding": "gzip"}
    with (
        HTTP.stream("GET", url, headers=headers) as plain,
        HTTP.stream("GET", url, headers=headers, params={"compress": "true"}) as compressed,
    ):
        updates = (
            (each["data"] for each in sent_events(response) if "data" in each)
            for response in (plain, compressed)
        )
        moves = 0
        for update, _ in zip(*updates, strict=True):
            if (view := update["view"])["status"] == "playing":
                seat = rng.choice(view["prompt"]["waiting_for"])
                action = choose(match.view(seat), rng) | {"think_ms": rng.randrange(500, 5_000)}
                body = devices[seat].sign(update["receipt"], action) if devices else action
                match.players[seat].post(f"{match.path}/actions", body)
                moves += 1
        return plain.num_bytes_downloaded / 1_000, compressed.num_bytes_downloaded / 1_000, moves


def compressed_idle(streams=IDLE_STREAMS):
    with measured() as service:
        each_kb = asyncio.run(_idle_kb(service, stock(service, streams // SEATS, MIDWAY)))
    yield f"{streams:,} idle compressed streams", f"{each_kb:.1f} KB each, their games and players included"


async def _idle_kb(service, games):
    before_kb = service.memory_kb("web")
    writers = [await _opened(service.port, game.path, token) for game in games for token in game.tokens]
    each_kb = (service.memory_kb("web") - before_kb) / len(writers)
    for writer in writers:
        writer.close()
    return each_kb


async def _opened(port, path, token):
    """From the game's first event, so that the stream's history is full."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = request("GET", f"{path}/stream?compress=true", token)
    writer.write(head.replace(b"\r\n", b"\r\nAccept-Encoding: gzip\r\n", 1))
    await reader.readuntil(b"\r\n\r\n")
    chunk = await reader.readexactly(int(await reader.readline(), 16))
    if b"event: update" not in zlib.decompressobj(wbits=31).decompress(chunk):
        raise RuntimeError("the stream did not open with an update")
    return writer
