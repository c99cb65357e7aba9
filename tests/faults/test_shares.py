"""A caller who asks for too much waits behind everyone else, and an honest crowd is not taken for one."""

import asyncio
import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest.mock import patch
from urllib.parse import urlsplit

import pytest

from bench.wire import Connection
from ninelives.events.store import keys
from ninelives.service.accounts.accounts import Role
from ninelives.service.api.app import create_app
from ninelives.service.heartbeats import STALL_MS
from ninelives.service.overload import pacing
from ninelives.service.overload.admission import LANES, Admission, Priority, Slot
from ninelives.service.overload.shares import CROWD, PLAYER, Share
from ninelives.service.refusals import Refusal
from tests.storage import world
from tests.support.http_games import Match
from tests.support.waiting import wait_until


@pytest.fixture
def roomy(monkeypatch):
    """Nothing waits, so one thread can keep many requests open."""
    for each in Priority:
        monkeypatch.setitem(LANES, each, LANES[each]._replace(at_once=10_000))


def enter(gate, share, priority=Priority.FOLLOWING, waited_s=0, game_id="", seated=False):
    gate.enter(slot := Slot(priority, share, time.monotonic() - waited_s, game_id, seated))
    return slot


class Process:
    """The application in this process, which tells each request's slot."""

    def __init__(self, wired):
        self.wired, self._http = wired, create_app(wired).test_client()

    def send(self, method, path, token=None, body=None, address="127.0.0.1"):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with patch.object(self.wired.admission, "enter", side_effect=self.wired.admission.enter) as entering:
            options = {"headers": headers, "json": body, "environ_base": {"REMOTE_ADDR": address}}
            self.status = self._http.open(path, method=method, **options).status_code
        return entering.call_args_list[0].args[0]


@pytest.fixture
def web(new_process):
    return Process(new_process())


def test_past_its_share_a_caller_takes_the_slow_lane_and_then_gets_429_but_can_still_answer(roomy):
    gate, share = Admission(), Share(PLAYER, "ana")
    lanes = [enter(gate, share).lane for _ in range(PLAYER.max_open)]
    assert set(lanes[:10]) == {Priority.FOLLOWING} and set(lanes[12:]) == {Priority.SLOW}
    with pytest.raises(Refusal) as refusal:
        enter(gate, share)
    assert refusal.value.code == "rate_limited"
    assert enter(gate, share, Priority.ANSWER, game_id="game", seated=True).lane is Priority.ANSWER
    assert enter(gate, Share(PLAYER, "bo")).lane is Priority.FOLLOWING


def test_those_who_never_pause_wait_behind_one_who_does_though_each_has_one_request_open(monkeypatch):
    monkeypatch.setitem(
        LANES, Priority.ORDINARY, LANES[Priority.ORDINARY]._replace(at_once=1, place_kept_s=99)
    )
    gate, eager, calm = Admission(), Share(PLAYER, "ana"), Share(PLAYER, "bo")
    gate.leave(enter(gate, eager, Priority.ORDINARY, waited_s=0.45))
    running = enter(gate, Share(PLAYER, "cy"), Priority.ORDINARY)
    with ThreadPoolExecutor() as pool:
        earlier = pool.submit(enter, gate, eager, Priority.ORDINARY, waited_s=0.5)
        wait_until(lambda: eager.open)
        later = pool.submit(enter, gate, calm, Priority.ORDINARY)
        wait_until(lambda: calm.open)
        gate.leave(running)
        running = later.result()
        assert not earlier.done()
        gate.leave(running)
        gate.leave(earlier.result())
    assert enter(gate, eager).lane is Priority.SLOW and enter(gate, calm).lane is Priority.FOLLOWING


def test_a_bot_with_a_hundred_answers_at_once_has_each_hold_its_game(roomy):
    gate, share, deadlines_ms = Admission(), Share(PLAYER, "bot"), dict.fromkeys(map(str, range(100)), 1)
    for game_id in deadlines_ms:
        enter(gate, share, Priority.ANSWER, game_id=game_id, seated=True)
    assert gate.held_games(deadlines_ms | {"other": 1}) == set(deadlines_ms)


def test_refusals_go_at_once_until_they_would_fill_the_process():
    pace, most = pacing.RefusalPace(), pacing.MAX_REFUSALS_A_SECOND
    with patch.object(time, "monotonic", lambda: 100.0):
        delays_s = [pace.delay_s() for _ in range(30 * most)]
    at_once = pacing.REFUSALS_AT_ONCE
    assert not any(delays_s[: at_once - 1]) and delays_s[at_once + 10 * most] == pytest.approx(10, abs=0.01)
    assert max(delays_s) < pacing.MAX_REFUSAL_DELAY_S + 0.01


