"""Real workers keep one ledger through kills and a failover, and on a cluster with a bucket."""

import random

import pytest

from tests.ledger.keeping import ending_games, wait_to_be_whole, wait_to_grow
from tests.storage.servers import Cluster, S3Server, SentinelGroup
from tests.storage.traffic import eventually

pytestmark = pytest.mark.slow


def test_kills_and_a_failover(new_service, stack, tmp_path):
    group, kept, rng = SentinelGroup(tmp_path / "group", stack), set(), random.Random(1)
    settings = {"archive_url": tmp_path / "archive", "archive_after_ms": 0, "max_open_games": 100_000}
    service = new_service(redis_url=group.url, webs=0, workers=2, wait_replicas=1, **settings)
    wired = service.wired
    with ending_games(wired, kept):
        for _ in range(4):
            wait_to_grow(wired)
            for worker in rng.sample(service.workers, rng.randint(1, 2)):
                worker.kill()
                worker.start()
        wait_to_grow(wired)
        group.primary.kill()
        group.wait_for_failover()
        group.replica.start()
        eventually(lambda: group.replica.ask("REPLICAOF", *group.primary.node.address), "Redis to load")
        group.replica.wait_to_follow(group.primary)
        wait_to_grow(wired)
    wait_to_be_whole(wired, kept)

    assert len(kept) > 4 and '"loop_failed"' not in service.logs()


def test_on_a_cluster_with_a_bucket(new_service, redis, stack, tmp_path, monkeypatch):
    cluster, bucket, kept = Cluster(tmp_path / "cluster", stack), S3Server(tmp_path / "s3", "games"), set()
    stack.callback(bucket.kill)
    for name, value in bucket.variables.items():
        monkeypatch.setenv(name, value)
    where = {"redis_url": cluster.url, "queue_redis_url": redis.url, "archive_url": "s3://games/live"}
    service = new_service(environ=bucket.variables, workers=2, **where)
    with ending_games(service.wired, kept):
        wait_to_grow(service.wired, by=100)
        bucket.kill()
        eventually(
            lambda: '"loop": "ledger"' in service.logs().replace('":"', '": "'), "the writer to notice"
        )
        bucket.start()
        eventually(lambda: service.wired.stored_ledger.state().archived_tiles, "a tile in the bucket")
    wait_to_be_whole(service.wired, kept)
    assert service.run("export", "games", "--ledger", "ledger").returncode == 0
    for source in ("ledger", service.url):
        assert service.run("verify", "games", "--ledger", source, "--complete").returncode == 0
