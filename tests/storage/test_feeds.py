"""Feeds are trimmed behind their slowest reader, and never past it."""

import pytest

from ninelives.events.store import keys
from ninelives.projections.stored.rebuild import Rebuild
from ninelives.service.workers.feeding import trim_feeds
from tests.storage import world

READERS = [lambda wired: wired.projector.catch_up(), lambda wired: wired.outbox.fill()]


@pytest.fixture
def wired(new_store):
    wired = new_store(partitions=1)
    wired.projector.rebuild()
    return wired


def lines(wired):
    return wired.store.call("XRANGE", keys.feed(0), "-", "+")


@pytest.mark.parametrize(("fast", "slow"), [READERS, READERS[::-1]])
def test_a_feed_keeps_exactly_what_its_slowest_reader_has_not_read(fast, slow, wired):
    players = world.sign_up(wired, 2)
    world.conceded(wired, players)
    slow(wired)
    read = len(lines(wired))
    world.conceded(wired, players)
    unread = lines(wired)[read:]
    fast(wired)
    trim_feeds(wired.projector, wired.outbox.checkpoints)
    assert read and unread and lines(wired) == unread
    slow(wired)
    trim_feeds(wired.projector, wired.outbox.checkpoints)
    assert lines(wired) == [] and wired.standings.tally(players[0].id).won == 2


def test_a_rebuild_holds_the_feeds_back(wired):
    players = world.sign_up(wired, 2)
    with Rebuild(wired.store, wired.meta, [wired.standings], lambda game_id: None) as fresh:
        world.conceded(wired, players)
        for reader in READERS:
            reader(wired)
        trim_feeds(wired.projector, wired.outbox.checkpoints)
        fresh.run([])
    assert wired.standings.tally(players[0].id).won == 1
    trim_feeds(wired.projector, wired.outbox.checkpoints)
    assert lines(wired) == []
