"""Work that is shared, put off or not done twice, and what must stay true meanwhile."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest.mock import patch

import pytest

from ninelives.events.archive import Archive, open_archive
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.group_commit import GroupCommit
from ninelives.service.accounts.changes import CACHE_S
from ninelives.service.api import admitting
from ninelives.service.api.app import create_app
from ninelives.service.deadlines import scheduler
from ninelives.service.games import reading
from ninelives.service.live.waiters import Crowds, Waiter, Watch
from ninelives.service.overload.admission import Priority
from ninelives.service.workers.activity import Activity
from tests.faults.staging import PLAYERS, move, started
from tests.storage import world
from tests.support.http_games import Match
from tests.support.waiting import wait_until


def test_an_archived_game_is_fetched_once_and_judged_once_until_its_annex_grows(new_process, tmp_path):
    wired = new_process(archive=open_archive(str(tmp_path / "archive")))
    (ana, token), (bo, _) = (wired.players.sign_up(name) for name in ("Ana", "Bo"))
    game_id = world.conceded(wired, [ana, bo])
    wired.archiver.archive_game(game_id)
    http, headers = create_app(wired).test_client(), {"Authorization": f"Bearer {token}"}

    def read(*paths):
        for path in paths:
            assert http.get(f"/v1/games/{game_id}{path}", headers=headers).status_code == 200

    with (
        patch.object(Archive, "read", autospec=True, side_effect=Archive.read) as fetch,
        patch.object(reading, "verify", side_effect=reading.verify) as judge,
    ):
        read(*(f"?at={seq}" for seq in range(1, 6)), "/events", "/record", "/annex", "/verdict", "/verdict")
        assert (fetch.call_count, judge.call_count) == (1, 1)
        world.dispute(wired, ana, game_id)
        read("/verdict")
        assert judge.call_count == 2


def test_every_way_to_a_long_history_is_a_heavy_read(new_process):
    wired = new_process()
    (ana, token), (bo, _) = (wired.players.sign_up(name) for name in ("Ana", "Bo"))
    path = f"/v1/games/{world.started(wired, [ana, bo])}"
    http, headers = create_app(wired).test_client(), {"Authorization": f"Bearer {token}"}

    def is_heavy(method, route, body=None):
        with patch.object(wired.admission, "enter", side_effect=wired.admission.enter) as enter:
            assert http.open(path + route, method=method, json=body, headers=headers).status_code < 500
        return any(each.args[0].priority is Priority.SLOW for each in enter.call_args_list)

    with patch.object(admitting, "MAX_LIGHT_EVENTS", 3):
        assert not any(is_heavy("GET", route) for route in ("", "/events?after=6"))
        reads = "?at=2", "/events", f"/stream?after=1&after_hash={'0' * 64}", "/annex", "/record", "/verdict"
        assert all(is_heavy("GET", route) for route in reads)
        assert is_heavy("POST", "/back") and is_heavy("POST", "/actions", {"type": "draw", "prompt": 1})


def test_seats_are_woken_before_a_crowd(new_process):
    wired = new_process()
    watch, woken = Watch(wired.games.get(started(wired).id), 0), []
    ids = [*(f"spectator {number}" for number in range(40)), *(each.id for each in PLAYERS)]
    watch.waiters = {Waiter(each, "game", None, stream=True) for each in ids}
    with patch.object(Waiter, "wake", lambda waiter: woken.append(waiter.account_id)):
        Crowds().wake(watch)
        wait_until(lambda: set(woken) == set(ids))
    assert set(woken[:3]) == {each.id for each in PLAYERS}


def test_every_one_of_a_crowd_sees_the_end(service):
    match, spectator = Match.started(service.players(2), visibility="public"), service.player()
    with ExitStack() as stack:
        streams = [stack.enter_context(spectator.stream(match.path)) for _ in range(20)]
        match.concede_to(0)
        ends = [[each["data"] for each in stream if "data" in each][-1] for stream in streams]
    assert {each["view"]["status"] for each in ends} == {"finished"}


def lose_the_list(redis, web):
    redis.ask("DEL", "nl:{account-changes}:list")
    web.accounts.refresh()


@pytest.mark.parametrize(
    "then",
    [lambda redis, web: web.accounts.refresh(), lose_the_list, lambda redis, web: None],
    ids=["the list is read", "the list is lost", "the list is not read"],
)
def test_a_revocation_whose_notice_was_lost_holds_within_five_seconds(new_process, redis, then):
    web, other = new_process(), new_process()
    web.accounts.refresh()
    account, token = other.players.sign_up("Ana")
    caller = web.accounts.authenticate(token)
    # Only its first announcement gets through, as if it died after the write.
    sent = iter([other.accounts.changes.announce, lambda _: None])
    with patch.object(other.accounts.changes, "announce", lambda account_id: next(sent)(account_id)):
        other.accounts.revoke_token(account.id, caller.token_id)
    assert web.accounts.authenticate(token), "it has heard nothing yet"

    real, read_ms = time.monotonic, web.clock.now_ms()
    with patch.object(web.clock, "now_ms", lambda: read_ms):
        with patch.object(time, "monotonic", lambda: real() + 1):
            then(redis, web)
        with patch.object(time, "monotonic", lambda: real() + CACHE_S):
            assert web.accounts.authenticate(token) is None


def test_a_resting_loop_is_woken_by_the_next_move(new_process):
    wired = new_process()
    state, activity = started(wired), Activity(wired.store, wired.meta)
    assert activity.rest(busy_ms=200, silent_ms=0) == 200
    with ThreadPoolExecutor() as pool:
        pool.submit(activity.watch)
        wait_until(lambda: activity.rest(busy_ms=200, silent_ms=0) == 0, "the feeds to be silent")
        resting = pool.submit(activity.rest, busy_ms=200, silent_ms=100_000)
        move(wired, state)
        resting.result(timeout=30)
    assert activity.rest(busy_ms=200, silent_ms=0) == 200


def test_games_that_fall_due_in_a_crowd_are_loaded_beforehand(new_process, monkeypatch):
    monkeypatch.setattr(scheduler, "_CROWD", 3)
    web, worker = new_process(), new_process()
    now_ms = web.clock.now_ms()
    with patch.object(web.clock, "now_ms", lambda: now_ms):
        crowd, alone = [started(web, turn_ms=5_000) for _ in range(3)], started(web, turn_ms=4_000)
    with patch.object(worker.clock, "now_ms", lambda: now_ms):
        worker.deadlines.schedule.earliest()
        worker.deadlines.load_crowds()
    assert all(worker.games.cached(each.id) for each in crowd) and not worker.games.cached(alone.id)


@pytest.mark.parametrize("fails", [False, True])
def test_writes_that_wait_together_share_a_round_trip_and_its_fate(fails):
    trips, released = [], threading.Event()

    def exchange(commands):
        trips.append(list(commands))
        released.wait()
        if fails and len(commands) > 1:
            raise Unavailable("away")
        return [-each for each in commands]

    writes = GroupCommit(exchange)
    with ThreadPoolExecutor(5) as pool:
        first = pool.submit(writes.send, 1)
        wait_until(lambda: trips)
        rest = [pool.submit(writes.send, each) for each in (2, 3, 4)]
        wait_until(lambda: len(writes._next.commands) == 3)
        released.set()
    assert (first.result(), trips[0], sorted(trips[1])) == (-1, [1], [2, 3, 4])
    outcomes = [str(each.exception()) if fails else each.result() for each in rest]
    assert outcomes == (["away"] * 3 if fails else [-2, -3, -4])
    assert writes.send(5) == -5
