"""How late deadlines are met when one of two workers is killed."""

import time

from tests.faults.ledger import deadlines_met
from tests.support.client import Client
from tests.support.http_games import Match
from tests.support.waiting import wait_until

# Every seat falls silent, so each game has a deadline this often, and nobody reads it meanwhile.
OPTIONS = {"nope_ms": 200, "turn_ms": 200, "choice_ms": 200}
MOST_LATE_MS = 3_000


def lateness_with_a_worker_killed(service, kills, rng, games=30):
    """In milliseconds, least first: every deadline of games that were running at a kill."""
    wired, late_ms = service.wired, []
    for kill in range(kills):
        wait_until(lambda: _timer_workers(service) == len(service.workers), "both workers", timeout_s=90)
        players = [Client(each.url, each.token, checked=False) for each in service.players(2)]
        game_ids = [Match.started(players, **OPTIONS).id for _ in range(games)]
        # Not a wait for anything: the kill should land anywhere in the worker's round.
        time.sleep(rng.uniform(0, 0.5))
        victim = service.workers[kill % 2]
        victim.kill()
        for game_id in game_ids:
            wait_until(lambda: wired.games.get(game_id).state.over, f"game {game_id} to end", 120)  # noqa: B023
            log = wired.log.load(game_id).events
            late_ms += [entry["at_ms"] - deadline_ms for deadline_ms, entry in deadlines_met(log)]
        victim.start()
    return sorted(late_ms)


def _timer_workers(service):
    """A process shares its metrics, under its id, as soon as it is at work."""
    running = {str(each) for worker in service.workers for each in worker.family()}
    names = [name.decode() for name in service.redis.ask("HKEYS", "nl:{metrics}")]
    return sum(name.startswith("timers@") and name.rpartition(":")[2] in running for name in names)
