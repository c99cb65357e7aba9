"""The files that every later release must open. Add to them, and never change or remove one.

`python -m tests.storage.samples tests/fixtures/stores/NAME` writes a new set.
"""

import gzip
import json
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.storage import world
from tests.support.processes import Redis

SETS = sorted(each for each in (Path(__file__).parents[1] / "fixtures" / "stores").iterdir() if each.is_dir())


def commands_for(redis, key):
    """The commands that would make the key again, less any time to live."""
    match redis.ask("TYPE", key):
        case b"string":
            return [[b"SET", key, redis.ask("GET", key)]]
        case b"hash":
            return [[b"HSET", key, *redis.ask("HGETALL", key)]]
        case b"set":
            return [[b"SADD", key, *redis.ask("SMEMBERS", key)]]
        case b"zset":
            return [[b"ZADD", key, *redis.ask("ZRANGE", key, 0, -1, "WITHSCORES")[::-1]]]
        case b"stream":
            return [[b"XADD", key, place, *fields] for place, fields in redis.ask("XRANGE", key, "-", "+")]
    raise AssertionError(key)


def write(folder):
    folder.mkdir()
    with ExitStack() as stack:
        redis = Redis(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(redis.kill)
        wired = world.context(stack, redis.url, archive_url=folder / "archive")
        made = world.populate(wired)
        wired.archiver.archive_game(made["games"]["disputed"])
        made["signing_keys"] = wired.keyring.public_keys()
        made["heads"] = {name: wired.log.load(each).receipt["hash"] for name, each in made["games"].items()}
        made["statistics"] = wired.standings.tally(made["ids"]["Ann"])._asdict()
        (folder / "world.json").write_text(json.dumps(made, indent=1) + "\n")
        with gzip.GzipFile(folder / "backup.ndjson.gz", "wb", mtime=0) as file:
            wired.backup.back_up(file)
        with (folder / "redis.jsonl").open("w") as file:
            for key in sorted(redis.ask("KEYS", "*")):
                for command in commands_for(redis, key):
                    print(json.dumps([part.decode() for part in command]), file=file)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
