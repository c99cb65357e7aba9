"""A primary, a replica and three Sentinels, with TLS and passwords."""

import signal

import pytest

from ninelives.service.processes.preflight import check_store
from ninelives.service.settings import CannotStart, read_settings
from ninelives.service.wiring import Services
from tests.storage import traffic, world
from tests.storage.servers import SENTINEL_PASSWORD, SentinelGroup, certificate_in, secure_url
from tests.storage.traffic import eventually, patiently
from tests.support.http_games import Match
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def group(tmp_path, stack):
    return SentinelGroup(tmp_path / "group", stack)


@pytest.mark.parametrize("cause", [pytest.param("killed", marks=pytest.mark.ci), "demoted"])
def test_games_streams_and_workers_follow_the_new_primary(cause, group, tmp_path, new_service):
    archive = {"archive_url": tmp_path / "archive", "archive_after_ms": 0}
    service = new_service(redis_url=group.url, webs=2, **archive)
    wired, players, others = service.wired, service.players(2), service.players(2)
    matches = [Match.started(players) for _ in range(3)]
    watched, timed = Match.started(others), Match.lobby(others, turn_ms=300)

    with others[1].stream(watched.path) as stream:
        version = next(stream)["data"]["view"]["version"]
        with traffic.playing(matches) as receipts:
            if cause == "killed":
                group.primary.kill()
            else:
                eventually(lambda: group.sentinels[1].ask("SENTINEL", "FAILOVER", "games"), "a good replica")
            before = len(receipts)
            group.wait_for_failover()
            # The URL's first Sentinel goes too.
            group.sentinels[0].kill()
            if cause == "killed":
                group.replica.start()
            # The Sentinels would do this some seconds later.
            group.replica.ask("REPLICAOF", *group.primary.node.address)
            group.replica.wait_to_follow(group.primary)
        assert len(receipts) > before
        traffic.wait_for_listener(group.primary, watched.id)
        last = patiently(others[0], "POST", f"{watched.path}/concede")["view"]["version"]
        assert traffic.follow_to(stream, last) == list(range(version + 1, last + 1))

    wired.store.topology.refresh()
    patiently(others[0], "POST", f"{timed.path}/start")
    traffic.wait_for_a_timeout(wired, timed.id)
    eventually(lambda: wired.standings.tally(players[0].id).played == len(matches), "the projections")
    eventually(lambda: not any(world.in_redis(wired, match.id) for match in matches), "the archiving")
    traffic.assert_all_kept(wired, receipts)
    assert '"request_failed"' not in service.logs() and '"loop_failed"' not in service.logs()


def test_workers_leave_a_primary_that_hangs(group, new_service):
    service = new_service(redis_url=group.url)
    timed = Match.lobby(service.players(2), turn_ms=300)
    group.primary.signal_family(signal.SIGSTOP)
    hung = group.primary
    group.wait_for_failover()
    wait_until(lambda: '"queue_moved"' in service.logs(), "the worker to notice")
    hung.signal_family(signal.SIGCONT)
    hung.ask("REPLICAOF", *group.primary.node.address)
    hung.wait_to_follow(group.primary)
    service.wired.store.topology.refresh()
    patiently(timed.players[0], "POST", f"{timed.path}/start")
    traffic.wait_for_a_timeout(service.wired, timed.id)


def test_workers_go_on_when_every_sentinel_is_lost(group, new_service):
    service = new_service(redis_url=group.url)
    first, second = (Match.lobby(service.players(2), turn_ms=300) for _ in range(2))
    first.players[0].post(f"{first.path}/start")
    traffic.wait_for_a_timeout(service.wired, first.id)
    for sentinel in group.sentinels:
        sentinel.kill()
    wait_until(lambda: '"check-in"' in service.logs(), "the loss to be noticed")
    second.players[0].post(f"{second.path}/start")
    traffic.wait_for_a_timeout(service.wired, second.id)


def test_a_client_is_told_when_a_failover_replaced_its_event(group, new_service):
    service = new_service(redis_url=group.url, webs=2, workers=0, wait_replicas=0)
    first, second = players = service.players(2)
    match = Match.started(players)
    offset = int(group.primary.info()["master_repl_offset"])
    wait_until(lambda: int(group.replica.info()["master_repl_offset"]) >= offset, "the replica")
    group.replica.ask("CONFIG", "SET", "masterauth", "cut off")
    group.primary.ask("CLIENT", "KILL", "TYPE", "replica")
    kept = match.events()[-1]
    lost = match.act(0, "draw")["events"][0]

    with second.stream(match.path) as stream:
        next(stream)
        # Held still, so that it finds another event in that place, and not merely a shorter log.
        service.webs[1].signal_family(signal.SIGSTOP)
        group.primary.kill()
        group.wait_for_failover()
        other = patiently(first, "POST", f"{match.path}/concede")["events"][lost["seq"] - 1]
        assert other["hash"] != lost["hash"]
        service.webs[1].signal_family(signal.SIGCONT)
        assert traffic.problem_on(stream) == "history_changed"

    for player in players:
        assert patiently(player, "GET", f"{match.path}/events", after=kept["seq"], after_hash=kept["hash"])
        for part in ("/events", "/stream"):
            problem = player.refused("GET", match.path + part, after=lost["seq"], after_hash=lost["hash"])
            assert problem["code"] == "history_changed"


def test_a_wrong_password_name_or_certificate_gets_one_line_with_no_secret(group, tmp_path):
    stranger = certificate_in(tmp_path / "stranger")
    for url, words in [
        (group.url.replace("p%40ss", "wrong"), "wants another user name or password"),
        (group.url.replace(SENTINEL_PASSWORD, "wrong"), "wants another user name or password"),
        (group.url.replace("/games?", "/gmaes?"), "know no primary named 'gmaes'"),
        (
            group.url.replace(f"ssl_ca_certs={group.pem}", f"ssl_ca_certs={stranger}"),
            "certificate verify failed",
        ),
        (group.url.replace(f"ssl_ca_certs={group.pem}", f"ssl_ca_certs={stranger}x"), "No such file"),
        (secure_url("", [group.replica], group.pem), "is not a primary"),
    ]:
        wired = Services(read_settings({"REDIS_URL": url}))
        with pytest.raises(CannotStart, match=words) as refusal:
            check_store(wired.store, wired.meta)
        assert not any(each in str(refusal.value) for each in ("\n", "w+rd", "wrong", SENTINEL_PASSWORD))
