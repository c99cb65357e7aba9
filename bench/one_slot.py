"""What a move costs the one cluster slot that holds the read models."""

import os
import random
import signal
import time

from bench.machine import measured
from bench.stock import HOUR_EACH, next_answer
from bench.tables import SEATS
from ninelives.events.store import keys
from ninelives.events.terms import Entrant
from ninelives.projections.feed_payload import pack_payload, payload_of
from ninelives.projections.stored.generation import current_generation
from ninelives.service.rules.commands import Create, Join
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create

GAMES = 1_000


def one_slot():
    """Whole games, with one move of each in a batch: at a human pace, no two moves share a write."""
    with measured() as service:
        wired, rng = service.wired, random.Random(0)
        wired.projector.catch_up()
        workers = [each for each, role in service.roles().items() if role == "workers"]
        for each in workers:
            os.kill(each, signal.SIGSTOP)
        games = [_states(wired, rng) for _ in range(GAMES)]
        moves = writer_s = redis_s = 0
        while states := list(filter(None, (next(game, None) for game in games))):
            wired.store.batch([_line(state) for state in states])
            moves += sum(state.started_ms is not None for state in states)
            redis_before_s, before_s = service.redis_cpu_s(), time.thread_time()
            wired.feeds.step(wired.projector.writer(current_generation(wired.store)))
            writer_s += time.thread_time() - before_s
            redis_s += service.redis_cpu_s() - redis_before_s
        for each in workers:
            os.kill(each, signal.SIGCONT)
    yield (
        "The read models' slot",
        f"{redis_s / moves * 1e6:.1f} µs a move, so full at {moves / redis_s:,.0f} moves/s; "
        f"one worker feeds it {moves / writer_s:,.0f} moves/s",
    )


def _states(wired, rng):
    host, *guests = (wired.players.sign_up("Seat")[0].id for _ in range(SEATS))
    terms = Create((Entrant(host),), SEATS, options=HOUR_EACH, auto_start=True)
    state = create(wired.seating.new_game_id(), rng.randbytes(32).hex(), terms, wired.clock.now_ms()).state
    yield state
    while not state.over:
        command = Join(guests.pop()) if guests else next_answer(state, rng)[1]
        yield (state := decide(state, command, state.at_ms, state.at_ms).state)


def _line(state):
    feed = keys.feed(keys.partition_of(state.id))
    return "XADD", feed, "*", "game", state.id, "facts", pack_payload(payload_of(state))
