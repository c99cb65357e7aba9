"""The files that every later release must open. Add to them, and never change or remove one.

`python -m tests.storage.samples tests/fixtures/stores/NAME` writes a new set.
"""

import gzip
import json
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from ninelives.service.api.app import create_app
from tests.storage import in_play, world, world_1_1
from tests.support.processes import Redis, clean_environ, ninelives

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
        case b"list":
            return [[b"RPUSH", key, *redis.ask("LRANGE", key, 0, -1)]]
        case b"zset":
            return [[b"ZADD", key, *redis.ask("ZRANGE", key, 0, -1, "WITHSCORES")[::-1]]]
        case b"stream":
            return [[b"XADD", key, place, *fields] for place, fields in redis.ask("XRANGE", key, "-", "+")]
    raise AssertionError(key)


def raw_commands(folder):
    """A value that is not text, such as a tile of the ledger, is kept with surrogate escapes."""
    [file] = folder.glob("redis.jsonl*")
    text = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return [
        [part.encode(errors="surrogateescape") for part in json.loads(line)] for line in text.splitlines()
    ]


def save_evidence(wired, redis, made, folder):
    """The files that users keep, and must be able to verify for good."""
    (saved := folder / "saved").mkdir()
    client, headers = create_app(wired).test_client(), {"Authorization": f"Bearer {made['token']}"}
    (saved / "bundle.json").write_bytes(
        client.get(f"/v1/games/{made['games'][0]}/bundle", headers=headers).data
    )
    (saved / "keys.json").write_bytes(client.get("/v1/signing-keys").data)
    app, tournament_id = wired.accounts.get(made["keys"]["app"]), made["tournaments"][0]
    record = wired.tournament_views.record(app, wired.tournaments.read(app, tournament_id))
    (saved / "tournament.json").write_text(json.dumps(record) + "\n")
    environ = clean_environ(REDIS_URL=redis.url, NINELIVES_ARCHIVE_URL=folder / "archive")
    done = ninelives(
        "export", saved / "records.ndjson.gz", "--ledger", saved / "ledger.ndjson.gz", environ=environ
    )
    assert done.returncode == 0, done.stderr


def write(folder):
    folder.mkdir()
    with ExitStack() as stack:
        redis = Redis(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(redis.kill)
        wired = world.context(stack, redis.url, archive_url=folder / "archive")
        made = world.populate(wired)
        wired.archiver.archive_game(made["games"]["disputed"])
        made["in_play"] = in_play.populate(wired)
        made["1.1"] = world_1_1.populate(wired)
        save_evidence(wired, redis, made["1.1"], folder)
        made["signing_keys"] = wired.keyring.public_keys()
        made["heads"] = {name: wired.log.load(each).receipt["hash"] for name, each in made["games"].items()}
        made["statistics"] = wired.standings.tally(made["ids"]["Ann"])._asdict()
        (folder / "world.json").write_text(json.dumps(made, indent=1) + "\n")
        with gzip.GzipFile(folder / "backup.ndjson.gz", "wb", mtime=0) as file:
            wired.backup.back_up(file)
        with gzip.open(folder / "redis.jsonl.gz", "wt") as file:
            for key in sorted(redis.ask("KEYS", "*")):
                for command in commands_for(redis, key):
                    print(json.dumps([part.decode(errors="surrogateescape") for part in command]), file=file)


if __name__ == "__main__":
    write(Path(sys.argv[1]).resolve())
