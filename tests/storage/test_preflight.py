"""What a process asks of Redis before it starts."""

import pytest
from structlog.testing import capture_logs

from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.service.processes.preflight import check_store
from ninelives.service.settings import CannotStart
from tests.storage import world


def test_a_redis_that_could_evict_a_game_is_refused(redis, stack):
    wired = world.context(stack, redis.url)
    for policy in ("volatile-lru", "noeviction"):
        redis.ask("CONFIG", "SET", "maxmemory-policy", policy)
        check_store(wired.store, wired.meta)
    redis.ask("CONFIG", "SET", "maxmemory", "1gb")
    check_store(wired.store, wired.meta)
    for policy in ("allkeys-lru", "allkeys-lfu", "allkeys-random", "volatile-lru", "volatile-ttl"):
        redis.ask("CONFIG", "SET", "maxmemory-policy", policy)
        with pytest.raises(CannotStart, match=f"maxmemory-policy {policy}"):
            check_store(wired.store, wired.meta)


@pytest.mark.parametrize(
    ("setting", "warnings"),
    [
        (("appendfsync", "always"), []),
        (("appendfsync", "everysec"), ["redis_may_lose_recent_moves"]),
        (("maxmemory-policy", "volatile-lru"), ["redis_may_evict"]),
        (("appendonly", "no"), ["redis_does_not_persist"]),
    ],
)
def test_a_redis_that_could_lose_a_move_is_warned_about(setting, warnings, redis, stack):
    redis.ask("CONFIG", "SET", *setting)
    wired = world.context(stack, redis.url)
    with capture_logs() as logged:
        check_store(wired.store, wired.meta)
    assert [line["event"] for line in logged] == warnings


def test_a_store_of_a_later_format_is_refused(new_store):
    wired = new_store()
    wired.store.call("HSET", keys.META, "format", 2)
    with pytest.raises(CannotStart, match="later release"):
        check_store(wired.store, wired.meta)


def test_a_listing_of_keys_fails_if_redis_restarted_under_it(redis, stack):
    listing = world.context(stack, redis.url).store.scan("nl:*")
    next(listing)
    redis.kill()
    redis.start()
    with pytest.raises(Unavailable, match="restarted"):
        list(listing)
