"""Each player's statistics, and the standings that they give.

An app's games all count in its standings. Anyone can make accounts among the open sign-ups, so there only
public games count, and only within the daily cap.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import orjson

from ninelives.events.store.client import Store
from ninelives.projections.state import Status
from ninelives.projections.stored.daily_cap import DailyCap, Games
from ninelives.projections.stored.generation import Generation, read_summaries
from ninelives.projections.stored.model import (
    Change,
    Page,
    Paging,
    ReadModel,
    Write,
    changed,
    expect,
    moves,
    next_cursor,
)
from ninelives.projections.stored.pages import batches
from ninelives.projections.summary import Summary

_MAX_COUNT = 16**8 - 1
# Picks some of these players.
Among = Callable[[list[str]], set[str]]


class Order(StrEnum):
    WINS = "wins"
    PLAYED = "played"


class Tally(NamedTuple):
    """A player's statistics. Voided games count nowhere."""

    played: int = 0
    won: int = 0
    conceded: int = 0
    played_with_bots: int = 0
    won_with_bots: int = 0
    # Those among `played` and `won` that count in no standings.
    played_unranked: int = 0
    won_unranked: int = 0

    def plus(self, other: "Tally", sign: int = 1) -> "Tally":
        return Tally(*(own + sign * more for own, more in zip(self, other, strict=True)))

    @property
    def score(self) -> "Score":
        return Score(self.played - self.played_unranked, self.won - self.won_unranked)


class Score(NamedTuple):
    """What ranks a player."""

    played: int
    won: int


class Standings(ReadModel):
    def __init__(self, store: Store, erased_among: Among, suspended_among: Among) -> None:
        super().__init__(store)
        self._erased_among = erased_among
        self._suspended_among = suspended_among

    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterator[Write]:
        was_within, within, writes = self._cap(generation).replacing(*changed(changes, _is_capped))
        yield from writes
        old, new = changed(changes, lambda summary: summary.status == Status.FINISHED)
        # News of a game that ended earlier can push another out of the cap.
        pushed_out = read_summaries(self._store, generation, list(was_within - within - old.keys()))
        lost, gained = _credits(old | pushed_out, was_within), _credits(new | pushed_out, within)
        app_ids = {
            player_id: each.app_id for each in (*old.values(), *new.values()) for player_id in each.player_ids
        }
        player_ids = list(lost | gained)
        stored, erased = self._stored(generation, player_ids), self._erased_among(player_ids)
        suspended = self._suspended_among(player_ids)
        for player_id, packed in stored.items():
            before = _tally_from(packed)
            after = before.plus(gained.get(player_id, Tally())).plus(lost.get(player_id, Tally()), -1)
            yield expect(generation.key("tallies"), player_id, packed)
            yield from _replacing(
                generation,
                app_ids[player_id],
                player_id,
                before,
                Tally() if player_id in erased else after,
                player_id not in suspended,
            )

    def tallies_over(self, games: Games) -> dict[str, Tally]:
        """What these games add to each of their players' statistics."""
        capped = {game_id: each for game_id, each in games.items() if _is_capped(each)}
        within = self._from_current(lambda each: Page(list(self._cap(each).within(capped)), None))
        return _credits(games, set(within.items))

    def erasing(self, generation: Generation, app_id: str | None, player_id: str) -> Iterator[Write]:
        return _replacing(
            generation, app_id, player_id, self._tallies(generation, [player_id])[player_id], Tally()
        )

    def relisting(self, generation: Generation, app_id: str | None, player_id: str) -> Iterator[Write]:
        """Takes away a suspended player's rank, or gives it back. They keep their statistics."""
        ranks = _ranks(generation, app_id, player_id, self._tallies(generation, [player_id])[player_id])
        barred = self._erased_among([player_id]) or self._suspended_among([player_id])
        return moves(ranks, set()) if barred else moves(set(), ranks)

    def ranked(self, app_id: str | None, order: Order, paging: Paging) -> Page[tuple[int, str, Score]]:
        """Lists each rank with its player id and score, best first."""

        def read(generation: Generation) -> Page[tuple[int, str, Score]]:
            index = _index(generation, app_id, order)
            members = next(batches(self._store, index, paging), [])
            shown = [member.partition(".") for member in members[: paging.limit]]
            # Players with the same record share a rank.
            ahead = self._store.batch([("ZLEXCOUNT", index, "-", f"({record}") for record, _, _ in shown])
            tallies = self._tallies(generation, [player_id for _, _, player_id in shown])
            rows = [(count + 1, key, tallies[key].score) for count, key in zip(ahead, tallies, strict=True)]
            return Page(rows, next_cursor(members, paging))

        return self._from_current(read)

    def tally(self, player_id: str) -> Tally:
        page = self._from_current(lambda each: Page([self._tallies(each, [player_id])[player_id]], None))
        return page.items[0] if page.items else Tally()

    def _cap(self, generation: Generation) -> DailyCap:
        return DailyCap(self._store, generation.key("standings-cap"))

    def _tallies(self, generation: Generation, player_ids: list[str]) -> dict[str, Tally]:
        return {key: _tally_from(packed) for key, packed in self._stored(generation, player_ids).items()}

    def _stored(self, generation: Generation, player_ids: list[str]) -> dict[str, bytes | None]:
        found = self._store.call("HMGET", generation.key("tallies"), *player_ids) if player_ids else []
        return dict(zip(player_ids, found, strict=True))


def _tally_from(packed: bytes | None) -> Tally:
    return Tally(*orjson.loads(packed or "[]")[: len(Tally._fields)])


def _is_capped(summary: Summary) -> bool:
    return summary.status == Status.FINISHED and not summary.app_id and summary.public and not summary.bots


def _credits(games: Games, within_cap: set[str]) -> dict[str, Tally]:
    """Adds up what finished games give each of their players."""
    tallies: dict[str, Tally] = {}
    for game_id, summary in games.items():
        unranked = int(not summary.app_id and game_id not in within_cap)
        for seat, player_id in () if summary.voided else summary.humans.items():
            won = int(seat == summary.winner)
            credit = (
                Tally(played_with_bots=1, won_with_bots=won)
                if summary.bots
                else Tally(1, won, int(seat in summary.conceded), 0, 0, unranked, unranked * won)
            )
            tallies[player_id] = tallies.get(player_id, Tally()).plus(credit)
    return tallies


def _replacing(
    generation: Generation, app_id: str | None, player_id: str, old: Tally, new: Tally, ranked: bool = True
) -> Iterator[Write]:
    if any(new):
        yield ["HSET", generation.key("tallies"), player_id, orjson.dumps(tuple(new)).decode()]
    else:
        yield ["HDEL", generation.key("tallies"), player_id]
    yield from moves(
        *(_ranks(generation, app_id, player_id, each) for each in (old, new if ranked else Tally()))
    )


def _ranks(generation: Generation, app_id: str | None, player_id: str, tally: Tally) -> set[tuple[str, str]]:
    if not (score := tally.score).played:
        return set()
    return {(_index(generation, app_id, order), f"{record_of(score, order)}.{player_id}") for order in Order}


def record_of(score: Score, order: Order) -> str:
    """Sorts the best first. Among equal wins, fewer games is better; among equal games, more wins."""
    most_won, most_played = f"{_MAX_COUNT - score.won:08x}", f"{_MAX_COUNT - score.played:08x}"
    return f"{most_won}{score.played:08x}" if order is Order.WINS else most_played + most_won


def _index(generation: Generation, app_id: str | None, order: Order) -> str:
    return generation.key("standings", order, app_id or "")
