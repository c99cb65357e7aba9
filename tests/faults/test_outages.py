"""While Redis or the web processes are away, requests fail cleanly and nobody loses a turn."""

import signal
from contextlib import contextmanager

import pytest

from ninelives.events.store import keys
from ninelives.service.audit.verifier import verify
from ninelives.service.deadlines.uptime import UptimeVerdict
from ninelives.service.heartbeats import STALL_MS
from tests.faults.staging import now_ms
from tests.support.http_games import Match, types_of
from tests.support.processes import running_service
from tests.support.waiting import wait_until

TURN_MS = 3_000


@pytest.fixture(scope="module")
def breakable(tmp_path_factory):
    """Each test leaves it running."""
    with running_service(tmp_path_factory.mktemp("outages")) as service:
        yield service


@contextmanager
def redis_killed(service):
    service.redis.kill()
    try:
        yield
    finally:
        service.redis.start()


@contextmanager
def redis_paused(service):
    service.redis.signal_family(signal.SIGSTOP)
    try:
        yield
    finally:
        service.redis.signal_family(signal.SIGCONT)


@contextmanager
def redis_full(service):
    service.redis.ask("CONFIG", "SET", "maxmemory", 1)
    try:
        yield
    finally:
        service.redis.ask("CONFIG", "SET", "maxmemory", 0)


@contextmanager
def web_killed(service):
    service.webs[0].kill()
    try:
        yield
    finally:
        service.webs[0].start()


def assert_unavailable(reply):
    assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")
    assert reply.headers["Retry-After"].isdigit()


@pytest.mark.parametrize(
    "outage", [redis_killed, redis_full, pytest.param(redis_paused, marks=pytest.mark.slow)]
)
def test_requests_get_a_503_and_everything_recovers_with_no_restart(breakable, outage):
    anyone, players = breakable.client(), breakable.players(2)
    match = Match.started(players)
    prompt = match.view()["prompt"]["id"]
    with outage(breakable):
        assert_unavailable(match.send(0, "draw", prompt))
        assert_unavailable(anyone.send("POST", "/v1/players", {"name": "Late"}))
        assert anyone.send("GET", "/healthz").status_code == 200
        if outage is redis_full:
            assert match.view()["prompt"]["id"] == prompt
        else:
            assert_unavailable(players[0].send("GET", match.path))
            assert_unavailable(anyone.send("GET", "/readyz"))

    breakable.webs[0].wait()
    match.act(0, "draw", prompt)
    assert types_of(match.events()).count("card_drawn") == 1
    # Nobody reads this game, so it moves and is listed only if the worker has recovered.
    left_alone = Match.started(players, turn_ms=100, choice_ms=100)
    games = breakable.wired.games
    wait_until(lambda: any(player.away for player in games.get(left_alone.id).state.players), "timeouts")
    wait_until(lambda: left_alone.id in players[0].send("GET", "/v1/me/games").text, "the list of games")
    assert "restarting" not in breakable.logs()
    assert "_failed" not in breakable.logs()


@pytest.mark.parametrize(
    "outage",
    [
        redis_killed,
        *(pytest.param(each, marks=pytest.mark.slow) for each in (redis_paused, redis_full, web_killed)),
    ],
)
@pytest.mark.slow
def test_a_prompt_whose_deadline_fell_in_an_outage_gets_its_time_again_once(breakable, outage):
    wired = breakable.wired
    match = Match.started(breakable.players(2), turn_ms=TURN_MS)
    prompt = wired.games.get(match.id).state.prompt
    with outage(breakable):
        until_ms = max(prompt.deadline_ms, now_ms() + STALL_MS) + 200
        wait_until(lambda: now_ms() > until_ms)
    breakable.webs[0].wait()

    wait_until(lambda: wired.games.get(match.id).state.prompt.id != prompt.id, "the second deadline")
    extended, drawn, *_ = match.events(after=prompt.id)
    assert extended["type"] == "prompt_extended"
    assert extended["at_ms"] > until_ms
    assert extended["data"] == {
        "prompt": prompt.id,
        "missed_deadline_ms": prompt.deadline_ms,
        "deadline_ms": extended["at_ms"] + TURN_MS,
    }
    assert (drawn["type"], drawn["data"]["by"]) == ("card_drawn", "deadline")
    assert drawn["at_ms"] >= extended["data"]["deadline_ms"]
    verdict = verify(match.concede_to(0).record(), wired.keyring.public_keys())
    assert verdict.sound and verdict.extensions[0] == extended["seq"]


def test_a_clock_that_lags_waits_for_the_end_of_an_outage(redis, new_process):
    """An extension dated inside the outage would earn another."""
    uptime, game_id = new_process().uptime, "0" * 20
    redis.ask("SET", keys.beat(0), 9_000)
    redis.ask("ZADD", keys.outages(0), 9_000, 1_000)
    assert uptime.at_deadline(game_id, 500, 2_000, now_ms=8_999) is UptimeVerdict.UNKNOWN
    assert uptime.at_deadline(game_id, 500, 2_000, now_ms=9_000) is UptimeVerdict.WAS_DOWN
    assert uptime.at_deadline(game_id, 9_000, 9_100, now_ms=9_100) is UptimeVerdict.WAS_UP


@pytest.mark.parametrize(
    ("outages", "verdict"),
    [
        ([(2_000, 22_000)], UptimeVerdict.WAS_DOWN),
        ([(100, 6_000)], UptimeVerdict.WAS_DOWN),
        ([(2_000, 5_000), (9_000, 11_000)], UptimeVerdict.WAS_DOWN),
        ([(100, 5_999)], UptimeVerdict.WAS_UP),
        ([(26_001, 90_000)], UptimeVerdict.WAS_UP),
    ],
)
def test_outages_that_took_a_fifth_of_a_prompt_count_wherever_they_fell(redis, new_process, outages, verdict):
    redis.ask("SET", keys.beat(0), 90_000)
    for start_ms, end_ms in outages:
        redis.ask("ZADD", keys.outages(0), end_ms, start_ms)
    assert new_process().uptime.at_deadline("0" * 20, 1_000, 26_000, now_ms=90_000) is verdict


@pytest.mark.slow
def test_an_outage_that_ends_before_the_deadline_costs_no_turn_and_no_lobby(new_service):
    service = new_service(lobby_idle_ms=9_000)
    match = Match.started(service.players(2), turn_ms=9_000, grace_ms=0)
    lobbies = [Match.lobby(service.players(1), **options) for options in ({}, {"deal": "booklet"}, {})]
    deadline_ms = service.wired.games.get(lobbies[-1].id).state.deadline_ms
    with redis_killed(service):
        wait_until(lambda: now_ms() > deadline_ms - 5_000)
    wait_until(lambda: now_ms() > deadline_ms + 700)

    assert types_of(match.events())[-1] == "prompt_extended"
    for lobby in lobbies[:2]:
        lobby.players.append(service.player())
        lobby.players[1].post(f"{lobby.path}/join", lobby.invite)
        assert lobby.players[0].post(f"{lobby.path}/start")["view"]["status"] == "playing"
        assert lobby.concede_to(0).players[0].get(f"{lobby.path}/verdict")["sound"]
    assert lobbies[2].view()["status"] == "lobby"
    wait_until(lambda: service.wired.games.get(lobbies[2].id).state.over, "the idle lobby to be cancelled")
