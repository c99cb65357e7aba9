"""The ledger as an outsider saw it during the faults, and then through restores, a failover and restarts."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx

from ninelives.events.store.meta import CopyStage
from ninelives.service.ledger.formats.notes import checkpoint_from
from ninelives.service.webhooks.webhooks import Webhook
from tests.clients.receiver import Receiver
from tests.ledger.keeping import ending_games, published, wait_to_be_whole, wait_to_grow
from tests.ledger.ratings import counted_from_records, dealt_rated, league, rated, shown_ratings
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


def restore_beside_the_original(service, kept):
    """A trial of a backup plays its running games to other ends, while the original's workers are killed."""
    wired, backup, rng = service.wired, service.folder / "trial-backup", random.Random(len(kept))
    app, players = league(wired, 5)
    tables = [rng.sample(players, 2) for _ in range(10)]
    games = {dealt_rated(wired, app, seated): seated for seated in tables}
    # The backup must hold the ledger: a copy that has none begins its own.
    wait_to_be_whole(wired, kept)
    with Receiver() as receiver:
        wired.webhooks.add(app.app_id, Webhook("0" * 20, receiver.url, ["game.over"], "whsec_c2VjcmV0", 1))
        assert (done := service.run("backup", backup)).returncode == 0, done.stderr
        settings = {"archive_url": wired.settings.archive_url, "webhooks_allow_private": "on"}
        with running_service(service.folder / "trial", webs=0, workers=0, **settings) as trial:
            for worker in service.workers:
                worker.kill()
            assert (done := trial.run("restore", backup)).returncode == 0, done.stderr
            trial.add_worker()
            _concede_all(trial.wired, games, seat=0)
            wait_until(lambda: trial.wired.meta.copy_state().stage is CopyStage.ANSWERED, "an answer", 90)
            wait_until(lambda: trial.wired.stored_ledger.state().stopped, "the trial's writer", 90)
            for worker in service.workers:
                worker.start()
            _concede_all(wired, games, seat=1)
            wait_until(lambda: len(receiver.accepted("game.over")) == len(games), "the real endings", 90)
            wait_to_be_whole(wired, kept)
            assert len(dict(trial.wired.outbox.pending())) == len(games)
        assert {each.message["data"]["winner"] for each in receiver.deliveries} == {0}
        wired.webhooks.remove(app.app_id, "0" * 20)
    _check_ratings(wired, app.app_id)
    return Counter({"games that a trial ended otherwise": len(games)})


def fail_over_and_restore(service, kept, restarts):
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
        assert done.returncode == 0, done.stderr
        restored.add_worker()
        wait_until(lambda: not restored.wired.meta.is_copy(), "the copy to take over", 90)
        _end_more_games(restored.wired, kept, lost)
        for app in restored.wired.accounts.key_accounts():
            _check_ratings(restored.wired, app.app_id)
        counts = restart_the_ledger(restored, restarts)
    return counts + Counter(
        {
            "checkpoints kept": len({each.body for each in kept}),
            "entries in the ledger": max(each.size for each in kept),
            "games lost on purpose, whose endings stayed": len(lost),
        }
    )


def restart_the_ledger(service, restarts):
    """Begins a new ledger several times, while rated games end."""
    wired, rng, games = service.wired, random.Random(restarts), 0
    app, players = league(wired, 8)
    for _ in range(restarts):
        with ThreadPoolExecutor(1) as pool:
            restart = pool.submit(service.run, "ledger", "restart", "--yes")
            while not restart.done() or games < 20:
                rated(wired, app, rng.sample(players, rng.randint(2, 4)))
                games += 1
                time.sleep(0.03)
        assert restart.result().returncode == 0, restart.result().stderr
        wait_until(lambda: published(wired), "the new ledger", 90)
        wait_to_be_whole(wired, ())
        _check_ratings(wired, app.app_id)
    return Counter({"ledger restarts": restarts, "rated games": games})


def _concede_all(wired, games, seat):
    for game_id, seated in games.items():
        wired.playing.concede(seated[seat], game_id, wired.clock.now_ms())


def _check_ratings(wired, app_id):
    expected = counted_from_records(wired, app_id)
    assert expected
    wait_until(
        lambda: shown_ratings(wired, app_id) == expected, "ratings equal to a count from the records", 60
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
