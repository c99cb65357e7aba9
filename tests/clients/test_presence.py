from concurrent.futures import ThreadPoolExecutor

import pytest

from ninelives.service.heartbeats import Heartbeats
from ninelives.service.live.connections import Connections
from ninelives.service.live.presence import MARK_KEPT_MS, Presence
from tests.support.http_games import Match
from tests.support.waiting import wait_until


def connected(match):
    return match.players[0].get(f"{match.path}/presence")["connected"]


def hear_presence(stream, seats):
    assert any(each.get("event") == "presence" and each["data"] == {"connected": seats} for each in stream)


@pytest.mark.slow
def test_streams_long_polls_and_own_streams_count_on_either_process_until_they_end(service):
    match = Match.started(service.players(4), visibility="public")
    first, second, third, fourth = match.players
    elsewhere, version = Match.lobby([fourth]), match.view()["version"]
    with (
        service.player().stream(match.path, presence=True) as watching,
        fourth.stream(elsewhere.path),
        ThreadPoolExecutor() as pool,
    ):
        assert next(watching)["event"] == "update"
        assert next(watching) == {"event": "presence", "data": {"connected": []}}
        with second.stream(match.path), third.stream("/v1/me"):
            assert connected(match) == [1, 2]
            hear_presence(watching, [1, 2])
            poll = pool.submit(first.get, f"{match.path}/events", after=version, wait_ms=30_000)
            hear_presence(watching, [0, 1, 2])
            assert service.wired.presence.is_connected(first.id, match.id)
            assert not service.wired.presence.is_connected(first.id, elsewhere.id)
        hear_presence(watching, [0])
        assert match.view()["version"] == version
        fourth.post(f"{match.path}/concede")
        poll.result()
        assert connected(match) == [0]
        hear_presence(watching, [])


def test_a_poll_that_finds_news_at_once_counts_and_a_plain_read_does_not(service):
    match = Match.started(service.players(2))
    match.players[0].get(f"{match.path}/events")
    match.players[1].get(f"{match.path}/events", wait_ms=1_000)
    assert connected(match) == [1]


def test_presence_follows_a_player_whose_seat_shifts(service):
    match = Match.lobby(service.players(3))
    with match.players[2].stream(match.path, presence=True) as stream:
        hear_presence(stream, [2])
        match.players[1].post(f"{match.path}/leave")
        hear_presence(stream, [1])


@pytest.mark.slow
def test_a_killed_process_takes_only_its_own_connections_with_it(new_service):
    service = new_service(webs=2, workers=0)
    match = Match.started(service.players(4))
    first, second, _, fourth = match.players
    with (
        first.stream(match.path, presence=True) as stream,
        second.stream(match.path),
        fourth.stream("/v1/me"),
        fourth.on(service.webs[0]).stream(match.path),
    ):
        hear_presence(stream, [0, 1, 3])
        service.webs[1].kill()
        hear_presence(stream, [0, 3])
        for key in service.redis.ask("KEYS", "nl:*presence*"):
            service.redis.ask("DEL", key)
        # A lease that is lost after the marks is what a failover looks like.
        service.redis.ask("DEL", "nl:{web-processes}")
        wait_until(lambda: connected(match) == [0, 3], "the marks to be written again")


class Later:
    """Redis's clock, and then some."""

    def __init__(self, clock, by_ms=0):
        self._clock, self.by_ms = clock, by_ms

    def now_ms(self):
        return self._clock.now_ms() + self.by_ms

    def __getattr__(self, name):
        return getattr(self._clock, name)


def test_an_idle_connection_outlasts_its_mark_and_costs_no_write_each_second(new_service):
    service = new_service(webs=0, workers=0)
    store, clock = service.wired.store, Later(service.wired.clock)
    heartbeats = Heartbeats(store, service.wired.meta, clock, lambda: False)
    connections, presence = Connections(store, heartbeats, clock), Presence(store, clock)

    def writes_after(wait_ms):
        clock.by_ms += wait_ms
        heartbeats.beat()
        service.redis.ask("CONFIG", "RESETSTAT")
        connections.flush()
        calls = service.redis.node.info("commandstats").get("cmdstat_zadd", "calls=0")
        return int(calls.split(",")[0].split("=")[1])

    writes_after(0)
    for player in range(300):
        connections.opened(f"player{player}", "game")
    assert writes_after(1_000) == 0
    assert [writes_after(MARK_KEPT_MS // 2) for _ in range(3)] == [300] * 3
    assert presence.is_connected("player299", "game")
