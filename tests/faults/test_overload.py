"""A web process that is behind costs nobody their answer, and serves running games first."""

import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from unittest.mock import patch
from urllib.parse import urlsplit

import orjson
import pytest
from structlog.testing import capture_logs

from ninelives.events.store import keys
from ninelives.service.api.app import create_app
from ninelives.service.deadlines import backlogs
from ninelives.service.games.waiters import Watch
from ninelives.service.overload import admission
from ninelives.service.overload.admission import Admission, Priority
from ninelives.service.refusals import Refusal
from tests.faults.staging import AlwaysUp, started
from tests.support.http_games import Match, types_of
from tests.support.processes import running_service
from tests.support.waiting import wait_until

linux_only = pytest.mark.skipif(not hasattr(socket, "TCP_INFO"), reason="only Linux tells when data arrived")


@pytest.fixture(scope="module")
def two_webs(tmp_path_factory):
    """While one is stopped the other beats, so there is no outage to hide behind."""
    with running_service(tmp_path_factory.mktemp("overload"), webs=2) as service:
        yield service


@contextmanager
def stopped(web):
    web.signal_family(signal.SIGSTOP)
    try:
        yield
    finally:
        web.signal_family(signal.SIGCONT)


def send_draw(web, match, prompt):
    """Without waiting for the reply."""
    connection = HTTPConnection(urlsplit(web.url).netloc, timeout=30)
    headers = {"Authorization": f"Bearer {match.players[0].token}"}
    connection.request(
        "POST", f"{match.path}/actions", orjson.dumps({"type": "draw", "prompt": prompt}), headers
    )
    return connection


def wait_past(service, at_ms):
    wait_until(lambda: service.wired.clock.now_ms() > at_ms)


@linux_only
def test_an_answer_that_lies_unread_is_not_overtaken_and_the_wait_counts_as_an_outage(two_webs):
    players, slow = [two_webs.player(), two_webs.player()], two_webs.webs[1]
    answered, silent = (Match.started(players, turn_ms=1_500) for _ in range(2))
    prompt, other = answered.view()["prompt"], silent.view()["prompt"]
    with stopped(slow):
        connection = send_draw(slow, answered, prompt["id"])
        sent_ms = two_webs.wired.clock.now_ms()
        wait_past(two_webs, max(other["deadline_ms"], sent_ms + 1_000) + 200)
        # A read applies an overdue timeout too, and must wait as the worker does.
        assert answered.events(after=prompt["id"]) == silent.events(after=other["id"]) == []

    reply = connection.getresponse()
    drawn = orjson.loads(reply.read())["events"][0]
    assert (reply.status, drawn["type"], drawn["data"]["by"]) == (200, "card_drawn", "player")
    assert drawn["at_ms"] <= sent_ms + 20
    assert types_of(wait_until(lambda: silent.events(after=other["id"])))[0] == "prompt_extended"
    wait_until(lambda: '"overload_over"' in slow.output, "the overload to end")
    assert slow.output.count('"overloaded"') == 1


@linux_only
@pytest.mark.slow
def test_nor_is_one_whose_connection_is_yet_to_be_accepted(two_webs):
    players, web = [two_webs.player(), two_webs.player()], two_webs.add_web(web_processes=2)
    wait_until(lambda: two_webs.wired.store.call("HLEN", "nl:{backlogs}") >= 4, "their first reports")
    match = Match.started(players, turn_ms=1_000)
    prompt = match.view()["prompt"]
    wait_past(two_webs, prompt["deadline_ms"] - 600)
    with ExitStack() as stack:
        with stopped(web):
            for _ in range(200):
                ahead = stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(web.url).port)))
                ahead.sendall(b"GET /v1/signing-keys HTTP/1.1\r\nHost: x\r\n\r\n")
            connection = send_draw(web, match, prompt["id"])
            wait_past(two_webs, prompt["deadline_ms"] + 10)
        assert connection.getresponse().status == 200
    web.kill()


def test_a_request_that_waited_behind_its_own_connections_poll_makes_no_outage(two_webs):
    match, web = Match.started([two_webs.player(), two_webs.player()]), two_webs.webs[0]
    poll = f"GET {match.path}/events?after={match.view()['version']}&wait_ms=1100"
    head = f"HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {match.players[0].token}\r\n"
    with socket.create_connection(("127.0.0.1", urlsplit(web.url).port)) as connection:
        connection.sendall(
            f"{poll} {head}\r\nPOST {match.path}/back {head}Connection: close\r\n\r\n".encode()
        )
        assert connection.makefile().read().count("HTTP/1.1 200") == 2
    assert '"overloaded"' not in web.output


