import pytest

from ninelives.events.store.client import Store
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.url import parse_url
from ninelives.projections.stored.generation import BUILDING, CURRENT
from ninelives.projections.stored.rebuild import LOCK_MS, RebuildRefused
from tests.faults.inspection import read_models
from tests.faults.staging import started


def test_a_switch_that_times_out_and_lands_late_keeps_its_read_models(redis, new_process):
    wired, delayed = new_process(), []
    state = started(wired)
    wired.projector.rebuild()

    class Slow(Store):
        def call(self, *command):
            if command[-3:-1] == ("SET", CURRENT):
                delayed.append(command)
                raise Unavailable("no reply")
            if command[0] == "GETEX" and delayed:
                super().call(*delayed.pop())
            return super().call(*command)

    with pytest.raises(Unavailable):
        new_process(store=Slow(parse_url(redis.url))).projector.rebuild()
    assert not delayed
    assert read_models(wired)["summaries"].keys() == {state.id}


def test_a_clock_set_back_does_not_prolong_a_dead_rebuilds_lock(new_process):
    wired = new_process()
    wired.store.call("SET", BUILDING, "dead", "PX", 3_600_000)
    with pytest.raises(RebuildRefused):
        wired.projector.rebuild()
    assert 0 < wired.store.call("PTTL", BUILDING) <= LOCK_MS
