"""The read model of the ratings.

A batch from the feeds only files each rated game under its ending, and leaves a mark there. Deferred work
then goes through the pool's games from its earliest mark. So a new game, one whose news came late, a
voiding and a rebuild are all worked in the same way.
"""

import secrets
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ninelives.events.store.client import Store
from ninelives.projections.state import Status
from ninelives.projections.stored.generation import TIME_DIGITS, Generation, by_time, read_summaries
from ninelives.projections.stored.model import Change, ReadModel, Write, changed, expect, moves
from ninelives.projections.summary import Summary
from ninelives.service.accounts.accounts import Accounts
from ninelives.service.leagues.ratings.skills import Skill, after_game
from ninelives.service.leagues.ratings.stored import Result, StoredRatings

GAMES_A_STEP = 200
# The field of a generation's state that counts the steps, so that two workers cannot both save one.
_STEPS = "rating_steps"


class _Mark(NamedTuple):
    pool: str
    ending: str
    # Those of a game that a failover took back. No later game may name them.
    player_ids: str
    # So that a step removes only the marks that it has read.
    nonce: str

    def __str__(self) -> str:
        return " ".join(self)


class RatingsProjector(ReadModel):
    def __init__(self, store: Store, accounts: Accounts) -> None:
        super().__init__(store)
        self._accounts = accounts

    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterator[Write]:
        stored = StoredRatings(self._store, generation)
        yield from stored.cap.replacing(*changed(changes, _is_capped))[2]
        old, new = changed(changes, _is_rated)
        before, after = (
            {
                (index, by_time(summary.updated_ms, game_id))
                for game_id, summary in games.items()
                for index in (stored.endings(summary.app_id), *map(stored.history, summary.player_ids))
            }
            for games in (old, new)
        )
        yield from moves(before, after)
        for ending in {ending for _, ending in before} - {ending for _, ending in after}:
            yield stored.saving_result(ending, None)
        for game_id, summary in old.items():
            yield _marking(stored, summary.app_id, by_time(summary.updated_ms, game_id), summary.player_ids)
        for game_id, summary in new.items():
            yield _marking(stored, summary.app_id, by_time(summary.updated_ms, game_id))

    def deferred_writes(self, generation: Generation) -> list[Write]:
        stored = StoredRatings(self._store, generation)
        # A pool at random, so that a long sweep of one holds up no other.
        if (any_mark := self._store.call("ZRANDMEMBER", stored.marks)) is None:
            return []
        steps, pool = self._store.call("HGET", generation.state, _STEPS), any_mark.decode().partition(" ")[0]
        guard = [expect(generation.state, _STEPS, steps), ["HINCRBY", generation.state, _STEPS, "1"]]
        marks = [_Mark(*each.split(" ")) for each in self._first(stored.marks, f"[{pool} ", f"({pool}!")]
        if not marks:
            return guard
        endings = self._first(stored.endings(pool), f"[{marks[0].ending}", "+")
        left_at = endings.pop() if len(endings) > GAMES_A_STEP else None
        done = [mark for mark in marks if left_at is None or mark.ending < left_at]
        writes = [*guard, *(["ZREM", stored.marks, str(mark)] for mark in done)]
        if left_at:
            writes.append(_marking(stored, pool, left_at))
        named = {player_id for mark in done for player_id in mark.player_ids.split(",") if player_id}
        return [*writes, *self._rating(stored, pool, marks[0].ending, endings, left_at, named)]

    def _rating(
        self,
        stored: StoredRatings,
        pool: str,
        start: str,
        endings: list[str],
        left_at: str | None,
        named: set[str],
    ) -> Iterator[Write]:
        """Works out the games that ended from `start` on, up to the one at which this step leaves off."""
        summaries = read_summaries(self._store, stored.generation, [each[TIME_DIGITS:] for each in endings])
        # One that has changed since it was listed has left a mark of its own.
        games = {game_id: each for game_id, each in summaries.items() if _is_rated(each)}
        within_cap = stored.cap.within(games)
        player_ids = list(named.union(*(each.player_ids for each in games.values())))
        skills = self._skills_before(stored, player_ids, start)
        for game_id, summary in games.items():
            counted = not summary.voided and (game_id in within_cap or not _is_capped(summary))
            places = [place or 0 for place in summary.places or ()]
            before = [skills[each] for each in summary.player_ids]
            after = after_game(before, places) if counted else before
            skills.update(zip(summary.player_ids, after, strict=True))
            result = Result(summary.player_ids, places, summary.voided, counted, before, after)
            yield stored.saving_result(by_time(summary.updated_ms, game_id), result)
        # A player's rating changes once, when their last game has been gone through.
        if left_at:
            later = self._store.batch(
                [("ZLEXCOUNT", stored.history(each), f"[{left_at}", "+") for each in player_ids]
            )
            player_ids = [each for each, count in zip(player_ids, later, strict=True) if not count]
        barred = self._accounts.barred(player_ids)
        for player_id, old in stored.skills(player_ids).items():
            new = skills[player_id]
            yield stored.saving_skill(player_id, new)
            yield from stored.ranking(pool, player_id, old, Skill() if player_id in barred else new)

    def _skills_before(self, stored: StoredRatings, player_ids: list[str], ending: str) -> dict[str, Skill]:
        """Reads skills as they stood. A game just filed has no result yet, and its mark brings them back."""
        found = self._store.batch(
            [
                ("ZREVRANGEBYLEX", stored.history(each), f"({ending}", "-", "LIMIT", 0, 1)
                for each in player_ids
            ]
        )
        last = {
            player_id: each[0].decode() for player_id, each in zip(player_ids, found, strict=True) if each
        }
        results = stored.results(set(last.values()))
        return dict.fromkeys(player_ids, Skill()) | {
            player_id: result.after[result.player_ids.index(player_id)]
            for player_id, its_ending in last.items()
            if (result := results.get(its_ending))
        }

    def _first(self, index: str, start: str, end: str) -> list[str]:
        found = self._store.call("ZRANGEBYLEX", index, start, end, "LIMIT", 0, GAMES_A_STEP + 1)
        return [each.decode() for each in found]


def _marking(stored: StoredRatings, pool: str | None, ending: str, player_ids: Sequence[str] = ()) -> Write:
    return [
        "ZADD",
        stored.marks,
        "0",
        str(_Mark(pool or "", ending, ",".join(player_ids), secrets.token_hex(4))),
    ]


def _is_rated(summary: Summary) -> bool:
    return summary.rated and summary.status == Status.FINISHED


def _is_capped(summary: Summary) -> bool:
    """Whether the daily cap applies, as to quick matches. An app answers for the tables that it seats."""
    return _is_rated(summary) and not summary.hosted_by_app and not summary.tournament_id
