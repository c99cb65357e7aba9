"""NINELIVES_WAIT_REPLICAS."""

import signal

import pytest

from ninelives.events.store import keys
from tests.storage.traffic import patiently
from tests.support.http_games import Match, at_once
from tests.support.processes import Redis
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


def test_nothing_is_acknowledged_while_the_replica_is_paused(tmp_path, stack, redis, new_service):
    redis.ask("CONFIG", "SET", "repl-diskless-sync-delay", 0)
    replica = Redis(tmp_path / "replica", "--replicaof", "127.0.0.1", redis.port)
    stack.callback(replica.kill)
    wait_until(lambda: redis.ask("SET", "probe", "") and redis.ask("WAIT", 1, 100), "the replica")
    service = new_service(redis_url=redis.url, webs=2, workers=0, wait_replicas=1)
    first, second = service.players(2)
    match, lobby = Match.started([first, second]), Match.lobby([first])
    before = match.view()
    draw = {"type": "draw", "prompt": before["prompt"]["id"]}
    requests = [
        (first, f"{match.path}/actions", draw, None),
        (second, f"{lobby.path}/join", lobby.invite, None),
        (first, "/v1/games", {}, {"Idempotency-Key": "game"}),
        (first, f"{match.path}/disputes", {"seq": 1, "reason": "Why"}, {"Idempotency-Key": "dispute"}),
    ]

    replica.signal_family(signal.SIGSTOP)
    # The second round, on the other process, is of replays: each finds that its work is done.
    for web in service.webs:
        sent = [
            lambda who=who, path=path, body=body, headers=headers, web=web: who.on(web).send(
                "POST", path, body, headers
            )
            for who, path, body, headers in [
                *requests,
                (service.client(), "/v1/players", {"name": "New"}, None),
            ]
        ]
        for response in at_once(*sent):
            assert (response.status_code, response.json()["code"]) == (503, "unavailable")
            assert response.headers["Retry-After"]
        assert match.view()["version"] > before["version"]

    replica.signal_family(signal.SIGCONT)
    for who, path, body, headers in requests:
        patiently(who, "POST", path, body, headers=headers)
    assert first.send("POST", f"{match.path}/actions", draw).headers["Idempotent-Replayed"] == "true"
    assert [each["data"].get("prompt") for each in match.events()].count(draw["prompt"]) == 1
    assert replica.ask("XRANGE", keys.game(match.id), "-", "+") == redis.ask(
        "XRANGE", keys.game(match.id), "-", "+"
    )
