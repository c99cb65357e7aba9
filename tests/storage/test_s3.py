"""The archive in a bucket, on a real S3-compatible server."""

import io
import os

import pytest

from ninelives.events.archive import Bucket, open_archive
from ninelives.events.store.errors import Damaged, Unavailable
from tests.storage import world
from tests.storage.servers import S3Server
from tests.storage.test_archive_checks import check_files
from tests.support.client import Client
from tests.support.processes import SIGNING_KEY, clean_environ, ninelives
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow
URL = "s3://games/some/prefix"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = S3Server(tmp_path_factory.mktemp("s3"), "games")
    yield server
    server.kill()


@pytest.fixture(autouse=True)
def only_this_server(server, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in server.variables.items():
        monkeypatch.setenv(name, value)


def test_a_worker_archives_to_a_bucket_and_a_web_process_reads_from_it(server, new_service):
    service = new_service(workers=0, environ=server.variables, archive_url=URL, archive_after_ms=0)
    wired, made = service.wired, world.populate(service.wired)
    over = [made["games"][name] for name in world.OVER]
    told = world.every_read(service.url, made)
    service.add_worker()
    wait_until(
        lambda: not any(world.in_redis(wired, game_id) for game_id in over), "the worker to archive", 60
    )
    assert world.every_read(service.url, made) == told
    name = f"{over[0][:3]}/{over[0][3:5]}/{over[0]}-{wired.log.load(over[0]).edition}.json.gz"
    assert Bucket("s3://games", lambda call: call()).get(f"some/prefix/{name}").startswith(b"\x1f\x8b")

    # While the bucket is away, its games get a 503, the others go on, and nothing leaves Redis.
    ann, backup = Client(service.url, made["tokens"]["Ann"]), service.folder / "backup.gz"
    not_cached = ann.on(service.add_web())
    server.kill()
    assert not_cached.refused("GET", f"/v1/games/{over[0]}")["code"] == "unavailable"
    running = world.play_out(wired, made["games"]["running"])
    wait_until(lambda: "the archive cannot be" in service.logs(), "the worker to try")
    assert ann.get(f"/v1/games/{running}/verdict")["sound"] and world.in_redis(wired, running)
    failed = service.run("backup", backup)
    assert failed.returncode == 1 and "the archive cannot be read" in failed.stderr and not backup.exists()
    server.start()
    assert ann.get(f"/v1/games/{over[0]}/verdict")["sound"]
    assert service.run("backup", backup).returncode == 0


def test_a_wrong_key_or_bucket_deletes_nothing(new_store, monkeypatch):
    wired = new_store(archive_url=URL)
    game_id = world.conceded(wired, world.sign_up(wired, 2))
    archives = [open_archive("s3://no-such-bucket")]
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "not-the-key")
    for wired.log.archive in [*archives, open_archive(URL)]:
        with pytest.raises(Unavailable, match="its bucket does not") as error:
            wired.archiver.archive_game(game_id)
        assert world.in_redis(wired, game_id) and "not-the-key" not in str(error.value)
    with pytest.raises(Unavailable, match="empty path segment"):
        open_archive("s3://games/a//b")


def test_a_missing_bucket_or_an_empty_prefix_is_away_and_not_damage(new_store):
    wired = new_store(archive_url="s3://games/moved")
    game_id = world.conceded(wired, world.sign_up(wired, 2))
    wired.archiver.archive_game(game_id)
    with pytest.raises(Damaged, match="missing from the archive"):
        wired.log.archive.read(game_id, "0-0")
    open_archive("s3://games/mistyped").put_file("ledger/checkpoint", b"")
    for url, words in [("s3://gmaes/moved", "does not exist"), ("s3://games/mistyped", "is empty")]:
        wired.log.archive = open_archive(url)
        for read in (lambda: wired.backup.back_up(io.BytesIO()), wired.projector.rebuild):
            with pytest.raises(Unavailable, match=words):
                read()


@pytest.mark.parametrize("command", ["web", "worker"])
def test_a_wrong_bucket_or_key_stops_a_process_at_start(command, server, redis):
    environ = clean_environ(
        REDIS_URL=redis.url, NINELIVES_SIGNING_KEY=SIGNING_KEY, PORT=0, **server.variables
    )
    for mistake, words in [
        ({"NINELIVES_ARCHIVE_URL": "s3://gmaes"}, "bucket does not exist"),
        ({"NINELIVES_ARCHIVE_URL": URL, "AWS_SECRET_ACCESS_KEY": "wrong"}, "AWS_SECRET_ACCESS_KEY"),
    ]:
        done = ninelives(command, environ=environ | mistake)
        assert done.returncode == 1 and words in done.stderr and done.stderr.count("\n") == 1


def test_files_in_a_bucket():
    check_files(open_archive("s3://games/files"))


def test_the_check_of_a_good_bucket_passes_every_time():
    for _ in range(30):
        open_archive("s3://games/checked").check(writing=True)
