"""What is due becomes one RQ job, which leases it; and work that is lost or long harms nothing."""

from unittest.mock import patch

import pytest

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.schedule import Schedule
from ninelives.service import erasure
from ninelives.service.workers.activity import Activity
from ninelives.service.workers.dispatch import Dispatcher
from ninelives.service.workers.queues import Queues
from ninelives.service.workers.tasks import UPKEEP, Task
from tests.storage import world
from tests.support.tasks import run_tasks

HOUR_MS = 3_600_000


class Chores:
    """A task whose handler notes its batches, and finishes every member."""

    def __init__(self, wired, name="chores", **options):
        self.wired, self.batches, self._key = wired, [], f"nl:{{{name}}}"
        schedule = Schedule(wired.store, wired.meta, self._key)
        self.task = Task(UPKEEP, schedule, HOUR_MS, self._handle, batch_size=3, job_ms=HOUR_MS, **options)

    def add(self, members, in_ms=0):
        for member in members:
            self.wired.store.call("ZADD", self._key, self.wired.clock.now_ms() + in_ms, member)
        return self

    def _handle(self, batches):
        for members in filter(None, batches):
            self.batches.append("".join(members))
            self.task.schedule.remove(0, *members)


@pytest.fixture
def wired(new_process):
    return new_process()


def dispatcher(wired, **chores):
    tasks, activity = {name: each.task for name, each in chores.items()}, Activity(wired.store, wired.meta)
    return Dispatcher(tasks, Queues(wired.settings), wired.clock, activity, HOUR_MS, HOUR_MS)


def waiting_jobs(redis):
    return [each.decode().partition("-")[0] for each in redis.ask("LRANGE", f"rq:queue:{UPKEEP}", 0, -1)]


def test_each_task_that_is_due_has_one_job_waiting_however_many_dispatch(wired, redis):
    first, second, later = (Chores(wired, name) for name in "abc")
    chores = {"first": first.add("xy"), "second": second.add("x"), "later": later.add("x", HOUR_MS)}
    for _ in range(3):
        dispatcher(wired, **chores).step()
    assert waiting_jobs(redis) == ["first", "second"]


def test_a_dispatcher_waits_no_longer_than_until_something_is_due(wired):
    assert 0 < dispatcher(wired, chores=Chores(wired, delay_ms=2_900).add("x")).step() <= 2_900


def test_a_job_works_off_a_backlog_unless_it_is_told_to_stop(wired):
    chores = Chores(wired).add("abcdefghij").add("z", HOUR_MS)
    chores.task.run(wired.clock, told_to_stop=lambda: bool(chores.batches))
    assert chores.batches == ["abc"]
    chores.task.run(wired.clock)
    assert chores.batches == ["abc", "def", "ghi", "j"]


def test_what_a_failed_job_had_leased_comes_due_again(wired, redis):
    chores = Chores(wired).add("a")
    with (
        patch.object(chores.task.schedule, "remove", side_effect=Unavailable("away")),
        pytest.raises(Unavailable),
    ):
        chores.task.run(wired.clock)
    chores.task.run(wired.clock)
    assert chores.batches == ["a"]
    later_ms = wired.clock.now_ms() + HOUR_MS
    with patch.object(wired.clock, "now_ms", lambda: later_ms):
        dispatcher(wired, chores=chores).step()
        chores.task.run(wired.clock)
    assert (waiting_jobs(redis), chores.batches) == (["chores"], ["a", "a"])


def test_a_long_erasure_gives_way_and_then_goes_on_from_where_it_was(wired, monkeypatch):
    monkeypatch.setattr(erasure, "_SLICE_S", -1)
    players = world.sign_up(wired, 2)
    game_ids, read = [world.conceded(wired, players) for _ in range(3)], []
    monkeypatch.setattr(wired.erasure.texts, "erase_orphans", lambda game_id: bool(read.append(game_id)))
    wired.erasure.erase(players[0])
    for count in (1, 2, 3, 3, 3):
        run_tasks(wired, "erasures")
        assert len(read) == count
    assert sorted(read) == sorted(game_ids)
