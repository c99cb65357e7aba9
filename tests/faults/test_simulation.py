import re
import subprocess
import sys

import pytest

from tests.faults.simulation import games, server, world
from tests.faults.simulation.games import NO_DISK, Failed, Simulation
from tests.faults.simulation.server import BREAKAGES
from tests.faults.simulation.world import MISHAPS
from tests.support.processes import Redis

CAUGHT_AS = {
    "head-check": "forked",
    "conflict-as-success": "lost|contradicts|Damaged|stuck",
    "no-deadline": "not on the schedule",
    "no-last-feed-line": "differ from a rebuild",
    "early-timeouts": "came early",
    "no-outages": "ms into an outage",
}


@pytest.fixture(scope="module")
def scratch_redis(tmp_path_factory):
    redis = Redis(tmp_path_factory.mktemp("simulation"), *NO_DISK)
    yield redis
    redis.kill()


def test_games_survive_every_kind_of_fault(scratch_redis):
    simulation = Simulation(scratch_redis)
    for seed in range(40):
        simulation.play(seed)
    expected = {*MISHAPS, "acknowledged", "refused", "replays", "timeouts", "extensions", "ticks doubled"}
    expected |= {"booklet games", "answers in the grace", "refused in the grace"}
    expected |= {"deals from sealed seeds", "failed ready checks", "lobby extensions"}
    expected |= {"signed moves", "withheld seeds", *(f"games of rules version {each}" for each in (1, 2, 3))}
    assert expected <= set(+simulation.counts)


def test_a_seed_gives_the_same_game_whatever_came_before(scratch_redis):
    simulation = Simulation(scratch_redis)
    records = [simulation.play(seed) for seed in (1, 2, 1)]
    assert records[0] == records[2] != records[1]


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_broken_script_is_caught(scratch_redis, breakage, monkeypatch):
    if breakage == "early-timeouts":
        # With the usual skew, a round trip to Redis nearly always uses up a clock's lead.
        for module in (games, server, world):
            monkeypatch.setattr(module, "SKEW_MS", 200)
    simulation = Simulation(scratch_redis, breakage)
    with pytest.raises(Failed, match=CAUGHT_AS[breakage]):
        for seed in range(200):
            simulation.play(seed)


def test_the_command_prints_a_seed_that_fails_alone(pytestconfig):
    def simulate(*arguments):
        command = [sys.executable, "-m", "tests.faults.simulation", *arguments]
        done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, timeout=200)
        assert done.returncode == 1
        return done.stderr.splitlines()[-2:]

    failure, advice = simulate("--games", "200", "--seed", "0", "--break", "head-check")
    assert re.match(r"seed \d+ failed: AssertionError: forked", failure)
    assert simulate(*advice.partition("tests.faults.simulation ")[2].split()) == [failure, advice]