@pytest.mark.parametrize("callers", [1, 50, 400])
def test_a_long_wait_is_an_outage_only_if_a_crowd_caused_it(roomy, new_process, redis, callers):
    wired = new_process()
    wired.heartbeats.beat()
    redis.ask("DEL", keys.outages(0))
    shares = [Share(PLAYER, str(number)) for number in range(callers)]
    for number in range(400):
        with suppress(Refusal):
            enter(wired.admission, shares[number % callers])
    enter(wired.admission, Share(PLAYER, "ana"), Priority.ANSWER, waited_s=2, game_id="game", seated=True)
    redis.ask("DECRBY", keys.beat(0), 2 * STALL_MS)
    wired.heartbeats.beat()
    assert wired.admission.is_behind() == bool(redis.ask("ZCARD", keys.outages(0))) == (callers == 400)


def test_only_a_seats_answer_holds_a_timeout_and_futile_ones_stop_going_first(web):
    (ana, token), (bo, _), (_, stranger) = (web.wired.players.sign_up(name) for name in ("Ana", "Bo", "Cy"))
    path = f"/v1/games/{world.started(web.wired, [ana, bo])}"
    for each in (token, stranger):
        assert not web.send("GET", "/v1/me/games", each).holds_timeout
    assert not web.send("POST", f"{path}/actions", stranger, {"type": "draw", "prompt": 1}).holds_timeout
    assert not web.send("GET", path, token).holds_timeout

    slots = [web.send("POST", f"{path}/back", token) for _ in range(6)]
    assert all(each.holds_timeout for each in slots)
    assert [each.lane for each in slots] == [Priority.ANSWER] * 4 + [Priority.SLOW] * 2
    assert not web.send("POST", f"/v1/games/{'0' * 20}/back", token).holds_timeout
    web.send("POST", f"{path}/concede", token)
    assert web.send("POST", f"/v1/games/{'0' * 20}/back", token).lane is Priority.ANSWER


def test_a_players_tokens_and_tickets_have_one_share_and_each_neighbour_another(web):
    (ana, token), (_, neighbour) = (web.wired.players.sign_up(name) for name in ("Ana", "Bo"))
    second = web.wired.players.issue_token(ana, None)[1]
    app = web.wired.players.create_key(Role.APP, "App", False, None)[1]
    ticket = web.wired.tickets.issue_ticket(web.wired.accounts.authenticate(token), None)["ticket"]

    def share_of(*request):
        return [web.send("GET", *request).share for _ in range(2)][-1]

    own = share_of("/v1/me", token)
    assert own is share_of("/v1/me", second) is share_of(f"/v1/me/stream?ticket={ticket}&heartbeat_ms=0")
    assert own is not share_of("/v1/me", neighbour)
    assert (own.size, share_of("/v1/me", app).size) == (PLAYER, CROWD)
    web.wired.accounts.revoke_token(ana.id, web.wired.accounts.authenticate(second).token_id)
    assert own is not share_of("/v1/me", second)


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/v1/signing-keys"),
        ("GET", "/healthz"),
        ("GET", "/"),
        ("GET", "/nowhere"),
        ("OPTIONS", "/v1/me"),
    ],
)
def test_where_no_token_is_checked_the_address_is_the_caller(web, method, path):
    first, second = (web.send(method, path, token).share for token in (None, "made up"))
    assert first is second is not web.send(method, path, address="192.0.2.1").share


def test_making_tokens_up_earns_no_shares_and_one_stale_token_harms_no_neighbour(web):
    def new_tokens_share():
        return web.send("GET", "/v1/me", web.wired.players.sign_up("Ana")[1]).share

    for _ in range(100):
        web.send("GET", "/v1/me", "stale")
    assert new_tokens_share() is not new_tokens_share()
    guesses = (f"guess{number}" for number in itertools.count())
    wait_until(lambda: [web.send("GET", "/v1/me", next(guesses)).share.size for _ in range(50)][-1] == CROWD)


def test_a_player_who_floods_the_server_still_runs_out_of_time(service):
    flooder, *others = (service.player() for _ in range(3))
    port, statuses = urlsplit(service.url).port, set()
    matches = [Match.started(players, turn_ms=1_000) for players in ([flooder, others[0]], others)]
    prompts = {each.id: each.view()["prompt"]["id"] for each in matches}

    def next_events():
        logs = {game_id: service.wired.log.load(game_id).events for game_id in prompts}
        return [event for game_id, seq in prompts.items() for event in logs[game_id][seq : seq + 1]]

    async def ask():
        connection = await Connection.open(port)
        try:
            while True:
                statuses.add((await connection.exchange("GET", "/v1/me/games?limit=100", flooder.token))[0])
        finally:
            connection.transport.close()

    async def flood():
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(ask()) for _ in range(PLAYER.max_open + 30)]
            await asyncio.to_thread(wait_until, lambda: len(next_events()) == 2 and 429 in statuses)
            for task in tasks:
                task.cancel()

    asyncio.run(flood())
    assert [(each["type"], each["data"]["by"]) for each in next_events()] == [("card_drawn", "deadline")] * 2
    assert statuses == {200, 429}
