import random
import socket
from contextlib import ExitStack
from itertools import islice
from urllib.parse import urlsplit

import pytest

from tests.clients.steps import last_word, updates
from tests.support.client import HTTP
from tests.support.http_games import Match, at_once
from tests.support.waiting import wait_until


def test_a_stream_opens_with_an_update_and_asks_proxies_not_to_buffer(service):
    match = Match.started(service.players(2))
    headers = {"Authorization": f"Bearer {match.players[0].token}", "Accept-Encoding": "gzip"}
    with HTTP.stream("GET", f"{service.url}{match.path}/stream", headers=headers) as response:
        assert response.headers["Content-Type"].startswith("text/event-stream")
        assert response.headers["X-Accel-Buffering"] == "no"
        assert "no-transform" in response.headers["Cache-Control"]
        assert "Content-Encoding" not in response.headers
        first = list(islice(response.iter_lines(), 3))
    assert first == ["retry: 500", "event: update", f"id: {match.view()['version']}"]


def test_each_viewer_is_streamed_what_they_could_fetch_and_the_stream_ends_with_the_game(service):
    match = Match.started(service.players(3), visibility="public")
    viewers = [*match.players, service.player(web=1)]

    def follow(stream):
        return lambda: list(updates(stream))

    with ExitStack() as stack:
        streams = [stack.enter_context(each.stream(match.path)) for each in viewers]
        *followed, _ = at_once(*map(follow, streams), lambda: match.play_out(random.Random(1)))
    for viewer, heard in zip(viewers, followed, strict=True):
        events = [event for update in heard for event in update["events"]]
        assert events == viewer.get(f"{match.path}/events")["events"]
        assert heard[-1]["view"]["status"] == "finished"
    assert not any(event["secret"] for update in followed[-1] for event in update["events"])


def test_a_stream_cut_after_every_event_of_a_running_game_resumes_on_either_process(service):
    """Each cut keeps one event, so most fall in the middle of an update."""
    match, rng, heard = Match.started(service.players(2)), random.Random(2), []
    view = match.view()
    while view["status"] == "playing" or len(heard) < view["version"]:
        reader = match.players[0].on(service.webs[len(heard) % 2])
        cursor = {"headers": {"Last-Event-ID": str(len(heard))}} if len(heard) % 3 else {"after": len(heard)}
        with reader.stream(match.path, **cursor) as stream:
            coming = updates(stream)
            events = next(coming)["events"]
            if len(heard) == view["version"]:
                assert events == []
                view = match.move(view, rng)["view"]
                events = next(coming)["events"]
        assert [each["seq"] for each in events] == list(range(len(heard) + 1, view["version"] + 1))
        heard.append(events[0])
    assert heard == match.events()


def test_last_event_id_overrides_after_and_a_reconnect_past_the_end_is_a_204(service):
    match = Match.started(service.players(2)).concede_to(0)
    player, path, version = match.players[1], f"{match.path}/stream", match.view()["version"]
    with player.stream(match.path, {"Last-Event-ID": str(version - 1)}, after=0) as stream:
        assert [[event["seq"] for event in each["events"]] for each in updates(stream)] == [[version]]
    assert player.send("GET", path, headers={"Last-Event-ID": str(version)}).status_code == 204
    assert player.send("GET", path, after=version).status_code == 204


def test_a_stream_is_refused_before_it_opens(service):
    match = Match.started(service.players(2))
    player, path = match.players[0], f"{match.path}/stream"
    assert service.player().refused("GET", path)["code"] == "not_found"
    assert player.refused("GET", path, after=999)["code"] == "history_changed"
    assert player.refused("GET", path, after=1, after_hash="0" * 64)["code"] == "history_changed"
    problem = player.refused("GET", path, headers={"Last-Event-ID": "soon"})
    assert problem["errors"][0]["pointer"] == "/Last-Event-ID"


@pytest.mark.slow
def test_a_stream_outlasts_a_restart_of_redis_and_resumes_when_its_process_stops(new_service):
    service = new_service(webs=2, workers=0)
    match, rng = Match.started(service.players(2)), random.Random(3)
    heard = []

    def hear(coming):
        version = match.view()["version"]
        while len(heard) < version:
            heard.extend(next(coming)["events"])

    with match.players[1].stream(match.path) as stream:
        coming = updates(stream)
        hear(coming)
        for _ in range(2):
            service.redis.kill()
            service.redis.start()
            for web in service.webs:
                web.wait()
            match.move(match.view(), rng)
            hear(coming)
        service.webs[1].stop()
        assert list(coming) == []
    match.players[1] = match.players[1].on(service.webs[0])
    match.concede_to(0)
    with match.players[1].stream(match.path, {"Last-Event-ID": str(len(heard))}) as stream:
        hear(updates(stream))
    assert heard == match.events(1)


