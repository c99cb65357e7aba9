"""Redis Cluster, with TLS and a password."""

import io

import pytest

from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.projections.stored.generation import current_generation
from ninelives.service.processes.data_folder import DataFolder
from tests.storage import traffic, world
from tests.storage.servers import FAILOVER_S, Cluster, Migration
from tests.storage.traffic import eventually, patiently
from tests.support.client import Client
from tests.support.http_games import Match
from tests.support.processes import NINELIVES, SIGNING_KEY, Process, clean_environ, ninelives
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


def match_on(cluster, server, players, **options):
    for _ in range(100):
        match = Match.lobby(players, **options)
        if cluster.first_owner(keys.game(match.id)) is server:
            return match
        players[0].post(f"{match.path}/leave")
        players[1].post(f"{match.path}/leave")
    raise AssertionError("no game went to that primary")


def start(match):
    patiently(match.players[0], "POST", f"{match.path}/start", {"first_seat": 0})
    return match


@pytest.mark.ci
def test_games_spread_over_every_primary_and_go_on_through_a_failover(tmp_path, stack, redis, new_service):
    cluster = Cluster(tmp_path / "cluster", stack, replicas=True)
    archive = {"archive_url": tmp_path / "archive", "archive_after_ms": 0}
    service = new_service(redis_url=cluster.url, queue_redis_url=redis.url, webs=2, **archive)
    wired, players, others = service.wired, service.players(2), service.players(2)
    # It is the URL's only host, so everyone must have learnt of the others.
    lost = cluster.primaries[0]
    matches = [start(match_on(cluster, server, players)) for server in cluster.primaries * 2]
    assert all(server.ask("KEYS", keys.EVERY_GAME) for server in cluster.primaries)
    watched = start(match_on(cluster, lost, others))
    timed = match_on(cluster, lost, others, turn_ms=300)

    with others[1].stream(watched.path) as stream:
        version = next(stream)["data"]["view"]["version"]
        with traffic.playing(matches) as receipts:
            lost.kill()
            before = len(receipts)
            wait_until(cluster.replicas[lost].is_primary, "the failover", FAILOVER_S)
            lost.start()
            lost.wait_to_follow(cluster.replicas[lost])
        assert len(receipts) > before
        traffic.wait_for_listener(cluster.replicas[lost], watched.id)
        last = patiently(others[0], "POST", f"{watched.path}/concede")["view"]["version"]
        assert traffic.follow_to(stream, last) == list(range(version + 1, last + 1))

    wired.store.topology.refresh()
    traffic.wait_for_a_timeout(wired, start(timed).id)
    eventually(lambda: wired.standings.tally(players[0].id).played == len(matches), "the projections")
    eventually(lambda: not any(world.in_redis(wired, match.id) for match in matches), "the archiving")
    traffic.assert_all_kept(wired, receipts)
    assert redis.ask("SCARD", "rq:workers") == 3
    assert '"request_failed"' not in service.logs() and '"loop_failed"' not in service.logs()


def test_a_game_and_its_stream_follow_their_slot_to_another_primary(tmp_path, stack, redis, new_service):
    cluster = Cluster(tmp_path / "cluster", stack)
    service = new_service(redis_url=cluster.url, queue_redis_url=redis.url, webs=2, partitions=1)
    players = service.players(2)
    watched, matches = Match.started(players), [Match.started(players) for _ in range(3)]
    with players[1].stream(watched.path) as stream:
        view = next(stream)["data"]["view"]
        with traffic.playing(matches) as receipts:
            migration = Migration(cluster, keys.game(watched.id))
            migration.move(keys.game(watched.id))
            # Half moved: a read follows the key, and a move, which needs several keys, is put off.
            assert watched.view()["version"] == view["version"]
            assert watched.send(0, "draw").status_code == 503
            with pytest.raises(Unavailable, match="moving a slot"):
                service.wired.backup.back_up(io.BytesIO())
            migration.finish()
        traffic.wait_for_listener(migration.target, watched.id)
        last = patiently(players[0], "POST", f"{watched.path}/concede")["view"]["version"]
        assert traffic.follow_to(stream, last) == list(range(view["version"] + 1, last + 1))
    traffic.assert_all_kept(service.wired, receipts)
    assert not migration.source.ask("KEYS", keys.EVERY_GAME)
    eventually(lambda: service.wired.standings.tally(players[0].id).played == 4, "the projections")


