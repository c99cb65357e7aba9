"""Runs tournaments: seats their rounds, makes the tables' games, and takes in the results.

Every step reads what is to be done from the chain, so it is safe early, late or twice. It runs in a worker's
feeds process, away from the timers.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from ninelives.events.game import CancelReason
from ninelives.events.store import keys
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.schedule import Schedule
from ninelives.projections.state import State, Status
from ninelives.projections.stored.ended_tables import EndedTables
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.games.failures import report_damage, report_failure
from ninelives.service.games.seating import Seating
from ninelives.service.leagues.tournaments import events as ev
from ninelives.service.leagues.tournaments import rules
from ninelives.service.leagues.tournaments.announcing import Announcer
from ninelives.service.leagues.tournaments.chains import Chains, Loaded
from ninelives.service.leagues.tournaments.lists import TournamentLists
from ninelives.service.leagues.tournaments.state import Tournament
from ninelives.service.logs import log
from ninelives.service.refusals import Refusal
from ninelives.service.rules import commands as do

LEASE_MS = 10_000
IDLE_STEP_MS = 1_000
# A round that has had no news for this long has its tables looked at, in case one is damaged or lost.
QUIET_MS = 60_000
_BUSY_STEP_MS = 100
_TOURNAMENTS_A_STEP = 16
_TABLES_A_STEP = 500
_ACCOUNTS_AT_ONCE = 100
# Appends that wait together share one sync of Redis's disk.
_TABLES_AT_ONCE = 4


@dataclass
class Rounds:
    chains: Chains
    lists: TournamentLists
    schedule: Schedule
    ended_tables: EndedTables
    seating: Seating
    accounts: Accounts
    announcer: Announcer
    clock: Clock

    def step(self) -> int:
        """A worker's pass. Gives how long to wait before the next."""
        busy = False
        for tournament_id, items in self.ended_tables.waiting(_TABLES_A_STEP).items():
            with _alone(tournament_id):
                with suppress(Refusal), _if_sound():
                    self._take_results(tournament_id, {item.partition(" ")[0] for item in items}, 0)
                self.ended_tables.taken(tournament_id, items)
                busy = True
        now_ms = self.clock.now_ms()
        for tournament_id in self.schedule.claim(
            self.schedule.earliest(), now_ms, LEASE_MS, _TOURNAMENTS_A_STEP
        ):
            with _alone(tournament_id):
                next_ms: int | None = now_ms + QUIET_MS
                with _if_sound():
                    loaded = self.chains.find(tournament_id)
                    next_ms = self._tend(loaded) if loaded else None
                self.chains.release(tournament_id, now_ms + LEASE_MS, next_ms)
                busy = True
        return _BUSY_STEP_MS if busy else IDLE_STEP_MS

    def start(self, tournament_id: str) -> Loaded:
        """In the request, so that its reply has the tables. A worker finishes it after a crash."""

        def decide(state: Tournament) -> rules.Events:
            unfit = set() if state.rounds else self._unfit(state)
            rules.check_can_start(state, unfit)
            return [] if state.rounds else self._seat(state, unfit)

        return self._open(self.chains.run(tournament_id, decide, LEASE_MS), 0)

    def _tend(self, loaded: Loaded) -> int | None:
        """Gives when to look next."""
        tournament_id = loaded.state.id
        if not loaded.stored.told:
            # The request that created it may have died before this.
            self.lists.list_everywhere(loaded)
        loaded = self._open(self.chains.run(tournament_id, self._what_is_due, None), None)
        state = loaded.state
        unended = state.rounds[-1].unended if state.rounds else []
        if state.cancelled:
            for table in unended:
                self._send(table.game_id, do.Cancel(CancelReason.TOURNAMENT, state.cancelled.by_id or ""))
        for entry in loaded.stored.events[loaded.stored.told :]:
            if entry["type"] == ev.PlayerWithdrew.TYPE and not state.is_active(entry["data"]["player_id"]):
                self._unseat(entry["data"]["player_id"], unended)
        if unended and (state.cancelled or self.clock.now_ms() - state.at_ms >= QUIET_MS):
            loaded = self._take_results(tournament_id, {table.game_id for table in unended}, None)
        self.announcer.announce(loaded)
        state = loaded.state
        if state.over:
            return None
        if rules.close_round(state):
            return self.clock.now_ms()
        return rules.next_round_ms(state) or rules.lapse_ms(state) or self.clock.now_ms() + QUIET_MS

    def _what_is_due(self, state: Tournament) -> rules.Events:
        now_ms, round_ms, lapse_ms = self.clock.now_ms(), rules.next_round_ms(state), rules.lapse_ms(state)
        if round_ms is not None and round_ms <= now_ms:
            return self._seat(state, self._unfit(state))
        if lapse_ms is not None and lapse_ms <= now_ms:
            return rules.cancel(state, ev.CancelReason.IDLE, None)
        return rules.close_round(state)

    def _unfit(self, state: Tournament) -> set[str]:
        """A few at a time, so that a web process goes on serving moves meanwhile."""
        active, size = state.active, _ACCOUNTS_AT_ONCE
        return set().union(
            *(self.accounts.barred(active[at : at + size]) for at in range(0, len(active), size))
        )

    def _seat(self, state: Tournament, unfit: set[str]) -> rules.Events:
        game_id_from = partial(keys.game_id_from, partitions=self.seating.settings.partitions)
        staying = [each for each in state.active if each not in unfit]
        blocked = self.seating.blocks.among(staying, rules.blocks_each(len(staying), state.terms.table_size))
        return rules.seat_round(state, unfit, blocked, game_id_from)

    def _open(self, loaded: Loaded, wake_in_ms: int | None) -> Loaded:
        """Make the games of a round that is seated and not yet open."""
        state = loaded.state
        if state.over or (number := len(state.rounds)) == state.opened:
            return loaded

        def make(table: ev.Table) -> None:
            with _if_sound():
                self.seating.open_game(
                    table.game_id, rules.table_terms(state.id, state.terms, number, table.player_ids)
                )

        with ThreadPoolExecutor(_TABLES_AT_ONCE) as pool:
            list(pool.map(make, state.rounds[-1].tables.values()))
        loaded = self.chains.run(state.id, lambda now: rules.open_round(now, number), wake_in_ms)
        if loaded.state.cancelled:
            # It was cancelled meanwhile, and some of these tables did not exist then.
            self.chains.wake(state.id)
        return loaded

    def _take_results(self, tournament_id: str, game_ids: set[str], wake_in_ms: int | None) -> Loaded:
        tables = [
            table for table, _ in self.chains.get(tournament_id).state.tables() if table.game_id in game_ids
        ]
        results = list(filter(None, map(self._result, tables)))
        return self.chains.run(tournament_id, lambda state: rules.record(state, results), wake_in_ms)

    def _result(self, table: ev.Table) -> ev.TableEnded | None:
        with _if_sound():
            if game := self.seating.games.find(table.game_id):
                return (
                    rules.result_of(table, game.state, game.voided, game.tail[-1])
                    if game.state.over
                    else None
                )
        return ev.TableEnded(table.game_id, ev.Ending.DAMAGED, (), None)

    def _unseat(self, player_id: str, tables: Iterable[ev.Table]) -> None:
        """So that nobody waits for them to check in. A game that has been dealt is theirs to finish."""

        def intent(state: State) -> do.Command | None:
            seat = state.seat_of(player_id)
            return do.Leave(seat) if seat is not None and state.status is Status.LOBBY else None

        for table in tables:
            if player_id in table.player_ids:
                with suppress(Refusal), _if_sound():
                    self.seating.games.run(table.game_id, intent, self.clock.now_ms())

    def _send(self, game_id: str, command: do.Command) -> None:
        with suppress(Refusal), _if_sound():
            self.seating.games.run(game_id, lambda _: command, self.clock.now_ms())


@contextmanager
def _if_sound() -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        report_damage(damage)


@contextmanager
def _alone(tournament_id: str) -> Iterator[None]:
    """One tournament's trouble holds up no other, and its work comes round again."""
    try:
        yield
    except Unavailable as error:
        log.warning("unavailable", tournament_id=tournament_id, cause=str(error))
    except Exception as error:
        report_failure(tournament_id, error)
