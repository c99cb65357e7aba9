"""Redis as hosts rent it: few connections, one address through a failover, ACLs and self-signed TLS."""

import socket
import threading
from contextlib import suppress

import pytest

from ninelives.events.store import node
from ninelives.events.store.client import Store
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.url import parse_url
from tests.storage import traffic
from tests.storage.servers import SecureRedis, certificate_in, secure_url
from tests.support.http_games import Match, at_once
from tests.support.processes import SIGNING_KEY, Redis, clean_environ, ninelives
from tests.support.waiting import wait_until

DOCUMENTED_ACL = ["~nl:*", "~rq:*", "&nl:*", "+@all", "-@dangerous", "+info"]


class OneAddress:
    """Like a host name that is repointed: new connections go to `target`, and open ones stay put."""

    def __init__(self, stack, target):
        self.target, self._listener = target, stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self.target.node.address)
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError), source:
            while chunk := source.recv(65_536):
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_RDWR)


def store_at(stack, url):
    stack.callback((store := Store(parse_url(url))).close)
    return store


def clients_of(redis):
    return int(redis.node.info("clients")["connected_clients"]) - 1


def hold_connections(store, count):
    at_once(*[lambda: store.call("BLPOP", "nl:{nothing}", "0.1")] * count)


@pytest.mark.slow
def test_a_burst_fits_in_twenty_connections(redis, new_service):
    redis.ask("CONFIG", "SET", "maxclients", 20)
    service = new_service(redis_url=redis.url)
    sign_ups = [lambda: service.client().send("POST", "/v1/players", {"name": "Ann"})] * 30
    assert [each.status_code for each in at_once(*sign_ups)] == [201] * 30
    timed = Match.started(service.players(2), turn_ms=300)
    traffic.wait_for_a_timeout(service.wired, timed.id)
    assert redis.node.info("stats")["rejected_connections"] == "0"


@pytest.mark.parametrize(
    ("maxclients", "query", "most"), [(20, "", 2), (80, "", 5), (20, "?max_connections=7", 7)]
)
def test_a_pool_takes_its_share_and_closes_what_is_idle(maxclients, query, most, redis, stack, monkeypatch):
    redis.ask("CONFIG", "SET", "maxclients", maxclients)
    store = store_at(stack, redis.url + query)
    hold_connections(store, 10)
    store.topology.refresh()
    assert clients_of(redis) == most

    monkeypatch.setattr(node, "IDLE_S", 0)
    store.topology.refresh()
    wait_until(lambda: clients_of(redis) == 0, "idle connections to close")
    assert store.ping()


def test_a_server_with_no_room_says_what_to_raise(redis, stack):
    redis.ask("CONFIG", "SET", "maxclients", 1)
    with pytest.raises(Unavailable, match="raise maxclients"):
        store_at(stack, redis.url).ping()


def test_stale_connections_are_dropped_at_the_first_readonly(tmp_path, redis, stack):
    stack.callback((promoted := Redis(tmp_path / "promoted")).kill)
    address = OneAddress(stack, redis)
    store = store_at(stack, address.url)
    for_rq = store.topology.primaries()[0].client()
    hold_connections(store, 5)
    for_rq.ping()

    redis.ask("REPLICAOF", *promoted.node.address)
    with pytest.raises(Unavailable, match="is a replica"):
        store.ping()
    # Reads still work, and leave connections to the old primary in the pool.
    at_once(*[lambda: store.call("GET", "nl:{count}")] * 5)
    address.target = promoted
    assert sorted(at_once(*[lambda: store.call("INCR", "nl:{count}")] * 5)) == [1, 2, 3, 4, 5]
    assert for_rq.incr("nl:{count}") == 6 and store.ping()