def test_a_listing_of_keys_fails_if_a_slot_moved_under_it(tmp_path, stack):
    cluster = Cluster(tmp_path / "cluster", stack)
    wired = world.context(stack, cluster.url, partitions=1)
    game_id = world.lobby(wired, world.sign_up(wired, 1))
    listing = wired.store.scan("nl:*")
    next(listing)
    Migration(cluster, keys.game(game_id)).finish()
    with pytest.raises(Unavailable, match="moved a slot"):
        list(listing)
    assert list(wired.log.game_ids(wired.meta.partitions)) == [game_id]


def test_the_read_models_come_through_a_move_of_their_slot(tmp_path, stack):
    cluster = Cluster(tmp_path / "cluster", stack)
    wired = world.context(stack, cluster.url)
    players = world.sign_up(wired, 2)
    world.started(wired, players)
    wired.projector.catch_up()
    world.conceded(wired, players)
    migration = Migration(cluster, current_generation(wired.store).state)
    with pytest.raises(Unavailable):
        wired.projector.catch_up()
    migration.finish()
    wired.projector.catch_up()
    assert wired.standings.tally(players[0].id).won == 1


def test_a_backup_of_the_embedded_redis_restores_into_a_cluster(tmp_path, stack, new_service):
    folder, file = tmp_path / "ninelives-data", tmp_path / "backup.gz"
    environ = clean_environ(
        NINELIVES_PARTITIONS=64,
        NINELIVES_ARCHIVE_AFTER_MS=0,
        NINELIVES_RATE_LIMITS="off",
        NINELIVES_SIGNING_KEY=SIGNING_KEY,
    )
    serve = Process([NINELIVES, "serve", "--port", 0], tmp_path / "serve.log", environ, cwd=tmp_path)
    stack.callback(serve.kill)
    url = serve.printed_url()
    source = world.context(stack, DataFolder(folder).redis_url, partitions=64, archive_url=folder / "archive")
    made = world.populate(source)
    eventually(
        lambda: not any(world.in_redis(source, made["games"][each]) for each in world.OVER), "archiving"
    )
    told, old_keys = world.every_read(url, made), source.keyring.public_keys()
    assert ninelives("backup", file, cwd=tmp_path).returncode == 0
    serve.stop()

    cluster = Cluster(tmp_path / "cluster", stack)
    # The old data folder is at hand, and its archive is none of the cluster's business.
    done = ninelives(
        "restore",
        file,
        environ=clean_environ(REDIS_URL=cluster.url, NINELIVES_ARCHIVE_AFTER_MS=0),
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
    service = new_service(redis_url=cluster.url, workers=0, signing_key="22" * 32)
    assert world.every_read(service.url, made) == told
    assert old_keys.items() < service.wired.keyring.public_keys().items()
    guest = Client(service.url, made["tokens"]["Bo 🐈"])
    assert (
        guest.post("/v1/invites/lookup", {"invite_code": made["invite_code"]})["id"] == made["games"]["lobby"]
    )
    running = world.play_out(service.wired, made["games"]["running"])
    assert guest.get(f"/v1/games/{running}/verdict")["sound"]

    environ = clean_environ(REDIS_URL=cluster.url, NINELIVES_SIGNING_KEY=SIGNING_KEY)
    assert "Set NINELIVES_QUEUE_REDIS_URL" in ninelives("worker", environ=environ).stderr
    environ["REDIS_URL"] = cluster.url.replace("+cluster", "")
    assert "Use a redis+cluster:// URL" in ninelives("worker", environ=environ).stderr
