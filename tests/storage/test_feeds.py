"""Feeds are trimmed behind their slowest reader, and never past it."""

import pytest

from ninelives.events.store import keys
from ninelives.projections.stored.rebuild import Rebuild
from ninelives.service.usecases import outbox, projecting
from ninelives.service.workers.feeding import trim_feeds
from tests.storage import world

READERS = [projecting.catch_up, outbox.fill]


@pytest.fixture
def ctx(new_store):
    ctx = new_store(partitions=1)
    projecting.rebuild(ctx)
    return ctx


def lines(ctx):
    return ctx.store.call("XRANGE", keys.feed(0), "-", "+")


@pytest.mark.parametrize(("fast", "slow"), [READERS, READERS[::-1]])
def test_a_feed_keeps_exactly_what_its_slowest_reader_has_not_read(fast, slow, ctx):
    players = world.sign_up(ctx, 2)
    world.conceded(ctx, players)
    slow(ctx)
    read = len(lines(ctx))
    world.conceded(ctx, players)
    unread = lines(ctx)[read:]
    fast(ctx)
    trim_feeds(ctx)
    assert read and unread and lines(ctx) == unread
    slow(ctx)
    trim_feeds(ctx)
    assert lines(ctx) == [] and ctx.queries.tally(players[0].id).won == 2


def test_a_rebuild_holds_the_feeds_back(ctx):
    players = world.sign_up(ctx, 2)
    with Rebuild(ctx.store, ctx.meta, lambda game_id: None) as fresh:
        world.conceded(ctx, players)
        for reader in READERS:
            reader(ctx)
        trim_feeds(ctx)
        fresh.run([])
    assert ctx.queries.tally(players[0].id).won == 1
    trim_feeds(ctx)
    assert lines(ctx) == []
