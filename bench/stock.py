"""Fills a store with games faster than they could be played: by the real rules, and signed as usual."""

import random
from contextlib import contextmanager
from typing import NamedTuple

from bench.tables import SEATS, choose
from ninelives.events.actions import Action, Answer
from ninelives.events.chain import EMPTY
from ninelives.events.sealing import seal
from ninelives.events.signing import ReceiptKind
from ninelives.events.store.stored_game import StoredGame
from ninelives.events.terms import Entrant, Options
from ninelives.projections.state import PromptKind, State
from ninelives.service.deadlines.due import due_of
from ninelives.service.rules.commands import Act, Create
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from ninelives.service.rules.offers import offered_actions

HOUR_MS = 3_600_000
HOUR_EACH = Options(HOUR_MS, HOUR_MS, HOUR_MS)
# About half of a game.
MIDWAY = 50


class Stocked(NamedTuple):
    state: State
    tokens: list[str]

    @property
    def path(self):
        return f"/v1/games/{self.state.id}"


@contextmanager
def without_syncing(service):
    service.redis("CONFIG", "SET", "appendfsync", "no")
    yield
    service.redis("CONFIG", "SET", "appendfsync", "always")


def next_answer(state, rng):
    """A seat that the prompt waits for, and its action, as JSON and as the rules take it."""
    seat = rng.choice(state.prompt.waiting_for)
    body = choose({"you": {"actions": offered_actions(state, seat)}}, rng)
    return body, Act(seat, Answer(Action(**body)))


def stock(service, count, moves, due_ms=None, options=HOUR_EACH):
    """Games with players of their own, stopped at the first turn after `moves` moves, or played out if None.

    Every turn lasts an hour, so the running ones are due in an hour, or else exactly at `due_ms`.
    """
    wired, rng, games = service.wired, random.Random(count), []
    at_ms = due_ms - HOUR_MS if due_ms else wired.clock.now_ms()
    with without_syncing(service):
        while len(games) < count:
            players = [wired.players.sign_up(f"Seat {seat}") for seat in range(SEATS)]
            entrants = tuple(Entrant(account.id) for account, _ in players)
            terms = Create(entrants, SEATS, options=options, auto_start=True)
            drafts = [create(wired.seating.new_game_id(), rng.randbytes(32).hex(), terms, at_ms)]
            while not (state := drafts[-1].state).over:
                if moves is not None and len(drafts) > moves and state.prompt.kind is PromptKind.TURN:
                    break
                drafts.append(decide(state, next_answer(state, rng)[1], at_ms, at_ms))
            if state.over == (moves is None):
                entries = seal(
                    state.id, EMPTY, [timed for draft in drafts for timed in draft.events], rng.randbytes
                )
                receipt = wired.signer.sign(ReceiptKind.GAME, state.id, entries[-1])
                wired.log.install(
                    StoredGame(state.id, entries, receipt, {"events": [], "receipt": None}, {}),
                    due_of(state, 0),
                )
                games.append(Stocked(state, [token for _, token in players]))
    return games
