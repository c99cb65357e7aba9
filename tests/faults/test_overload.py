"""A web process that is behind costs nobody their answer, and serves running games first."""

import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from unittest.mock import patch
from urllib.parse import urlsplit

import orjson
import pytest
from structlog.testing import capture_logs

from ninelives.service.api.app import create_app
from ninelives.service.deadlines.pending_answers import PendingAnswersReporter
from ninelives.service.heartbeats import WEB_PROCESSES
from ninelives.service.live.waiters import Watch
from ninelives.service.overload import admission, outages
from ninelives.service.overload.admission import LANES, Admission, Priority, Slot
from ninelives.service.overload.shares import PLAYER, Share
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
    wait_until(lambda: two_webs.wired.store.call("ZCARD", WEB_PROCESSES) >= 4, "their beats")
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
    wired = two_webs.wired
    before, web = set(wired.store.call("ZRANGE", WEB_PROCESSES, 0, -1)), two_webs.add_web()
    (name,) = set(wired.store.call("ZRANGE", WEB_PROCESSES, 0, -1)) - before
    asker, deadlines_ms = wired.deadlines.pending_answers, {"game": wired.clock.now_ms() - 1}
    wait_until(lambda: asker.drained(deadlines_ms, 1))
    with stopped(web):
        assert not asker.drained(deadlines_ms, 0.3)
        web.kill()
    assert asker.drained(deadlines_ms, 2)
    assert wired.store.call("ZSCORE", WEB_PROCESSES, name), "it was the closed connection that told"


@pytest.mark.slow
def test_nor_is_one_that_has_hung(two_webs):
    match = Match.started([two_webs.player(), two_webs.player()], turn_ms=1_000)
    prompt = match.view()["prompt"]
    with stopped(two_webs.webs[1]):
        drawn = wait_until(lambda: match.events(after=prompt["id"]))[0]
    assert drawn["data"]["by"] == "deadline"


def slot(priority, waited_s=0, game_id="game", received_ms=0):
    """A seat's, with a share that nothing else draws on."""
    return Slot(priority, Share(PLAYER, "ana"), time.monotonic() - waited_s, game_id, True, received_ms)


def entered(gate, *arguments, **options):
    gate.enter(made := slot(*arguments, **options))
    return made


def test_a_timely_answer_holds_back_its_own_games_timeout_and_no_other(new_process, one_at_a_time):
    web, worker = new_process(), new_process(availability=AlwaysUp())
    process_id = web.heartbeats.process_id
    parts = web.store, web.clock, web.admission, web.hub.wakeups, process_id, lambda: None
    reporter = PendingAnswersReporter(*parts)
    threading.Thread(target=lambda: [*iter(reporter.reply_when_asked, 0)], daemon=True).start()
    states = running, queued, late, silent = [started(web, turn_ms=100) for _ in range(4)]

    def timed_out():
        web.heartbeats.beat()
        worker.deadlines.work([[each.id for each in states]])
        return [each for each in states if worker.games.get(each.id).state.version > each.version]

    first = entered(web.admission, Priority.ANSWER, game_id=running.id, received_ms=running.deadline_ms)
    with ThreadPoolExecutor() as pool:
        behind = [
            queue_up(pool, web.admission, Priority.ANSWER, game_id=each.id, received_ms=at_ms)
            for each, at_ms in ((queued, queued.deadline_ms), (late, late.deadline_ms + 1))
        ]
        wait_until(lambda: web.clock.now_ms() > silent.deadline_ms + 5)
        web.heartbeats.beat()
        wait_until(lambda: not worker.deadlines.pending_answers.drained({running.id: running.deadline_ms}, 1))
        assert timed_out() == [late, silent]
        web.admission.leave(first)
        assert timed_out() == [running, late, silent]
        for each in behind:
            web.admission.leave(each.result())
    assert timed_out() == states