@pytest.mark.slow
def test_games_streams_and_workers_follow_a_failover_behind_one_address(tmp_path, redis, stack, new_service):
    redis.ask("CONFIG", "SET", "repl-diskless-sync-delay", 0)
    stack.callback((replica := Redis(tmp_path / "replica", "--replicaof", *redis.node.address)).kill)
    address = OneAddress(stack, redis)
    service = new_service(redis_url=address.url, webs=2)
    players = service.players(2)
    watched, timed = Match.started(players), Match.lobby(players, turn_ms=300)
    with players[1].stream(watched.path) as stream:
        version = next(stream)["data"]["view"]["version"]
        wait_until(lambda: redis.ask("SET", "probe", "") and redis.ask("WAIT", 1, 100), "the replica")
        replica.ask("REPLICAOF", "NO", "ONE")
        # It follows nobody, so it passes on no wake-up.
        redis.ask("REPLICAOF", *redis.node.address)
        assert not any(web.is_ready() for web in service.webs)
        address.target = replica
        traffic.wait_for_listener(replica, watched.id)
        # For up to a second, a process still waits for the replica that the old primary had.
        last = traffic.patiently(players[0], "POST", f"{watched.path}/concede")["view"]["version"]
        assert traffic.follow_to(stream, last) == list(range(version + 1, last + 1))
    assert all(web.is_ready() for web in service.webs)
    # As every process of the service does each second.
    service.wired.check_in()
    players[0].post(f"{timed.path}/start")
    traffic.wait_for_a_timeout(service.wired, timed.id)
    wait_until(
        lambda: b"cmd=xread" not in redis.ask("CLIENT", "LIST"), "idle workers to leave the old primary"
    )


@pytest.mark.slow
def test_the_documented_acl_is_enough_and_a_smaller_one_is_named(redis, new_service):
    url = redis.url.replace("//", "//game:secret@")
    environ = clean_environ(REDIS_URL=url, NINELIVES_SIGNING_KEY=SIGNING_KEY)
    for lacking, words in [("&nl:*", "Add `&nl:*"), ("~rq:*", "No permissions to access a key")]:
        rules = [each for each in DOCUMENTED_ACL if each != lacking]
        redis.ask("ACL", "SETUSER", "game", "reset", "on", ">secret", *rules)
        done = ninelives("worker", environ=environ)
        assert done.returncode == 1 and words in done.stderr and done.stderr.count("\n") == 1

    redis.ask("ACL", "SETUSER", "game", *DOCUMENTED_ACL)
    service = new_service(redis_url=url)
    players = service.players(2)
    traffic.wait_for_a_timeout(service.wired, Match.started(players, turn_ms=300).id)

    # If the channels go later, a write that was stored is still acknowledged.
    redis.ask("ACL", "SETUSER", "game", "resetchannels")
    assert Match.started(players).act(0, "draw")["events"]
    assert players[0].send("PATCH", "/v1/me", {"name": "New"}).status_code == 200


@pytest.mark.slow
def test_an_operator_sees_that_redis_is_full(new_service):
    service = new_service(workers=0)
    operator = service.key("operator")

    def seen():
        lines = operator.send("GET", "/metrics").text.splitlines()
        gauges = dict(line.split() for line in lines if line.startswith("ninelives_redis_"))
        return (
            operator.get("/readyz")["writable"],
            operator.send("GET", "/readyz?writable=true").status_code,
            float(gauges["ninelives_redis_writable"]),
            float(gauges["ninelives_redis_memory_ratio"]) > 1,
        )

    assert seen() == (True, 200, 1, False)
    service.redis.ask("CONFIG", "SET", "maxmemory", 1_000)
    assert seen() == (False, 503, 0, True)


def test_a_certificate_that_is_not_trusted_names_the_option_that_cures_it(tmp_path, stack):
    pem = certificate_in(tmp_path)
    url = secure_url("", [SecureRedis(tmp_path / "redis", stack, pem)], pem)
    for bad, cure in [
        (url.replace(f"ssl_ca_certs={pem}&", ""), "ssl_cert_reqs=none"),
        (url.replace("127.0.0.1", "localhost"), "ssl_check_hostname=false"),
    ]:
        with pytest.raises(Unavailable, match=cure):
            store_at(stack, bad).ping()
        assert store_at(stack, f"{bad}&{cure}").ping()


def test_a_ping_tells_of_a_full_redis_and_writes_nothing(redis, stack):
    store = store_at(stack, redis.url)
    assert (store.ping(), store.memory_ratio()) == (True, 0)
    redis.ask("CONFIG", "SET", "maxmemory", "1gb")
    assert store.ping() and 0 < store.memory_ratio() < 0.1
    redis.ask("CONFIG", "SET", "maxmemory", 1_000)
    assert not store.ping() and store.memory_ratio() > 1
    assert redis.node.info("persistence")["aof_current_size"] == "0"
