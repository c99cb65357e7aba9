"""One consumer reads the feeds for every subscriber. They are trimmed behind the slowest."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.feeds import START
from ninelives.projections.stored import consumer
from ninelives.projections.stored.generation import current_generation
from ninelives.projections.stored.rebuild import Rebuild
from ninelives.service.workers.activity import Activity
from ninelives.service.workers.feeding import BATCH_MS, consume, trim_feeds
from tests.storage import world
from tests.support.waiting import wait_until

READERS = [
    lambda wired: wired.projector.catch_up(),
    lambda wired: wired.feeds.step(wired.outbox),
    lambda wired: wired.feeds.step(wired.ledger_queue),
]


@pytest.fixture
def wired(new_store):
    wired = new_store(partitions=1)
    wired.projector.rebuild()
    return wired


def lines(wired):
    return wired.store.call("XRANGE", keys.feed(0), "-", "+")


@pytest.mark.parametrize("slow", READERS)
def test_a_feed_keeps_exactly_what_follows_the_checkpoint_of_its_slowest_reader(slow, wired):
    players = world.sign_up(wired, 2)
    world.conceded(wired, players)
    slow(wired)
    read = len(lines(wired))
    world.conceded(wired, players)
    kept = lines(wired)[read - 1 :]
    for fast in set(READERS) - {slow}:
        fast(wired)
    trim_feeds(wired)
    assert read > 1 and len(kept) > 1 and lines(wired) == kept
    slow(wired)
    trim_feeds(wired)
    assert lines(wired) == kept[-1:] and wired.standings.tally(players[0].id).won == 2


def test_an_entry_is_decoded_once_for_all_and_a_subscriber_that_fails_falls_behind_alone(wired):
    players = world.sign_up(wired, 2)
    world.conceded(wired, players)
    subscribers = wired.outbox, wired.projector.writer(current_generation(wired.store)), wired.ledger_queue
    with (
        patch.object(consumer, "unpack_payload", wraps=consumer.unpack_payload) as unpack,
        patch.object(wired.outbox, "save", side_effect=Unavailable("away")),
        pytest.raises(Unavailable, match="away"),
    ):
        wired.feeds.step(*subscribers)
    end = lines(wired)[-1][0].decode()
    assert unpack.call_count == len(lines(wired))
    assert [each.checkpoints(range(1))[0] for each in subscribers] == [START, end, end]
    wired.feeds.step(*subscribers)
    assert wired.feeds.slowest(*subscribers) == {0: end} and wired.standings.tally(players[0].id).won == 1


def test_an_idle_consumer_blocks_until_the_next_append(wired):
    players, activity = world.sign_up(wired, 2), Activity(wired.store, wired.meta)
    with ThreadPoolExecutor(1) as pool:
        idle = pool.submit(consume, wired, activity)
        wait_until(
            lambda: b"cmd=xread" in wired.store.topology.primaries()[0].ask("CLIENT", "LIST"), "a read"
        )
        assert not idle.done()
        world.conceded(wired, players)
        assert idle.result(timeout=20) == 0
    assert consume(wired, activity) == BATCH_MS and wired.standings.tally(players[0].id).won == 1


def test_a_rebuild_holds_the_feeds_back(wired):
    players = world.sign_up(wired, 2)
    with Rebuild(wired.store, wired.meta, [wired.standings], lambda game_id: None) as fresh:
        world.conceded(wired, players)
        for reader in READERS:
            reader(wired)
        trim_feeds(wired)
        fresh.run([])
    assert wired.standings.tally(players[0].id).won == 1
    trim_feeds(wired)
    assert len(lines(wired)) == 1
