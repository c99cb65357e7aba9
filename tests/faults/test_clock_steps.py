"""Redis's clock is set, as NTP or an operator might, under real processes."""

import time

import pytest

from tests.faults.fault_run.machine import SettableClock, require_faketime
from tests.faults.staging import now_ms
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def clock(redis):
    require_faketime()
    return SettableClock(redis)


@pytest.fixture
def service(clock, redis, new_service):
    return new_service(redis_url=redis.url, webs=2)


def stored(service, match):
    """Not over HTTP, since a read would apply a timeout that the worker had missed."""
    return service.wired.log.load(match.id).events


def wait_for_check_ins(redis):
    """Each of the four processes that keep time asks for it once a second."""

    def asked():
        return int(redis.node.info("commandstats")["cmdstat_hexists"].split(",")[0].removeprefix("calls="))

    before = asked()
    wait_until(lambda: asked() >= before + 10, "the processes to check in")


def check_a_nope_window_closes(service, match):
    """Within a wait that is far shorter than the step, and no sooner than its 500 ms."""
    sent_s = time.monotonic()
    match.act(0, "play", cards=["skip"])
    wait_until(lambda: "nope_window_closed" in types_of(stored(service, match)), "the window to close", 30)
    assert time.monotonic() - sent_s > 0.45
    assert match.concede_to(0).players[0].get(f"{match.path}/verdict")["sound"]


@pytest.mark.parametrize("noticed", [False, True])
def test_set_back_while_running(noticed, service, clock, redis):
    match = Match.dealt(service.players(2), {0: "skip"}, nope_ms=500)
    clock.step(-120)
    if noticed:
        wait_for_check_ins(redis)
    check_a_nope_window_closes(service, match)


def test_set_back_while_everything_is_down(service, clock, redis):
    match = Match.dealt(service.players(2), {0: "skip"}, nope_ms=500)
    processes = [redis, *service.webs, *service.workers]
    for each in processes:
        each.kill()
    clock.step(-120)
    for each in processes:
        each.start()
    for web in service.webs:
        web.wait()
    check_a_nope_window_closes(service, match)


@pytest.mark.parametrize("steps_s", [[120], [-120, 120], [120, -120]], ids=str)
def test_nobody_loses_a_turn_to_a_step(steps_s, service, clock, redis):
    match = Match.dealt(service.players(2), {0: "skip"}, nope_ms=500, turn_ms=60_000)
    for by_s in steps_s:
        clock.step(by_s)
        wait_for_check_ins(redis)
    assert match.view()["turn"]["seat"] == 0
    assert not any(each["data"].get("by") == "deadline" for each in stored(service, match))
    check_a_nope_window_closes(service, match)


def test_a_clock_that_is_put_right_takes_the_service_back_to_the_true_time(service, clock, redis):
    match = Match.started(service.players(2))
    for by_s in (-120, 120) * 3:
        clock.step(by_s)
        wait_for_check_ins(redis)
    assert abs(match.view()["server_time_ms"] - now_ms()) < 30_000
