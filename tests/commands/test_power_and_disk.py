"""The data folder after a power cut, and on a full disk."""

import gzip
import os
import signal
import subprocess
from contextlib import closing, suppress

import hiredis
import httpx
import pytest

from ninelives.events.store.client import Store
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.url import parse_url
from ninelives.service.processes.data_folder import DataFolder
from ninelives.service.processes.torn_writes import newest_file, repair_torn_tail
from ninelives.service.settings import CannotStart
from tests.storage.traffic import patiently
from tests.support.client import Client
from tests.support.http_games import Match
from tests.support.processes import ninelives
from tests.support.waiting import wait_until

EXEC = hiredis.pack_command(("EXEC",))


def packed(*commands):
    return b"".join(hiredis.pack_command(tuple(each.split())) for each in commands)


SYNCED = packed("SELECT 0", "MULTI", "SET a 1", "SET b 2", "EXEC", "SET c 3")
LAST = packed("MULTI", "XADD game 1-0 events text", "ZADD deadlines 1 game", "EXEC")


@pytest.fixture
def log_file(tmp_path):
    (folder := tmp_path / "redis/appendonlydir").mkdir(parents=True)
    (folder / "appendonly.aof.manifest").write_text(
        "file base.rdb seq 2 type b\nfile 1.aof seq 1 type i\nfile 2.aof seq 2 type i startoffset 0\n"
    )
    return folder / "2.aof"


@pytest.mark.parametrize("filler", [b"", b"\0" * 4_096, b"\xff*stale\r\n"])
def test_a_write_that_is_torn_at_any_byte_is_cut_whole_and_kept(filler, log_file, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    for length in range(len(LAST) + 1):
        log_file.write_bytes(written := SYNCED + LAST[:length] + filler)
        repair_torn_tail(tmp_path / "redis")
        assert log_file.read_bytes() == (SYNCED + LAST if length == len(LAST) else SYNCED)
        kept = list(tmp_path.glob("torn-write-*"))
        assert log_file.read_bytes() + b"".join(each.read_bytes() for each in kept) == written
        for each in kept:
            each.unlink()


@pytest.mark.parametrize(
    "damaged",
    [SYNCED[:30] + b"\0" * 20 + SYNCED[50:], SYNCED.replace(b"$1\r\nb", b"$9999\r\nb"), b"junk" + SYNCED],
    ids=["zeros", "a length that passes the end", "the first bytes"],
)
def test_damage_with_writes_after_it_is_not_cut(damaged, log_file, tmp_path):
    log_file.write_bytes(damaged + LAST)
    with pytest.raises(CannotStart, match="nothing was cut"):
        repair_torn_tail(tmp_path / "redis")
    assert log_file.read_bytes() == damaged + LAST


@pytest.mark.slow
def test_a_game_goes_on_and_verifies_after_a_torn_move(serve, tmp_path):
    running = serve()
    match = Match.started(running.players(2))
    before = match.events()
    torn = match.act(0, "draw")["events"][-1]
    running.kill()
    content = (file := newest_file(tmp_path / "data/redis")).read_bytes()
    end = content.index(EXEC, content.index(torn["hash"].encode())) + len(EXEC)
    file.write_bytes(content[: end - 100] + bytes(4_096))

    running.start()
    assert '"torn_write_cut"' in running.output
    assert match.events()[: len(before)] == before and torn not in match.events()
    match.concede_to(0)
    assert running.stop() == 0
    running.start()
    assert match.players[0].get(f"{match.path}/verdict")["sound"]
    assert ninelives("backup", tmp_path / "backup.gz", "--data-dir", tmp_path / "data").returncode == 0


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4_096))


def sign_up_status(url):
    with suppress(httpx.TransportError):
        return Client(url).send("POST", "/v1/players", {"name": "Ann"}).status_code


@pytest.mark.slow
def test_on_a_full_disk_reads_and_a_backup_work(small_disk, serve, tmp_path):
    data, backup = small_disk / "data", tmp_path / "backup.gz"
    running = serve(data)
    match = Match.started(running.players(2))
    fill(small_disk)
    wait_until(lambda: '"disk_full"' in running.output, "the disk to be noticed")
    assert sign_up_status(running.url) == 503
    wait_until(lambda: match.players[0].send("GET", match.path).is_success, "a read")
    with closing(Store(parse_url(DataFolder(data).redis_url))) as store:
        # What Redis writes to its file even then, until the file's last page is full.
        store.call("CONFIG", "SET", "maxmemory", 0)
        with suppress(Unavailable):
            store.call("SET", "nl:{filler}", "x" * 10_000)
        store.call("CONFIG", "SET", "maxmemory", 1)
        restarts = running.output.count('"restarting"')
        wait_until(
            lambda: store.topology.primaries()[0].info()["aof_last_write_status"] == "err", "a failure"
        )
        assert match.players[0].send("GET", match.path).is_success
        assert ninelives("backup", backup, "--data-dir", data).returncode == 0
        assert running.output.count('"restarting"') == restarts
        (small_disk / "filler").unlink()
        wait_until(lambda: sign_up_status(running.url) == 201, "writes to resume")
        assert store.call("CONFIG", "GET", "appendfsync")[1] == b"always"

    running.stop()
    fill(small_disk)
    refused = ninelives("serve", "--port", 0, "--data-dir", small_disk / "new")
    assert refused.returncode == 1 and "is full" in refused.stderr and refused.stderr.count("\n") == 1
    refused = ninelives("signing-key", "--rotate", "--data-dir", data)
    assert refused.stderr == "Error: No space left on device.\n"
    done = ninelives("backup", backup, "--data-dir", data)
    assert done.returncode == 0, done.stderr
    assert match.id.encode() in gzip.decompress(backup.read_bytes())
    refused = ninelives("keys", "create", "--role", "operator", "--data-dir", data)
    assert (refused.returncode, refused.stdout) == (1, "") and "Traceback" not in refused.stderr
    running.start()
    assert patiently(match.players[0], "GET", match.path)["status"] == "playing"


@pytest.mark.parametrize("killed", ["redis", pytest.param("serve", marks=pytest.mark.ci)])
@pytest.mark.slow
def test_with_a_full_disk_and_half_a_write_serve_reads_and_later_writes(killed, small_disk, serve):
    running = serve(data := small_disk / "data")
    match = Match.started(running.players(2))
    before = match.events()
    with closing(Store(parse_url(DataFolder(data).redis_url))) as store:
        redis_id = int(store.topology.primaries()[0].info("server")["process_id"])
    # What a write leaves when the disk fills under it, and Redis exits.
    os.kill(redis_id, signal.SIGSTOP)
    with newest_file(data / "redis").open("ab") as file:
        file.write(LAST[:-7])
    fill(small_disk)
    if killed == "serve":
        running.kill()
        running.start()
    else:
        os.kill(redis_id, signal.SIGKILL)

    wait_until(lambda: '"torn_write_cut"' in running.output, "the repair")
    assert patiently(match.players[0], "GET", f"{match.path}/events")["events"] == before
    assert sign_up_status(running.url) == 503
    (small_disk / "filler").unlink()
    wait_until(lambda: sign_up_status(running.url) == 201, "writes to resume")
    match.concede_to(0)
    assert running.stop() == 0
    running.start()
    assert match.players[0].get(f"{match.path}/verdict")["sound"]