@pytest.mark.slow
def test_a_web_process_that_was_killed_is_not_waited_for(two_webs):
    store, clock = two_webs.wired.store, two_webs.wired.clock
    before, web = set(store.call("HKEYS", "nl:{backlogs}")), two_webs.add_web()
    (name,) = set(store.call("HKEYS", "nl:{backlogs}")) - before
    with stopped(web):
        deadline_ms = clock.now_ms()
        assert not backlogs.Backlogs(store, clock).are_past("game", deadline_ms)
        web.kill()
    wait_until(lambda: backlogs.Backlogs(store, clock).are_past("game", deadline_ms))
    assert store.call("HEXISTS", "nl:{backlogs}", name), "it was the closed connection that told"


@pytest.mark.slow
def test_nor_is_one_that_has_hung(two_webs):
    match = Match.started([two_webs.player(), two_webs.player()], turn_ms=1_000)
    prompt = match.view()["prompt"]
    with stopped(two_webs.webs[1]):
        drawn = wait_until(lambda: match.events(after=prompt["id"]))[0]
    assert drawn["data"]["by"] == "deadline"


def test_an_answer_being_written_holds_back_its_own_games_timeout_and_no_other(new_process):
    wired = new_process(availability=AlwaysUp())
    reporter = backlogs.Reporter(
        wired.store, wired.clock, wired.admission, wired.followers.wakeups, lambda: None
    )
    done = threading.Event()

    def report():
        while not done.is_set():
            reporter.report_when_asked()

    held, free = (started(wired, turn_ms=100) for _ in range(2))
    turn = wired.admission.enter(Priority.ANSWER, held.id, waited_s=0.5)

    def times_out(state):
        return wired.games.timeouts.apply(wired.games, wired.games.get(state.id))

    with ThreadPoolExecutor() as pool:
        pool.submit(report)
        try:
            wait_until(lambda: wired.store.call("HLEN", "nl:{backlogs}"))
            wait_until(lambda: times_out(free))
            assert not times_out(held)
            wired.admission.leave(turn)
            wait_until(lambda: times_out(held))
        finally:
            done.set()


def test_a_process_that_is_far_behind_is_not_pressed_and_its_games_are_looked_at_later(new_process):
    wired = new_process(availability=AlwaysUp())
    state, behind_ms = started(wired, turn_ms=100), 3_000
    now_ms = state.deadline_ms + 1
    report = backlogs.Report(now_ms, state.deadline_ms - behind_ms, {})
    wired.store.call("HSET", "nl:{backlogs}", "slow", orjson.dumps(tuple(report)))
    asker, heard = wired.games.timeouts.backlogs, []
    wired.followers.wakeups.subscribe("nl:{backlogs}:slow", lambda _, message: heard.append(message))
    wait_until(lambda: heard, "the subscription")
    with patch.object(wired.clock, "now_ms", lambda: now_ms):
        assert not asker.are_past(state.id, state.deadline_ms)
        with patch.object(wired.store, "batch", side_effect=AssertionError("it was asked again")):
            assert not asker.are_past(state.id, state.deadline_ms)
        wired.ticks.tick(state.id)
    due_ms = wired.store.call("ZSCORE", keys.deadlines(keys.partition_of(state.id)), state.id)
    assert int(due_ms) == now_ms + behind_ms


def test_streams_do_not_ask_for_overdue_timeouts_while_their_process_is_behind(new_process):
    wired = new_process()
    game = wired.games.get(started(wired, turn_ms=100).id)
    watch, late_ms = Watch(game, game.state.at_ms), game.state.deadline_ms + 1_000

    def reads():
        with (
            patch.object(wired.clock, "now_ms", lambda: late_ms),
            patch.object(wired.games, "read", return_value=game) as read,
        ):
            wired.followers.latest(watch)
        return read.call_count

    wired.admission.leave(wired.admission.enter(Priority.ANSWER, "game", admission.OUTAGE_FROM_S))
    assert reads() == 0
    with patch.object(admission, "OUTAGE_FROM_S", -1):
        assert wired.admission.review() is None
    assert reads() == 1


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setattr(admission, "_AT_ONCE", dict.fromkeys(Priority, 1))
    monkeypatch.setattr(admission, "_PLACE_KEPT_S", 1_000)
    monkeypatch.setattr(admission, "_GIVES_WAY_S", 1_000)


