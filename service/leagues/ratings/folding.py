"""Follows the ledger into the ratings. Any number may run: each step is saved once."""

import os
from dataclasses import dataclass
from itertools import islice

from ninelives.events.canonical import digest
from ninelives.events.store.client import Store
from ninelives.projections.state import Status
from ninelives.projections.stored.game_lists import GameLists
from ninelives.projections.stored.model import Write
from ninelives.projections.summary import Summary
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.audit.ledger_entries import Kind, LedgerEntry, entry_in
from ninelives.service.audit.notes import Checkpoint
from ninelives.service.games.projecting import Projector
from ninelives.service.leagues.ratings.stored import (
    Generation,
    Held,
    Result,
    State,
    commit,
    read_state,
    result_from,
)
from ninelives.service.ledger.reading import LedgerReading

# Two accounts can find each other in a quiet queue, and must not be able to feed one of them.
MAX_SAME_TABLE_A_DAY = 5
ENTRIES_A_STEP = 512
RESULTS_A_STEP = 200
_DAY_MS = 24 * 3_600_000


@dataclass
class Folding:
    store: Store
    ledger: LedgerReading
    game_lists: GameLists
    projector: Projector
    accounts: Accounts

    def step(self) -> bool:
        """Gives whether there may be more to do at once."""
        state, ledger = read_state(self.store), self.ledger.stored.state()
        if ledger.checkpoint is None:
            return False
        if state.source != (source := f"{ledger.origin} {ledger.epoch}"):
            self._begin(state, source)
        elif state.redo:
            self._redo(state)
        elif int(state.entered) < ledger.checkpoint.size:
            return self._enter(state, ledger.checkpoint) or state.shown != state.building
        elif state.shown != state.building:
            commit(self.store, state, shown=state.building, stale=f"{state.stale} {state.shown}")
        elif state.stale.strip():
            self._sweep(state)
        else:
            return False
        return True

    def rebuild(self) -> None:
        """Into a new generation. The old one is shown until that has caught up."""
        while (state := read_state(self.store)).source and not commit(self.store, state, source=""):
            pass
        while self.step():
            pass

    def _begin(self, state: State, source: str) -> None:
        name = os.urandom(3).hex()
        stale = state.stale if state.building == state.shown else f"{state.stale} {state.building}"
        fresh = {"building": name, "source": source, "entered": "0", "redo": ""}
        commit(self.store, state, (), shown=state.shown or name, stale=stale, **fresh)

    def _sweep(self, state: State) -> None:
        for name in state.stale.split():
            for key in self.store.scan(Generation(self.store, name).key("*")):
                self.store.call("UNLINK", key)
        commit(self.store, state, stale="")

    def _enter(self, state: State, checkpoint: Checkpoint) -> bool:
        """Gives whether it left something to do."""
        generation, entered = Generation(self.store, state.building), int(state.entered)
        entries = list(map(entry_in, islice(self.ledger.leaves(checkpoint, entered), ENTRIES_A_STEP)))
        ids = [each.game_id for each in entries if each and each.kind in (Kind.OVER, Kind.ANNEX)]
        listed, ended = self.game_lists.summaries(ids), dict[str, Summary]()
        for entry in entries:
            if entry and (summary := self._rated(entry, listed.get(entry.game_id))):
                if entry.kind is Kind.OVER:
                    ended[entry.game_id] = summary
                elif summary.voided:
                    # What comes before it is saved first, since its own game may be among that.
                    if ended:
                        break
                    if self._void(state, entry.game_id, summary.app_id, entered + 1):
                        return True
            entered += 1
        commit(self.store, state, self._adding(generation, ended), entered=str(entered))
        return entered < checkpoint.size

    def _rated(self, entry: LedgerEntry, listed: Summary | None) -> Summary | None:
        """The lists may lag, but whatever they have of a game says whether it is rated."""
        if entry.kind not in (Kind.OVER, Kind.ANNEX) or (listed and not listed.rated):
            return None
        summary = listed
        if entry.kind is Kind.ANNEX or summary is None or not summary.over:
            facts = self.projector.facts_from_log(entry.game_id)
            summary = facts.summary if facts else None
        if summary is None or not summary.rated or summary.status != Status.FINISHED:
            return None
        # After a restore, the ledger may hold an ending that the store has lost.
        is_same = (summary.version, summary.updated_ms) == (entry.seq, entry.at_ms)
        return summary if is_same or entry.kind is Kind.ANNEX else None

    def _adding(self, generation: Generation, ended: dict[str, Summary]) -> list[Write]:
        pools = {player_id: each.app_id for each in ended.values() for player_id in each.player_ids}
        old = generation.held(pools)
        new, writes = dict(old), list[Write]()
        lengths = {
            pool: self.store.call("LLEN", generation.key("results", pool)) for pool in set(pools.values())
        }
        repeated = self._repeated(generation, ended, writes)
        for game_id, summary in ended.items():
            pool, player_ids = summary.app_id, summary.player_ids
            number, places = lengths[pool], [place or 0 for place in summary.places or ()]
            lengths[pool] += 1
            result = Result(
                game_id, summary.updated_ms, player_ids, places, game_id in repeated, summary.voided
            )
            result = result.given([new.get(each, Held()).skill for each in player_ids])
            writes.append(["RPUSH", generation.key("results", pool), result.packed])
            writes.append(["HSET", generation.key("numbers"), game_id, str(number)])
            for player_id, skill in zip(player_ids, result.after, strict=True):
                new[player_id] = Held(skill, number)
                writes.append(["ZADD", generation.key("history", player_id), str(number), str(number)])
        return writes + self._settling(generation, pools, old, new)

    def _repeated(self, generation: Generation, ended: dict[str, Summary], writes: list[Write]) -> set[str]:
        """The quick matches that are past the bound. A voided one uses up its share too."""
        tables = {
            game_id: digest([each.updated_ms // _DAY_MS, sorted(each.player_ids)])[:20]
            for game_id, each in ended.items()
            if not each.hosted_by_app and not each.tournament_id
        }
        names, key = list(set(tables.values())), generation.key("tables")
        found = self.store.call("HMGET", key, *names) if names else []
        counts, repeated = {name: int(each or 0) for name, each in zip(names, found, strict=True)}, set()
        for game_id, name in tables.items():
            counts[name] += 1
            if counts[name] > MAX_SAME_TABLE_A_DAY:
                repeated.add(game_id)
        writes += [["HSET", key, name, str(count)] for name, count in counts.items()]
        return repeated

    def _void(self, state: State, game_id: str, pool: str | None, entered: int) -> bool:
        """False if there is nothing to take back."""
        generation = Generation(self.store, state.building)
        results, number = (
            generation.key("results", pool),
            self.store.call("HGET", generation.key("numbers"), game_id),
        )
        if number is None or (result := result_from(self.store.call("LINDEX", results, number))).voided:
            return False
        writes = [["LSET", results, number.decode(), result._replace(voided=True).packed]]
        for player_id, skill in zip(result.player_ids, result.before, strict=True):
            writes.append(generation.holding(player_id, Held(skill), "redone"))
        commit(self.store, state, writes, entered=str(entered), redo=f"{int(number)} {pool or ''}")
        return True

    def _redo(self, state: State) -> None:
        """Goes through the results since a voided one. `redone` has the skills that it has changed so far."""
        generation, (start, _, pool) = Generation(self.store, state.building), state.redo.partition(" ")
        key, end = generation.key("results", pool), int(start) + RESULTS_A_STEP
        results = [result_from(each) for each in self.store.call("LRANGE", key, start, end - 1)]
        player_ids = {player_id for each in results for player_id in each.player_ids}
        redone, old = generation.held(player_ids, "redone"), generation.held(player_ids)
        writes: list[Write] = []
        for number, result in enumerate(results, int(start)):
            if not redone.keys().isdisjoint(result.player_ids):
                was = zip(result.player_ids, result.before, strict=True)
                result = result.given(
                    [redone[each].skill if each in redone else skill for each, skill in was]
                )
                writes.append(["LSET", key, str(number), result.packed])
                for player_id, skill in zip(result.player_ids, result.after, strict=True):
                    redone[player_id] = Held(skill, number)
        # A player's rating changes once, when their last result has been gone through.
        new = {player_id: held for player_id, held in redone.items() if held.last == old[player_id].last}
        writes += self._settling(generation, dict.fromkeys(new, pool), old, new)
        if len(results) < RESULTS_A_STEP:
            commit(self.store, state, [*writes, ["UNLINK", generation.key("redone")]], redo="")
        else:
            writes += [generation.holding(player_id, held, "redone") for player_id, held in redone.items()]
            commit(self.store, state, writes, redo=f"{end} {pool}")

    def _settling(
        self, generation: Generation, pools: dict[str, str | None], old: dict[str, Held], new: dict[str, Held]
    ) -> list[Write]:
        barred, writes = self.accounts.barred(list(new)), list[Write]()
        for player_id, held in new.items():
            was, listed = old.get(player_id, Held()).skill, None if player_id in barred else held.skill
            writes.append(generation.holding(player_id, held))
            writes += generation.ranking(pools[player_id], player_id, was, listed)
        return writes