def test_streams_do_not_ask_for_overdue_timeouts_while_their_process_is_behind(new_process):
    wired = new_process()
    game = wired.games.get(started(wired, turn_ms=100).id)
    watch, late_ms = Watch(game, game.state.at_ms), game.state.deadline_ms + 1_000

    def reads():
        with (
            patch.object(wired.clock, "now_ms", lambda: late_ms),
            patch.object(wired.games, "read", return_value=game) as read,
        ):
            wired.hub.latest(watch)
        return read.call_count

    wired.admission.leave(entered(wired.admission, Priority.ANSWER, outages.OUTAGE_FROM_S))
    assert reads() == 0
    with patch.object(outages, "OUTAGE_FROM_S", -1):
        wired.admission.review()
    assert reads() == 1


def alter_lanes(monkeypatch, *priorities, **changes):
    for each in priorities or Priority:
        monkeypatch.setitem(LANES, each, LANES[each]._replace(**changes))


@pytest.fixture
def one_at_a_time(monkeypatch):
    alter_lanes(monkeypatch, at_once=1, place_kept_s=1_000)
    monkeypatch.setattr(admission, "_GIVES_WAY_S", 1_000)


def queue_up(pool, gate, priority, **options):
    before = len(gate._waiting[priority])
    waiting = pool.submit(entered, gate, priority, **options)
    wait_until(lambda: len(gate._waiting[priority]) > before)
    return waiting


def test_nothing_starts_while_something_more_urgent_waits(one_at_a_time, monkeypatch):
    alter_lanes(monkeypatch, turned_away_from_s=1_000)
    gate = Admission()
    answer, following = entered(gate, Priority.ANSWER), entered(gate, Priority.FOLLOWING)
    with ThreadPoolExecutor() as pool:
        order = Priority.FOLLOWING, Priority.ORDINARY, Priority.SLOW, Priority.ANSWER
        waiting = [queue_up(pool, gate, each) for each in order]
        gate.leave(following)
        assert list(map(len, gate._waiting)) == [1, 1, 1, 1]
        gate.leave(answer)
        assert tuple(each.result().lane for each in waiting) == order


def test_a_poll_is_not_starved_by_answers_and_its_long_wait_is_an_outage(one_at_a_time, monkeypatch):
    alter_lanes(monkeypatch, turned_away_from_s=1_000)
    gate = Admission()
    answer = entered(gate, Priority.ANSWER)
    with ThreadPoolExecutor() as pool:
        queue_up(pool, gate, Priority.ANSWER)
        first, second = (queue_up(pool, gate, Priority.FOLLOWING) for _ in range(2))
        monkeypatch.setattr(admission, "_GIVES_WAY_S", 0)
        gate.review()
        assert first.result() and not gate.is_behind()
        gate.leave(answer)
        monkeypatch.setattr(outages, "OUTAGE_FROM_S", 0)
        gate.review()
        assert gate.is_behind()
        gate.leave(first.result())
        assert second.result()


def test_a_request_that_hangs_gives_up_its_place_and_one_that_waits_too_long_is_refused(
    one_at_a_time, monkeypatch
):
    alter_lanes(monkeypatch, max_queued_s=0.01)
    gate = Admission()
    entered(gate, Priority.ORDINARY)
    with pytest.raises(Refusal, match="overloaded"):
        entered(gate, Priority.ORDINARY)
    alter_lanes(monkeypatch, place_kept_s=0)
    assert entered(gate, Priority.ORDINARY).started_s


def test_an_answer_is_held_when_other_requests_would_be_refused(one_at_a_time):
    gate = Admission()
    running = entered(gate, Priority.ANSWER)
    with ThreadPoolExecutor() as pool:
        held = [queue_up(pool, gate, Priority.ANSWER, waited_s=10) for _ in range(2)]
        with pytest.raises(Refusal, match="overloaded"):
            entered(gate, Priority.FOLLOWING)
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
    running = entered(gate, Priority.ANSWER)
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