def queue_up(pool, gate, priority, waited_s=0):
    before = len(gate._waiting[priority])
    entered = pool.submit(gate.enter, priority, "game", waited_s)
    wait_until(lambda: len(gate._waiting[priority]) > before)
    return entered


def test_nothing_starts_while_something_more_urgent_waits(one_at_a_time, monkeypatch):
    monkeypatch.setattr(admission, "TURNED_AWAY_FROM_S", dict.fromkeys(Priority, 1_000))
    gate = Admission()
    answer, following = (gate.enter(each, "game", 0) for each in (Priority.ANSWER, Priority.FOLLOWING))
    with ThreadPoolExecutor() as pool:
        second_following = queue_up(pool, gate, Priority.FOLLOWING)
        new_game = queue_up(pool, gate, Priority.ORDINARY)
        second_answer = queue_up(pool, gate, Priority.ANSWER)
        gate.leave(following)
        assert list(map(len, gate._waiting)) == [1, 1, 1]
        gate.leave(answer)
        assert [each.result().priority for each in (second_answer, second_following, new_game)] == list(
            Priority
        )


def test_a_poll_is_not_starved_by_answers_and_its_long_wait_is_an_outage(one_at_a_time, monkeypatch):
    monkeypatch.setattr(admission, "TURNED_AWAY_FROM_S", dict.fromkeys(Priority, 1_000))
    gate = Admission()
    answer = gate.enter(Priority.ANSWER, "game", 0)
    with ThreadPoolExecutor() as pool:
        queue_up(pool, gate, Priority.ANSWER)
        first, second = (queue_up(pool, gate, Priority.FOLLOWING) for _ in range(2))
        monkeypatch.setattr(admission, "_GIVES_WAY_S", 0)
        assert gate.review() is None and first.result()
        gate.leave(answer)
        monkeypatch.setattr(admission, "OUTAGE_FROM_S", 0)
        assert gate.review() is not None
        gate.leave(first.result())
        assert second.result()


def test_a_request_that_hangs_gives_up_its_place_and_one_that_waits_too_long_is_refused(
    one_at_a_time, monkeypatch
):
    monkeypatch.setattr(admission, "MAX_QUEUED_S", 0.01)
    gate = Admission()
    gate.enter(Priority.ORDINARY, None, 0)
    with pytest.raises(Refusal, match="overloaded"):
        gate.enter(Priority.ORDINARY, None, 0)
    monkeypatch.setattr(admission, "_PLACE_KEPT_S", 0)
    assert gate.enter(Priority.ORDINARY, None, 0)


def test_an_answer_is_held_when_other_requests_would_be_refused(one_at_a_time, monkeypatch):
    monkeypatch.setattr(admission, "MAX_QUEUED_S", 0)
    gate = Admission()
    running = gate.enter(Priority.ANSWER, "game", 0)
    with ThreadPoolExecutor() as pool:
        held = [queue_up(pool, gate, Priority.ANSWER, waited_s=10) for _ in range(2)]
        with pytest.raises(Refusal, match="overloaded"):
            gate.enter(Priority.FOLLOWING, "game", 0)
        for each in held:
            gate.leave(running)
            running = each.result()


def test_while_answers_wait_new_games_are_refused_at_once_and_it_is_said_once(one_at_a_time, new_process):
    wired = new_process()
    http, gate = create_app(wired).test_client(), wired.admission
    player, operator = (
        {"Authorization": f"Bearer {token}"}
        for _, token in (
            wired.players.sign_up("Ana"),
            wired.players.create_key("operator", None, False, None),
        )
    )
    running = gate.enter(Priority.ANSWER, "game", 0)
    with ThreadPoolExecutor() as pool, capture_logs() as logs:
        queue_up(pool, gate, Priority.ANSWER, waited_s=0.3)
        for method, path in [("POST", "/v1/games"), ("POST", "/v1/players"), ("GET", "/v1/games/x/verdict")]:
            reply = http.open(path, method=method, headers=player)
            assert (reply.status_code, reply.json["code"]) == (503, "unavailable")
            assert reply.headers["Retry-After"] == "2" and "overloaded" in reply.json["detail"]
        assert http.get("/readyz").status_code == 200
        shown = http.get("/metrics", headers=operator).text.splitlines()
        gate.leave(running)
    assert [each["event"] for each in logs] == ["overloaded"]
    assert any(line.startswith("ninelives_overloaded{") and line.endswith(" 1.0") for line in shown)
    assert any(line.startswith('ninelives_turned_away_total{priority="ordinary"') for line in shown)
    assert http.post("/v1/games", headers=player).status_code == 201
