"""A write that is acknowledged is on a replica, where there is one."""

import signal

import pytest

from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from tests.storage import world
from tests.storage.servers import Cluster, SentinelGroup
from tests.storage.traffic import eventually, patiently
from tests.support.http_games import Match, at_once
from tests.support.processes import Redis
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def replica(tmp_path, stack, redis):
    redis.ask("CONFIG", "SET", "repl-diskless-sync-delay", 0)
    replica = Redis(tmp_path / "replica", "--replicaof", "127.0.0.1", redis.port)
    stack.callback(replica.kill)
    wait_until(lambda: redis.ask("SET", "probe", "") and redis.ask("WAIT", 1, 100), "the replica")
    return replica


def writer_on(wired):
    def write():
        wired.store.follow_primaries()
        return wired.store.write("INCR", keys.beat(0))

    return write


@pytest.mark.parametrize("kind", ["sentinel", "cluster"])
def test_a_replica_is_waited_for_while_it_could_be_promoted(kind, tmp_path, stack):
    if kind == "sentinel":
        servers = SentinelGroup(tmp_path / kind, stack)
        primary, replica = servers.primary, servers.replica
    else:
        servers = Cluster(tmp_path / kind, stack, replicas=True)
        replica = servers.replicas[primary := servers.first_owner(keys.beat(0))]
    write = writer_on(world.context(stack, servers.url))
    assert write() == 1

    replica.ask("CONFIG", "SET", "masterauth", "cut off")
    primary.ask("CLIENT", "KILL", "TYPE", "replica")
    with pytest.raises(Unavailable, match="too few replicas"):
        write()

    replica.kill()
    eventually(write, "writes to go on without it")

    replica.start()
    replica.wait_to_follow(primary)
    fence = f"{keys.beat(0)}:fence"
    primary.ask("DEL", fence)
    eventually(lambda: write() and primary.ask("EXISTS", fence), "it to be waited for again")


def test_a_sentinel_that_is_cut_off_from_the_rest_does_not_end_the_wait(tmp_path, stack):
    group = SentinelGroup(tmp_path / "group", stack)
    write = writer_on(world.context(stack, group.url))
    for server in (*group.sentinels[1:], group.replica):
        server.kill()

    def all_seem_down():
        lists = (group.sentinels[0].ask("SENTINEL", kind, "games") for kind in ("REPLICAS", "SENTINELS"))
        return all(b"s_down" in b" ".join(fields) for each in lists for fields in each)

    wait_until(all_seem_down)
    with pytest.raises(Unavailable, match="too few replicas"):
        write()


def test_a_host_that_forbids_wait_still_takes_writes(replica, redis, stack):
    redis.ask("ACL", "SETUSER", "default", "-wait")
    assert writer_on(world.context(stack, redis.url))() == 1


def test_a_number_that_is_set_is_waited_for_with_or_without_replicas(redis, stack):
    with pytest.raises(Unavailable, match="it needs 2"):
        world.context(stack, redis.url, wait_replicas=2)


@pytest.mark.ci
def test_nothing_is_acknowledged_while_the_replica_is_paused(replica, redis, new_service):
    service = new_service(redis_url=redis.url, webs=2, workers=0)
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
