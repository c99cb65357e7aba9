"""Runs tournaments: seats their rounds, makes the tables' games, and takes in the results.

Every step reads what is to be done from the chain, so it is safe early, late or twice. It runs in a worker's
feeds process, away from the timers.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

from ninelives.events.game import CancelReason
from ninelives.events.store import keys
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged
from ninelives.events.store.schedule import Schedule
from ninelives.projections.state import State
from ninelives.projections.stored.ended_tables import by_tournament
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.games.batches import for_each_game
from ninelives.service.games.departures import leave_game
from ninelives.service.games.failures import report_damage
from ninelives.service.games.seating import Seating
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments import rules
from ninelives.service.leagues.tournaments.announcer import Announcer
from ninelives.service.leagues.tournaments.lists import TournamentLists
from ninelives.service.leagues.tournaments.repository import REMOVED, Loaded, TournamentRepository
from ninelives.service.leagues.tournaments.state import Tournament
from ninelives.service.refusals import Refusal
from ninelives.service.rules import commands as do

LEASE_MS = 10_000
# A round that has had no news for this long has its tables looked at, in case one is damaged or lost.
QUIET_MS = 60_000
# Appends that wait together share one sync of Redis's disk.
_TABLES_AT_ONCE = 4


@dataclass
class Rounds:
    repository: TournamentRepository
    lists: TournamentLists
    schedule: Schedule
    ended_tables: Schedule
    seating: Seating
    accounts: Accounts
    announcer: Announcer
    clock: Clock

    def advance(self, tournament_ids: list[str]) -> None:
        """Does what is due in the tournaments that a worker has leased."""
        for_each_game(tournament_ids, self._advance, self.schedule, self.clock)

    def take_ended(self, members: list[str]) -> None:
        """Takes in the results of the ended tables that a worker has leased."""
        ended = by_tournament(members)

        def take(tournament_id: str) -> None:
            with suppress(Refusal), _reporting_damage():
                self._take_results(tournament_id, set(ended[tournament_id].values()))
            self.ended_tables.remove(0, *ended[tournament_id])

        for_each_game(list(ended), take, self.schedule, self.clock)

    def start(self, tournament_id: str) -> Loaded:
        """Seats the first round in the request, whose reply has the tables. After a crash, a worker does."""

        def decide(state: Tournament) -> rules.Events:
            barred = set() if state.rounds else self.accounts.barred(state.active)
            rules.check_can_start(state, barred)
            return [] if state.rounds else self._seat(state, barred)

        return self._open(self.repository.run(tournament_id, decide, LEASE_MS), 0)

    def unseat(self, state: Tournament) -> None:
        """Takes those who have withdrawn from tables that are not dealt, and forfeits the removed."""
        for table in state.unended:
            for player_id in table.player_ids:
                if not state.is_active(player_id):
                    leave_game(self.seating, table.game_id, player_id, partial(_forfeit_if_removed, state))

    def _advance(self, tournament_id: str) -> None:
        if (loaded := self.repository.find(tournament_id)) is None:
            self.repository.retire(tournament_id, None)
            return
        if not loaded.stored.told:
            # The request that created it may have died before this.
            self.lists.update(loaded)
        if not loaded.state.over:
            loaded = self._open(self.repository.run(tournament_id, self._events_due, LEASE_MS), LEASE_MS)
        state, now_ms = loaded.state, self.clock.now_ms()
        self._cancel_tables(state)
        self.unseat(state)
        if state.unended and (state.cancelled or now_ms - state.at_ms >= QUIET_MS):
            # Like any other append from here on, this brings the tournament round again at once.
            self._take_results(tournament_id, {table.game_id for table in state.unended})
        self.announcer.announce(loaded)
        if state.over:
            self.lists.update(loaded)
            if loaded.stored.removed:
                self.repository.erase_notes(tournament_id, {REMOVED + each for each in loaded.stored.removed})
            self.repository.retire(tournament_id, loaded)
        elif rules.close_round(state):
            self.repository.wake(loaded)
        else:
            self.repository.wake(
                loaded, rules.next_round_ms(state) or rules.lapse_ms(state) or now_ms + QUIET_MS
            )

    def _events_due(self, state: Tournament) -> rules.Events:
        now_ms, round_ms, lapse_ms = self.clock.now_ms(), rules.next_round_ms(state), rules.lapse_ms(state)
        if round_ms is not None and round_ms <= now_ms:
            return self._seat(state, self.accounts.barred(state.active))
        if lapse_ms is not None and lapse_ms <= now_ms:
            return rules.cancel(state, ev.CancelReason.IDLE, None)
        return rules.close_round(state)

    def _seat(self, state: Tournament, barred: set[str]) -> rules.Events:
        game_id_from = partial(keys.game_id_from, partitions=self.seating.settings.partitions)
        staying = [each for each in state.active if each not in barred]
        blocked = self.seating.blocks.among(staying, rules.blocks_each(len(staying), state.terms.table_size))
        return rules.seat_round(state, barred, blocked, game_id_from)

    def _open(self, loaded: Loaded, wake_in_ms: int) -> Loaded:
        """Makes the games of a round that is seated and not yet open."""
        state = loaded.state
        if state.over or (number := len(state.rounds)) == state.opened:
            return loaded

        def make(table: ev.Table) -> None:
            with _reporting_damage():
                self.seating.open_game(
                    table.game_id, rules.table_terms(state.id, state.terms, number, table.player_ids)
                )

        with ThreadPoolExecutor(_TABLES_AT_ONCE) as pool:
            list(pool.map(make, state.rounds[-1].tables.values()))
        loaded = self.repository.run(state.id, lambda now: rules.open_round(now, number), wake_in_ms)
        if loaded.state.cancelled:
            # It was cancelled meanwhile, and some of these tables did not exist then.
            self._cancel_tables(replace(state, cancelled=loaded.state.cancelled))
        return loaded

    def _take_results(self, tournament_id: str, game_ids: set[str]) -> None:
        tables = [
            table
            for table, _ in self.repository.get(tournament_id).state.tables()
            if table.game_id in game_ids
        ]
        results = list(filter(None, map(self._result, tables)))
        self.repository.run(tournament_id, lambda state: rules.record(state, results))

    def _result(self, table: ev.Table) -> ev.TableEnded | None:
        with _reporting_damage():
            if game := self.seating.games.find(table.game_id):
                return (
                    rules.result_of(table, game.state, game.voided, game.tail[-1])
                    if game.state.over
                    else None
                )
        return ev.TableEnded(table.game_id, ev.Ending.DAMAGED, (), None)

    def _cancel_tables(self, state: Tournament) -> None:
        if state.cancelled:
            command = do.Cancel(CancelReason.TOURNAMENT, state.cancelled.by_id or "")
            for table in state.unended:
                with suppress(Refusal), _reporting_damage():
                    self.seating.games.run(table.game_id, lambda _: command, self.clock.now_ms())


def _forfeit_if_removed(state: Tournament, game: State, seat: int) -> do.Forfeit | None:
    return do.Forfeit(seat, state.terms.organiser_id) if state.is_removed(game.players[seat].id) else None


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        report_damage(damage)
