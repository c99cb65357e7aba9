"""Finding a seat for a player who asks for a quick match."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.terms import Entrant, Visibility
from ninelives.projections.state import State, Status
from ninelives.service.accounts.accounts import Account
from ninelives.service.games.games import Game, Games
from ninelives.service.games.seating import Seating
from ninelives.service.idempotency import Reservation
from ninelives.service.lobbies.matchmaker import Matchmaker
from ninelives.service.lobbies.queues import Queue, Queues, queue_key
from ninelives.service.lobbies.waits import Waits
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.hosting import admits, seeks_players
from ninelives.service.rules.quick_tables import check_bots_allowed
from ninelives.service.rules.rule_sets import calls_roll
from ninelives.service.rules.terms import check_terms, rules_for
from ninelives.service.rules.timing import SLOW_TURN_MS, is_slow

MAX_TABLES_TRIED = 50
QUICK_MATCH_WAIT_S = 25
# The player did not pick the table, so one that will not have them is passed over.
_TRY_ANOTHER = (Code.GAME_FULL, Code.NOT_IN_LOBBY, Code.FORBIDDEN)
_LOCKS = tuple(threading.Lock() for _ in range(64))


@dataclass
class QuickMatch:
    games: Games
    seating: Seating
    queues: Queues
    matchmaker: Matchmaker
    waits: Waits
    clock: Clock

    def ask(
        self,
        who: Account,
        terms: do.Create,
        join: do.Join,
        bots_after_ms: int | None,
        reservation: Reservation,
        received_ms: int,
    ) -> Game:
        terms = replace(
            terms,
            players=(Entrant(who.id),),
            visibility=Visibility.PUBLIC,
            app_id=who.app_id,
            auto_start=True,
        )
        check_terms(terms)
        if bots_after_ms is not None:
            check_bots_allowed(rules_for(terms), terms.stakes)
        with _one_at_a_time(key := queue_key(terms, terms.stakes)):
            game = self._find_seat(key, terms, replace(join, quick_match=True), reservation, received_ms)

        def intent(state: State) -> do.Command | None:
            seat = state.seat_of(who.id)
            if seat is None or state.status is not Status.LOBBY or state.ready_check:
                return None
            return (
                None
                if state.players[seat].bots_after_ms == bots_after_ms
                else do.RequestBots(seat, bots_after_ms)
            )

        if intent(game.state):
            # A table whose log is full refuses this, and is about to be requeued.
            game = self.games.attempt(game.state.id, intent, received_ms).game
        return self.matchmaker.advance(game)

    def _find_seat(
        self, key: str, terms: do.Create, join: do.Join, reservation: Reservation, received_ms: int
    ) -> Game:
        player_id, tried = join.player_id, None
        for _ in range(MAX_TABLES_TRIED):
            # In this order, a copy of this request that has just filled a table shows in one or the other.
            queue = self.queues.read(key)
            own = self._own_table(key, player_id, keyed=reservation.name is not None)
            best = self._best_table(queue, own, player_id)
            tried = reservation.instead_of(tried, best) if tried else reservation.id(best)
            if own and own.id != best == tried and not self._leave_if_alone(own, player_id):
                continue
            try:
                return self._sit(tried, terms, join, received_ms)
            except Refusal as refusal:
                if refusal.code not in _TRY_ANOTHER:
                    raise
        raise Unavailable("every table filled before you could sit")

    def _own_table(self, key: str, player_id: str, keyed: bool) -> State | None:
        """Finds the table of this kind at which they wait or, unless a key says that this is new, play.

        People play several slow games at once, so a request is taken for a repeat only soon after that deal.
        """

        def is_answer(state: State) -> bool:
            if state.started_ms is None:
                return not state.over and player_id in state.people
            recent = self.clock.now_ms() - state.started_ms < SLOW_TURN_MS
            return not keyed and state.in_play(player_id) and (recent or not is_slow(state.terms.options))

        games = self.waits.games_of([player_id], lambda each: each.quick_match and not each.over)
        alike = (each for each in games if each.quick_match and queue_key(each.terms, each.stakes) == key)
        return max(filter(is_answer, alike), key=lambda each: each.created_ms, default=None)

    def _best_table(self, queue: Queue, own: State | None, player_id: str) -> str:
        """Picks their own table, unless they are alone. Then one where all are alive, fullest, oldest."""
        if own and not _is_alone(own, player_id):
            return own.id
        tables = [each for each in queue.tables if not own or each.id != own.id]
        if len(tables) > 1:
            silent, now_ms = self.matchmaker.silent_seats, self.clock.now_ms()
            tables.sort(key=lambda each: (bool(silent(each, now_ms)), -len(each.players), each.created_ms))
        for table in tables:
            if self.matchmaker.would_seat(table, player_id):
                return table.id
        if own:
            return own.id
        return (
            queue.unopened[0] if queue.unopened else self.queues.next_table(queue, self.seating.new_game_id())
        )

    def _leave_if_alone(self, own: State, player_id: str) -> bool:
        """Leaves their table before they sit elsewhere, so that two who ask at once do not swap tables."""
        return self.games.attempt(
            own.id, lambda state: do.Leave(0) if _is_alone(state, player_id) else None, self.clock.now_ms()
        ).appended

    def _sit(self, game_id: str, terms: do.Create, join: do.Join, received_ms: int) -> Game:
        def intent(state: State) -> do.Join:
            if join.player_id in state.people:
                return do.Join(join.player_id)
            if not (seeks_players(state) and admits(state, join.player_id)):
                raise Refusal(Code.GAME_FULL, "This table takes nobody else.")
            if not calls_roll(state) and len(state.players) + 1 == state.terms.max_players:
                # Rules 1 and 2 deal as the last seat is taken, so the silent get no time to show life.
                for seat in self.matchmaker.silent_seats(state, received_ms):
                    self.waits.unseat(state.id, state.players[seat].id)
            # A seed from an earlier stay at this table is still in its shuffle.
            return replace(join, seed=None) if join.player_id in dict(state.seeds) else join

        return self.seating.open_or_join(game_id, terms, intent, received_ms)


def _is_alone(state: State, player_id: str) -> bool:
    return state.status is Status.LOBBY and [each.id for each in state.players] == [player_id]


@contextmanager
def _one_at_a_time(queue: str) -> Iterator[None]:
    """Queues a crowd in its process. Otherwise all of it would race for each table, and most would lose."""
    lock = _LOCKS[hash(queue) % len(_LOCKS)]
    if not lock.acquire(timeout=QUICK_MATCH_WAIT_S):
        raise Unavailable("the queue for a table is too long")
    try:
        yield
    finally:
        lock.release()
