"""Plays one game from one seed, on an empty Redis, and checks what came of it."""

import random
from collections import Counter

from ninelives.events.store import keys
from ninelives.projections.history import time_allowed
from ninelives.projections.stored.generation import BUILDING
from ninelives.service.audit.authorship import moves_in
from ninelives.service.deadlines.uptime import RECONNECT_MS
from ninelives.service.settings import Settings
from ninelives.service.wiring import Services
from tests.faults.inspection import check_equal_to_a_rebuild, stored_signatures
from tests.faults.ledger import ACKNOWLEDGED, EXTENSIONS, UNKNOWN, check_no_turn_lost, deadlines_met
from tests.faults.simulation.clients import Clients
from tests.faults.simulation.server import SKEW_MS, load_scripts
from tests.faults.simulation.world import World
from tests.support.processes import SIGNING_KEY

MOST_STEPS = 200_000
NO_DISK = ("--appendonly", "no")


class Failed(AssertionError):
    def __init__(self, seed, error):
        super().__init__(f"seed {seed} failed: {type(error).__name__}: {error}")
        self.seed = seed


class Simulation:
    """It empties the Redis that it is given before each game."""

    def __init__(self, redis, breakage=None):
        self._settings = Settings(
            redis_url=redis.url, signing_key=SIGNING_KEY, partitions=1, bot_delay_ms=10, lobby_idle_ms=20_000
        )
        self._store = Services(self._settings).store
        self._scripts = load_scripts(self._store, breakage)
        self.counts = Counter()

    def play(self, seed):
        """Gives the game's record."""
        try:
            return self._play(seed)
        except Exception as error:
            raise Failed(seed, error) from error

    def _play(self, seed):
        world = World(random.Random(seed), self._settings, self._store, self._scripts)
        # This one meets no faults.
        wired = Services(self._settings, store=self._store)
        wired.check_in()
        wired.projector.rebuild()
        clients = Clients(world)
        for person in clients.people:
            wired.accounts.create(person)
        clients.create()
        world.timeline.run(MOST_STEPS)

        state = world.server.state
        assert state.over, f"stuck: nothing is left to happen, and the game is {state.status}"
        record = wired.log.load(state.id).record
        log, annex = record["events"], record["annex"]["events"]
        counts = clients.ledger.check(record, stored_signatures(wired, state.id), wired.keyring.public_keys())
        _check_keyed(clients.bots, [e for e in log if e["type"] == "player_joined" and e["data"]["bot"]])
        _check_keyed(clients.disputes, [entry for entry in annex if entry["type"] == "dispute_opened"])
        _check_outages(log, world.outages)
        _check_authorship(log, state, clients.devices)
        assert wired.store.call("ZSCORE", keys.ended(0), state.id), "the game would never be archived"
        # The lock of a rebuild that crashed lapses by the real clock.
        wired.store.call("DEL", BUILDING)
        wired.projector.catch_up()
        check_equal_to_a_rebuild(wired, [state.id])

        kinds = Counter(entry["type"] for entry in log)
        self.counts += world.counts + counts
        self.counts.update(
            {
                f"games {state.status}": 1,
                f"games of rules version {state.terms.rules_version}": 1,
                "signed moves": kinds["move_signed"],
                "withheld seeds": kinds["seed_withheld"],
                "timeouts": sum(entry["type"] not in EXTENSIONS for _, entry in deadlines_met(log)),
                "extensions": kinds["prompt_extended"],
                "booklet games": state.terms.options.deal == "booklet",
                "answers in the grace": _answers_in_the_grace(log),
                "deals from sealed seeds": bool(kinds["seed_revealed"] and kinds["game_started"]),
                "failed ready checks": kinds["ready_check_failed"],
                "lobby extensions": kinds["lobby_extended"],
                "pauses": kinds["game_paused"],
                "concessions": kinds["player_conceded"],
                "games with bots": any(player.bot for player in state.players),
            }
        )
        return record


def _answers_in_the_grace(log):
    answers = [entry for entry in log if entry["data"].get("by") == "player" and "seat" in entry["data"]]
    return sum(entry["at_ms"] > time_allowed(entry["data"]["prompt"], log).deadline_ms for entry in answers)


def _check_keyed(outcomes_by_key, made):
    outcomes = [set(each) for each in outcomes_by_key.values()]
    least = sum(ACKNOWLEDGED in each for each in outcomes)
    most = sum(bool({ACKNOWLEDGED, UNKNOWN} & each) for each in outcomes)
    assert least <= len(made) <= most, f"{len(made)} were made for the keys {outcomes_by_key}"


def _check_authorship(log, state, devices):
    """Under rules that keep signatures, a move bears its player's key if they sign, and else none."""
    for move in moves_in(log):
        device = devices.get(state.players[move["seat"]].id) if state.terms.rules_version >= 3 else None
        assert move["public_key"] == (device and device.public_key), f"move {move['seq']} has the wrong key"


def _check_outages(log, outages):
    check_no_turn_lost(log, [(start_ms, end_ms) for start_ms, end_ms, _ in outages], slack_ms=SKEW_MS)
    used = set()
    for deadline_ms, entry in deadlines_met(log):
        if entry["type"] in EXTENSIONS:
            causes = {
                start_ms
                for start_ms, _, beat_ms in outages
                if start_ms - RECONNECT_MS < deadline_ms <= beat_ms + RECONNECT_MS
                or (
                    start_ms - RECONNECT_MS < deadline_ms
                    and beat_ms + SKEW_MS > _clock_started_ms(log, entry)
                )
            }
            assert causes, f"event {entry['seq']} is an extension, and there was no outage"
            assert causes - used, f"event {entry['seq']} is the second extension for one outage"
            used.add(min(causes - used))


def _clock_started_ms(log, extension):
    """An idle lobby's clock starts with its last event."""
    before = log[extension["seq"] - 2 :: -1]
    missed_ms = extension["data"]["missed_deadline_ms"]
    return next((each for each in before if each["data"].get("deadline_ms") == missed_ms), before[0])["at_ms"]
