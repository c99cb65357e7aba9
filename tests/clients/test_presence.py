from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from ninelives.service.games.absences import Absences
from ninelives.service.games.connections import Connections
from ninelives.service.games.presence import MARK_KEPT_MS, Presence
from ninelives.service.idempotency import Reservation
from ninelives.service.rules import commands as do
from tests.clients.steps import app_players
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until


def connected(match):
    return match.players[0].get(f"{match.path}/presence")["connected"]


def hear_presence(stream, seats):
    assert any(each.get("event") == "presence" and each["data"] == {"connected": seats} for each in stream)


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
        service.redis.ask("DEL", "nl:{presence}:leases")
        wait_until(lambda: connected(match) == [0, 3], "the marks to be written again")


class Later:
    """Redis's clock, and then some."""

    def __init__(self, clock, by_ms=0):
        self._clock, self.by_ms = clock, by_ms

    def now_ms(self):
        return self._clock.now_ms() + self.by_ms


def test_an_idle_connection_outlasts_its_mark_and_costs_no_write_each_second(new_service):
    service = new_service(webs=0, workers=0)
    store, clock = service.wired.store, Later(service.wired.clock)
    connections, presence = Connections(store, clock), Presence(store, clock)

    def writes_after(wait_ms):
        clock.by_ms += wait_ms
        service.redis.ask("CONFIG", "RESETSTAT")
        connections.renew_lease()
        connections.flush()
        return int(service.redis.node.info("commandstats")["cmdstat_zadd"].split(",")[0].split("=")[1])

    writes_after(0)
    for player in range(300):
        connections.opened(f"player{player}", "game")
    assert writes_after(1_000) == 1
    assert [writes_after(MARK_KEPT_MS // 2) for _ in range(3)] == [301] * 3
    assert presence.is_connected("player299", "game")


@pytest.fixture
def queue(service):
    """Players who meet nobody else, and a quick match that is asked for some time from now."""
    wired, players = service.wired, app_players(service.key("app"), 4)

    def join(player, seats=2):
        return Match([player], player.post("/v1/quick-match", {"max_players": seats})["view"])

    def join_after(wait_ms, player, seats=2):
        later = Absences(wired.games, wired.presence, Later(wired.clock, wait_ms))
        game = replace(wired.matching, absences=later).quick_match(
            wired.accounts.get(player.id),
            do.Create((), seats),
            do.Join(player.id),
            Reservation(wired.reservations, None),
            wired.clock.now_ms(),
        )
        return game.state

    def where(player, match):
        return wired.presence.whereabouts([player.id], match.id)[0]

    return SimpleNamespace(players=players, join=join, join_after=join_after, where=where)


@pytest.mark.parametrize(("silent_ms", "dealt"), [(50_000, True), (61_000, False)])
def test_quick_match_deals_against_someone_silent_for_less_than_a_turn_only(queue, silent_ms, dealt):
    table = queue.join(queue.players[0])
    found = queue.join_after(silent_ms, queue.players[1])
    assert (found.id == table.id, found.status) == (dealt, "playing" if dealt else "lobby")
    assert table.view()["status"] == ("playing" if dealt else "cancelled")


@pytest.mark.parametrize("polls", [True, False])
def test_someone_whose_stream_ends_has_gone_sooner_unless_they_look_again(queue, polls):
    player = queue.players[0]
    table = queue.join(player)
    with player.stream(table.path) as stream:
        next(stream)
    wait_until(lambda: not queue.where(player, table).connected)
    if polls:
        table.view()
        wait_until(lambda: (where := queue.where(player, table)).seen_ms > where.closed_ms)
    assert (queue.join_after(16_000, queue.players[1]).id == table.id) == polls


def test_those_who_wait_keep_their_table_when_another_has_gone(queue):
    gone, waiting, late, _ = queue.players
    table = queue.join(gone, 3)
    queue.join(waiting, 3)
    with waiting.stream("/v1/me"):
        found = queue.join_after(600_000, late, 3)
    assert (found.id, [each.id for each in found.players]) == (table.id, [waiting.id, late.id])
    assert types_of(table.events())[-2:] == ["player_left", "player_joined"]


def test_a_host_who_has_gone_keeps_their_lobby_and_is_passed_over(queue):
    host, stranger, *_ = queue.players
    lobby = Match([host], host.post("/v1/games", {"visibility": "public", "max_players": 2})["view"])
    wait_until(lambda: stranger.get("/v1/lobbies")["items"])
    assert queue.join_after(61_000, stranger).id != lobby.id
    assert lobby.view()["version"] == 1
