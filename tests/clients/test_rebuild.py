"""However the read models came to be, they hold the same."""

import random
import signal
import subprocess
import sys
import threading
from unittest.mock import patch

import pytest

from ninelives.events.store import keys
from ninelives.events.store.feeds import FeedCursor
from ninelives.projections.stored.generation import Generation, current_generation
from ninelives.service.workers import feeding
from tests.clients.steps import app_game, app_players, void
from tests.ledger.feeds import feed_entries, is_projected
from tests.storage import world
from tests.support.http_games import Match, at_once
from tests.support.processes import running_service
from tests.support.waiting import wait_until

# One step of a real runner, in a process that is killed just before or just after it sends its batch.
DOOMED_RUNNER = """
import os, signal, sys
from ninelives.projections.stored.generation import Generation
from ninelives.service.settings import read_settings
from ninelives.service.wiring import Services

wired = Services(read_settings(os.environ))
wired.check_in()
call = wired.store.call

def doomed(*command):
    if not str(command[0]).startswith("EVAL"):
        return call(*command)
    if sys.argv[2] == "after":
        call(*command)
    os.kill(os.getpid(), signal.SIGKILL)

wired.store.call = doomed
wired.feeds.step(wired.projector.writer(Generation(sys.argv[1])))
"""


class Traffic:
    """Each round leaves games in every state that the lists tell apart."""

    def __init__(self, service):
        self.app, self.operator = service.key("app"), service.key("operator")
        self.open, self.apps = service.players(4), app_players(self.app, 3)
        self.rng, self.running = random.Random(5), []

    def round(self):
        rng = self.rng
        lobby = Match.lobby(rng.sample(self.open, 2), "public", max_players=rng.choice([2, 3]))
        if rng.random() < 0.5:
            rng.choice(lobby.players).post(f"{lobby.path}/leave")
        self.running += [
            Match.started(rng.sample(self.open, 2)),
            app_game(self.app, rng.sample(self.apps, 2)),
        ]
        self.running[-1].move(self.running[-1].view(), rng)
        ended = self.running.pop(rng.randrange(len(self.running))).concede_to(rng.randrange(2))
        ended.players[1].post(f"{ended.path}/disputes", {"seq": 2, "reason": "Why?"})
        if rng.random() < 0.5:
            void(self.operator, ended)
        if rng.random() < 0.5:
            self.operator.post(f"{self.running.pop(0).path}/cancel")


@pytest.fixture(scope="module")
def unfed(tmp_path_factory):
    """With no worker, nothing reads or trims the feeds but the test."""
    with running_service(tmp_path_factory.mktemp("unfed"), workers=0) as service:
        service.traffic = Traffic(service)
        for _ in range(4):
            service.traffic.round()
        yield service


def contents(service, generation):
    ask, prefix, found = service.redis.ask, generation.state.removesuffix("state"), {}
    for key in map(bytes.decode, ask("KEYS", f"{prefix}*")):
        if ask("TYPE", key) == b"zset":
            found[key.removeprefix(prefix)] = ask("ZRANGE", key, 0, -1)
        elif key != generation.state:
            flat = ask("HGETALL", key)
            found[key.removeprefix(prefix)] = dict(zip(flat[::2], flat[1::2], strict=True))
    assert found["summaries"]
    return found


def caught_up(service, generation):
    service.wired.projector.writer(generation).catch_up()
    return contents(service, generation)


def empty(service, name):
    """A generation that has read none of the feeds."""
    generation = Generation(name)
    service.redis.ask("HSET", generation.state, "revision", 0)
    return generation


def rebuilt(service, track=iter):
    service.wired.projector.rebuild(track)
    return caught_up(service, current_generation(service.wired.store))


def test_a_rebuild_with_games_changing_under_it_equals_what_the_feeds_give(unfed):
    def with_traffic(game_ids):
        for place, game_id in enumerate(game_ids):
            if place % 4 == 0:
                unfed.traffic.round()
            yield game_id
        unfed.traffic.round()

    assert rebuilt(unfed, with_traffic) == caught_up(unfed, empty(unfed, "live"))


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_runner_killed_in_a_batch_has_saved_all_of_it_or_none(unfed, when):
    live = empty(unfed, "live")
    before = caught_up(unfed, live)
    unfed.traffic.round()
    command = [sys.executable, "-c", DOOMED_RUNNER, live.name, when]
    assert subprocess.run(command, env=unfed.environ).returncode == -signal.SIGKILL
    left = contents(unfed, live)
    after = caught_up(unfed, live)
    assert left == {"before": before, "after": after}[when]
    assert before != after == rebuilt(unfed)