def test_a_quiet_stream_has_heartbeats(tight):
    match = Match.lobby(tight.players(1))
    with match.players[0].stream(match.path) as stream:
        assert list(islice(stream, 1, 4)) == [{"": "heartbeat"}] * 3


def test_a_revoked_token_loses_its_streams_on_another_process_and_other_tokens_keep_theirs(service):
    match = Match.lobby(service.players(1))
    (player,) = match.players
    issued = player.post("/v1/me/tokens")
    elsewhere = player.on(service.webs[1])
    with (
        service.client(issued["token"], web=1).stream(match.path) as lost,
        elsewhere.stream(match.path) as kept,
    ):
        next(lost), next(kept)
        player.delete(f"/v1/me/tokens/{issued['id']}")
        assert last_word(lost) == "unauthenticated"
        player.post(f"{match.path}/bots")
        assert next(updates(kept))["events"][0]["type"] == "player_joined"


def test_a_player_removed_from_a_private_lobby_loses_its_stream(service):
    match = Match.lobby(service.players(2))
    host, guest = match.players
    with guest.stream(match.path) as stream:
        next(stream)
        host.delete(f"{match.path}/players/{guest.id}")
        assert last_word(stream) == "not_found"


def test_streams_and_long_polls_share_a_bound_and_a_hang_up_frees_its_place(tight):
    match = Match.lobby(tight.players(1))
    (player,) = match.players
    with player.stream(match.path) as first, player.stream(match.path) as second:
        with player.stream(match.path) as third:
            next(first), next(second), next(third)
            response = player.send("GET", f"{match.path}/stream")
            assert (response.status_code, response.headers["Retry-After"]) == (429, "1")
            assert "3 streams" in player.refused("GET", f"{match.path}/events", after=1, wait_ms=50)["detail"]
            assert player.get(f"{match.path}/events", after=1)["events"] == []
        with player.stream(match.path) as fourth:
            assert next(fourth)["id"] == "1"


def test_streams_opened_at_once_keep_to_the_bound(tight):
    match = Match.started(tight.players(2))
    url, headers = f"{tight.url}{match.path}/stream", {"Authorization": f"Bearer {match.players[0].token}"}
    responses = at_once(
        *[lambda: HTTP.send(HTTP.build_request("GET", url, headers=headers), stream=True)] * 12
    )
    for each in responses:
        each.close()
    assert sorted(each.status_code for each in responses) == [200] * 3 + [429] * 9


def raw_stream(player, match):
    """A connection that takes in little, and is read only when the test says so."""
    connection, where = socket.socket(), urlsplit(player.url)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1_024)
    connection.settimeout(30)
    connection.connect((where.hostname, where.port))
    head = f"GET {match.path}/stream HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer {player.token}\r\n\r\n"
    connection.sendall(head.encode())
    return connection


def read_until(connection, end):
    read = b""
    while not read.endswith(end) and (chunk := connection.recv(65_536)):
        read += chunk
    return read


@pytest.mark.slow
def test_a_slow_reader_is_dropped_and_an_idle_connection_whose_stream_ended_is_not(new_service):
    service = new_service(workers=0, max_streams=1)
    ended = Match.started(service.players(2)).concede_to(0)
    match = Match.lobby(service.players(2))
    host, guest = match.players
    guest.post(f"{match.path}/leave")
    with raw_stream(ended.players[0], ended) as idle, raw_stream(host, match) as slow:
        read_until(idle, b"\r\n0\r\n\r\n")
        for guest in service.players(10) * 9:
            guest.post(f"{match.path}/join", match.invite)
            guest.post(f"{match.path}/leave")
        version = match.view()["version"]
        wait_until(
            lambda: host.send("GET", f"{match.path}/events", after=version, wait_ms=1).is_success,
            "the slow reader's place",
        )
        assert b"id: %d\n" % version not in read_until(slow, b"the connection's end")
        idle.sendall(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n")
        assert read_until(idle, b"}").startswith(b"HTTP/1.1 200")
    assert '"level": "error"' not in service.logs()
