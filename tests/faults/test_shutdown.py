"""SIGTERM hands a web process's streams and long polls over, and lets its requests finish."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.support.http_games import Match
from tests.support.waiting import wait_until


def open_streams(operator):
    lines = operator.send("GET", "/metrics").text
    return sum(map(float, re.findall(r"^ninelives_open_streams\S* (\S+)", lines, re.MULTILINE)))


@pytest.mark.slow
def test_streams_and_long_polls_end_cleanly_and_resume_on_the_other(new_service):
    service = new_service(webs=2, workers=0)
    leaving, staying = service.webs
    match = Match.started([each.on(staying) for each in service.players(2)])
    follower, version = match.players[1].on(leaving), match.view()["version"]

    with ThreadPoolExecutor() as pool, follower.stream(match.path) as events:
        last_id = next(events)["id"]
        poll = pool.submit(follower.get, f"{match.path}/events", after=version, wait_ms=30_000)
        operator = service.key("operator")
        wait_until(lambda: open_streams(operator) == 2, "the long poll")
        leaving.popen.terminate()
        # A stream that was cut, rather than ended, would raise here.
        assert [event for event in events if "event" in event] == []
        assert (poll.result()["events"], poll.result()["view"]["version"]) == ([], version)
    assert leaving.popen.wait(30) == 0

    drawn = match.act(0, "draw")
    with follower.on(staying).stream(match.path, headers={"Last-Event-ID": last_id}) as events:
        resumed = next(events)["data"]
    assert [each["hash"] for each in resumed["events"]] == [each["hash"] for each in drawn["events"]]


def test_a_request_in_flight_is_finished(new_service):
    service = new_service(workers=0)
    (web,) = service.webs
    match = Match.started(service.players(2))
    version = match.view()["version"]
    body = json.dumps({"type": "draw", "prompt": version}).encode()
    connection = HTTPConnection(urlsplit(web.url).netloc, timeout=30)

    with match.players[1].stream(match.path) as events:
        connection.putrequest("POST", f"{match.path}/actions")
        connection.putheader("Authorization", f"Bearer {match.players[0].token}")
        connection.putheader("Content-Length", len(body))
        connection.endheaders(body[:5])
        # This is answered after the half-sent request has been taken up.
        match.view()
        web.popen.terminate()
        # The stream's end shows that the shutdown has begun.
        list(events)
    connection.send(body[5:])
    reply = connection.getresponse()

    assert reply.status == 200
    assert json.loads(reply.read())["receipt"] == service.wired.games.get(match.id).receipt
    assert web.popen.wait(30) == 0
    connection.close()
