"""Presence and a player's stream, whose keys and channels lie on several servers."""

import pytest

from tests.storage.servers import Cluster
from tests.support.http_games import Match

pytestmark = pytest.mark.slow


def hear(stream, event, **wanted):
    assert any(each.get("event") == event and wanted.items() <= each["data"].items() for each in stream)


def test_presence_and_notices_cross_servers_and_web_processes(tmp_path, stack, redis, new_service):
    cluster = Cluster(tmp_path / "cluster", stack, replicas=False)
    service = new_service(redis_url=cluster.url, queue_redis_url=redis.url, webs=2)
    match = Match.started(service.players(4))
    first, second, third, fourth = match.players
    with first.stream(match.path, presence=True) as table, third.stream("/v1/me") as own:
        hear(own, "game", id=match.id)
        with second.stream(match.path), fourth.stream("/v1/me"):
            hear(table, "presence", connected=[0, 1, 2, 3])
            service.webs[1].kill()
            hear(table, "presence", connected=[0, 2])
        match.players = [each.on(service.webs[0]) for each in match.players]
        match.concede_to(0)
        hear(own, "game", status="finished")
        first.post(f"{match.path}/rematch")
        hear(own, "notice", type="rematch_offered")
    assert '"level": "error"' not in service.logs()
