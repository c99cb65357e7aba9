"""What the service costs at rest, what a game takes up, and how fast records are exported and verified."""

import asyncio
import subprocess
import time
from statistics import mean, median

from bench.machine import Figure, measured, status_kb
from bench.stock import stock
from bench.tables import Load
from ninelives.events.store import keys
from tests.support.processes import NINELIVES, clean_environ

GAMES_WEIGHED = 200
IDLE_S = 30


def idle(program=NINELIVES):
    with measured(program) as service:
        starts_s = []
        for _ in range(3):
            service.stop()
            service.start()
            starts_s.append(service.ready_s)
        time.sleep(5)
        used = service.cpu_meter()
        time.sleep(IDLE_S)
        yield "The idle service", Figure(sum(used().values()) / IDLE_S * 100, "% of a core")
    yield "`serve` ready, on a warm start", Figure(median(starts_s), " s")


def game_size():
    with measured() as service:
        game_ids = asyncio.run(_finished(service))
        in_redis = [
            service.redis("MEMORY", "USAGE", keys.game(each), "SAMPLES", 0) / 1_000 for each in game_ids
        ]
        for game_id in game_ids:
            service.wired.archiver.archive_game(game_id)
        archived = [path.stat().st_size / 1_000 for path in service.data.archive.rglob("*.gz")]
    for where, sizes in (("in Redis", in_redis), ("archived", archived)):
        yield (
            f"A finished four-player game, {where}",
            f"mean {mean(sizes):.0f} KB, largest of {len(sizes)} {max(sizes):.0f} KB",
        )


async def _finished(service):
    async with Load(service.port).running(8, warm_up_s=0) as load:
        while len(load.finished) < GAMES_WEIGHED:
            await asyncio.sleep(0.2)
    return load.finished[:GAMES_WEIGHED]


def records():
    with measured() as service:
        export, stocked = service.folder / "games.ndjson.gz", 0
        for count in (1_000, 10_000):
            stocked += len(stock(service, count - stocked, moves=None))
            service.wired.projector.rebuild()
            commands = {
                "export": [export, "--data-dir", service.data.path],
                "verify": [export, "--public-key", service.wired.signer.public_key],
            }
            for name, arguments in commands.items():
                seconds, peak_kb = _timed(service, name, *arguments)
                yield (
                    f"`{name}`, {count:,} games",
                    f"{count / seconds:,.0f} games/s, start-up included; at most {peak_kb / 1_024:.0f} MB",
                )


def _timed(service, *arguments, **variables):
    started_s, peak_kb = time.monotonic(), 0
    with (service.folder / "output").open("w+") as output:
        environ = clean_environ(**variables)
        process = subprocess.Popen([NINELIVES, *arguments], env=environ, stdout=output, stderr=output)
        # Not getrusage, whose peak for a child starts at the size of its parent.
        while process.poll() is None:
            peak_kb = max(peak_kb, status_kb(process.pid, "VmHWM"))
            time.sleep(0.05)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(output.read()[-500:])
    return time.monotonic() - started_s, peak_kb
