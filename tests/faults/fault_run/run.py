"""Live games under faults on real processes, and the checks afterwards."""

import random
import re
from collections import Counter

from ninelives.events.codec import GAME
from ninelives.events.store import keys
from ninelives.projections.history import begins_append
from ninelives.projections.reducer import fold
from ninelives.projections.stored.generation import BUILDING, current_generation
from tests.faults.fault_run.players import Tables
from tests.faults.fault_run.saboteur import Saboteur
from tests.faults.inspection import check_equal_to_a_rebuild, stored_signatures
from tests.faults.ledger import UNKNOWN, Ledger, check_no_turn_lost, deadlines_met, deeds_in
from tests.ledger.feeds import is_projected
from tests.support.invariants import check_invariants
from tests.support.waiting import wait_until

_OUR_FAILURES = re.compile(r'.*"(?:request_failed|loop_failed|game_failed|game_damaged)".*')


def service_options(folder):
    """The archive is for the ledger. Games stay in Redis, where their stored signatures are checked."""
    archive = {"archive_url": folder / "archive", "archive_after_ms": 30 * 86_400_000}
    quick = {"bot_delay_ms": 100, "heartbeat_ms": 1_000}
    return {"webs": 2, "workers": 2, "webhooks_allow_private": "on", **quick, **archive}


def play_under_faults(service, faults, tables, seed):
    """Gives counts of what was done and checked. The service must be new."""
    wired = service.wired
    wait_until(lambda: current_generation(wired.store), "the workers", timeout_s=90)
    wait_until(lambda: all(len(each.family()) > 1 for each in service.workers), "both workers", timeout_s=90)
    saboteur = Saboteur(service, random.Random(seed))
    games = Tables(service, tables, seed)
    saboteur.run(faults, check=games.playing)
    games.finish()
    wait_until(lambda: not games.playing(), "the last games to end", timeout_s=600)

    # A copy of a request that took effect late may have opened a table that nobody follows.
    wait_until(lambda: not _count_deadlines(wired), "every game to be over", timeout_s=120)

    states = {each: wired.games.get(each).state for each in wired.log.game_ids(wired.meta.partitions)}
    quick = {game_id: state for game_id, state in states.items() if state.quick_match}
    assert states.keys() == games.ledgers.keys() | quick.keys(), "a game was made twice or lost"
    counts = saboteur.counts + games.counts + Counter(games=len(states), outages=len(saboteur.outages))
    counts += _check_quick_matches(wired, quick, games)
    for game_id, ledger in games.ledgers.items():
        try:
            counts += _check_game(wired, game_id, ledger, saboteur.outages)
        except AssertionError as error:
            raise AssertionError(f"game {game_id}: {error}") from error
    wait_until(lambda: _is_projected(wired), "the workers to bring the read models up to date", timeout_s=90)
    check_equal_to_a_rebuild(wired, games.ledgers)
    assert not (failures := _OUR_FAILURES.findall(service.logs())), failures[:3]
    return counts


def _count_deadlines(wired):
    return sum(wired.store.call("ZCARD", keys.deadlines(each)) for each in wired.meta.partitions)


def _check_quick_matches(wired, states, games):
    """However often a request was sent, it led to one deal at most."""
    dealt = [state for state in states.values() if state.started_ms is not None]
    for player in games.strangers:
        played = sum(player.id in state.people for state in dealt)
        assert played <= player.quick_matches, f"{player.quick_matches} quick matches gave {played} games"
    for game_id in states:
        ledger = games.ledgers.setdefault(game_id, Ledger())
        # The service seats and starts these tables, and no player asks for that by name.
        for deed in deeds_in(wired.log.load(game_id).record):
            if deed[0] in ("join", "unseat", "start"):
                ledger.note(deed, UNKNOWN)
    return Counter({"quick matches dealt": len(dealt), "quick matches cancelled": len(states) - len(dealt)})


def _check_game(wired, game_id, ledger, outages):
    record = wired.log.load(game_id).record
    counts = ledger.check(record, stored_signatures(wired, game_id), wired.keyring.public_keys())
    log, state = record["events"], None
    for entry in log:
        if state and begins_append(GAME.decode(entry), log[entry["seq"] - 2]["type"]):
            check_invariants(state)
        state = fold(game_id, [entry], state)
    check_invariants(state)
    check_no_turn_lost(log, outages, slack_ms=50)
    counts["signed moves"] = sum(entry["type"] == "move_signed" for entry in log)
    for _, entry in deadlines_met(log):
        counts["extensions" if entry["type"] == "prompt_extended" else "timeouts"] += 1
    return counts


def _is_projected(wired):
    return is_projected(wired) and not wired.store.call("EXISTS", BUILDING)
