"""The ledger as an outsider saw it during the faults, and then through a failover and a restore."""

import threading
from collections import Counter
from contextlib import contextmanager, suppress

import httpx

from ninelives.service.audit.notes import checkpoint_from
from tests.ledger.keeping import ending_games, published, wait_to_be_whole, wait_to_grow
from tests.support.client import HTTP
from tests.support.processes import Redis, running_service
from tests.support.waiting import wait_until


@contextmanager
def kept_checkpoints(service):
    """Gives a set that gains every checkpoint that a web process is seen to publish."""
    kept, done = set(), threading.Event()

    def keep(url):
        while not done.wait(0.25):
            with suppress(httpx.TransportError):
                if (reply := HTTP.get(f"{url}/v1/ledger/checkpoint", timeout=2)).is_success:
                    kept.add(checkpoint_from(reply.text))

    threads = [threading.Thread(target=keep, args=(web.url,)) for web in service.webs]
    for thread in threads:
        thread.start()
    try:
        yield kept
    finally:
        done.set()
        for thread in threads:
            thread.join()


def fail_over_and_restore(service, kept):
    """Each loses games whose endings were published, which is why it comes after the games' own checks."""
    wired, backup = service.wired, service.folder / "backup"
    wait_to_be_whole(wired, kept)
    assert (done := service.run("backup", backup)).returncode == 0, done.stderr
    safe = _game_ids(wired)

    replica = Redis(service.folder / "replica", "--replicaof", "127.0.0.1", service.redis.port)
    try:
        wait_until(lambda: replica.node.info().get("master_link_status") == "up", "the replica", 90)
        replica.ask("REPLICAOF", "NO", "ONE")
        lost = _end_more_games(wired, kept) - safe
        service.redis.kill()
        # Behind the same address, as a managed Redis fails over.
        replica.ask("CONFIG", "SET", "port", service.redis.port)
        failed_over = _end_more_games(wired, kept, lost)
        assert lost and not lost & failed_over
        for each in (*service.workers, *service.webs):
            each.kill()
    finally:
        replica.kill()

    lost |= failed_over - safe
    settings = {"archive_url": wired.settings.archive_url, "signing_key": "22" * 32}
    with running_service(service.folder / "restored", webs=0, workers=0, **settings) as restored:
        done = restored.run("restore", backup)
        assert done.returncode == 0 and "stopped" not in done.stderr, done.stderr
        restored.add_worker()
        _end_more_games(restored.wired, kept, lost)
    return Counter(
        {
            "checkpoints kept": len({each.body for each in kept}),
            "entries in the ledger": max(each.size for each in kept),
            "games lost on purpose, whose endings stayed": len(lost),
        }
    )


def _end_more_games(wired, kept, undone=()):
    """Gives the games that are in the store afterwards."""
    with ending_games(wired, kept):
        wait_to_grow(wired, by=30, beyond=max(each.size for each in kept))
    wait_to_be_whole(wired, kept, undone)
    kept.add(published(wired))
    return _game_ids(wired)


def _game_ids(wired):
    return set(wired.log.game_ids(wired.meta.partitions))