def test_runners_that_race_save_each_batch_once(unfed):
    live = empty(unfed, "live")
    at_once(*[lambda: unfed.wired.projector.writer(live).catch_up()] * 4)
    assert contents(unfed, live) == rebuilt(unfed)


def test_runners_on_different_partitions_both_save_unless_they_credit_one_player(new_service):
    wired = new_service(workers=0, webs=0).wired
    wired.projector.rebuild()
    writer = wired.projector.writer(live := current_generation(wired.store))
    ana, bo, cy, di = world.sign_up(wired, 4)

    def overlapping(*tables):
        """The second table's batch is saved between the first's reading and its saving."""
        for partition, seated in enumerate(tables):
            game_id = f"{partition:03x}{wired.seating.new_game_id()[3:]}"
            with patch.object(wired.seating, "new_game_id", return_value=game_id):
                world.conceded(wired, seated)
        saved, commit = [], writer._commit
        first, second = (
            list(wired.feeds.read({FeedCursor(*each)}).values())
            for each in writer.checkpoints(range(2)).items()
        )

        def interrupted(*arguments):
            wired.projector.writer(live).save(second)
            saved.append(commit(*arguments))

        with patch.object(writer, "_commit", interrupted):
            writer.save(first)
        writer.catch_up()
        return saved

    assert overlapping([ana, bo], [cy, di]) == [True]
    assert overlapping([ana, bo], [ana, cy]) == [False]
    assert [wired.standings.tally(each.id).played for each in (ana, bo, cy, di)] == [3, 2, 2, 1]


def test_lines_handed_over_twice_out_of_order_or_unreadable_change_nothing(unfed):
    live, wired = empty(unfed, "live"), unfed.wired
    once = caught_up(unfed, live)
    lines = feed_entries(wired)
    random.Random(6).shuffle(lines)
    for place, line in enumerate(lines):
        facts = line.payload if place % 10 else b"[99]"
        unfed.redis.ask(
            "XADD", keys.feed(keys.partition_of(line.game_id)), "*", "game", line.game_id, "facts", facts
        )
        if place % 7 == 0:
            assert wired.feeds.step(wired.projector.writer(live))
    assert caught_up(unfed, live) == once == rebuilt(unfed)


def test_feeds_are_not_trimmed_by_the_checkpoints_of_a_generation_that_was_just_replaced(new_service):
    service = new_service(workers=0)
    wired, traffic = service.wired, Traffic(service)
    traffic.round()
    rebuilt(service)
    old, new = current_generation(wired.store), empty(service, "new")
    wired.feeds.step(wired.outbox, wired.ledger_queue)
    checkpoints = wired.outbox.checkpoints

    def switch_over_first(partitions):
        service.redis.ask("SET", "nl:{views}:current", new.name)
        return checkpoints(partitions)

    with patch.object(wired.outbox, "checkpoints", switch_over_first):
        feeding.trim_feeds(wired)
    assert caught_up(service, new) == contents(service, old)


@pytest.mark.slow
def test_the_command_rebuilds_under_live_traffic_and_a_killed_worker_loses_nothing(new_service):
    service = new_service(max_open_games=10_000)
    wired, traffic, done = service.wired, Traffic(service), threading.Event()

    def as_the_worker_left_it():
        return is_projected(wired) and contents(service, current_generation(wired.store))

    def play():
        while not done.is_set():
            traffic.round()
            assert traffic.apps[0].get("/v1/standings")["items"]

    def rebuild_and_kill():
        try:
            result = service.run("projections", "rebuild")
            assert result.stdout.startswith("Rebuilt from"), result.stderr
            service.workers[0].kill()
        finally:
            done.set()

    app_game(traffic.app, traffic.apps).concede_to(0)
    wait_until(lambda: traffic.apps[0].get("/v1/standings")["items"], "the first standings")
    wait_until(lambda: not service.redis.ask("EXISTS", "nl:{views}:building"), "the worker's own build")
    first = current_generation(wired.store)
    at_once(play, rebuild_and_kill)
    traffic.round()
    service.workers[0].start()
    assert service.redis.ask("KEYS", first.state.replace("state", "*")) == []
    assert wait_until(as_the_worker_left_it, "the worker to catch up") == rebuilt(service)
    wait_until(lambda: all(service.redis.ask("XLEN", keys.feed(each)) <= 1 for each in wired.meta.partitions))
