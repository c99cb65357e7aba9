"""Each player's statistics, and the standings that they give."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import orjson

from ninelives.events.store.client import Store
from ninelives.projections.state import Status
from ninelives.projections.stored.generation import Generation
from ninelives.projections.stored.model import (
    Change,
    Page,
    Paging,
    ReadModel,
    Write,
    expect,
    moves,
    next_cursor,
)
from ninelives.projections.summary import Summary

_MAX_COUNT = 16**8 - 1
# Picks some of these players.
Among = Callable[[list[str]], set[str]]


class Order(StrEnum):
    WINS = "wins"
    PLAYED = "played"


class Tally(NamedTuple):
    """A player's statistics. Voided games count nowhere, and only the first three rank a player."""

    played: int = 0
    won: int = 0
    conceded: int = 0
    played_with_bots: int = 0
    won_with_bots: int = 0


class Standings(ReadModel):
    def __init__(self, store: Store, erased_among: Among, suspended_among: Among) -> None:
        super().__init__(store)
        self._erased_among = erased_among
        self._suspended_among = suspended_among

    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterator[Write]:
        credited = [(each.new.app_id, credits_of(each.old), credits_of(each.new)) for each in changes]
        player_ids = list({player_id for _, lost, gained in credited for player_id in lost | gained})
        stored, erased = self._stored(generation, player_ids), self._erased_among(player_ids)
        yield from (expect(generation.key("tallies"), *each) for each in stored.items())
        tallies = {player_id: _tally_from(packed) for player_id, packed in stored.items()}
        suspended = self._suspended_among(player_ids)
        for app_id, lost, gained in credited:
            for player_id in lost | gained:
                before = tallies[player_id]
                parts = zip(before, lost.get(player_id, Tally()), gained.get(player_id, Tally()), strict=True)
                after = (
                    Tally()
                    if player_id in erased
                    else Tally(*(had - less + more for had, less, more in parts))
                )
                yield from _replacing(
                    generation, app_id, player_id, before, after, player_id not in suspended
                )
                tallies[player_id] = after

    def erasing(self, generation: Generation, app_id: str | None, player_id: str) -> Iterator[Write]:
        return _replacing(
            generation, app_id, player_id, self._tallies(generation, [player_id])[player_id], Tally()
        )

    def relisting(self, generation: Generation, app_id: str | None, player_id: str) -> Iterator[Write]:
        """A suspended player keeps their statistics, and has no rank."""
        ranks = _ranks(generation, app_id, player_id, self._tallies(generation, [player_id])[player_id])
        barred = self._erased_among([player_id]) or self._suspended_among([player_id])
        return moves(ranks, set()) if barred else moves(set(), ranks)

    def ranked(self, app_id: str | None, order: Order, paging: Paging) -> Page[tuple[int, str, Tally]]:
        """Rank, player id and statistics, best first."""

        def read(generation: Generation) -> Page[tuple[int, str, Tally]]:
            index = _index(generation, app_id, order)
            members = self._ascending(index, paging)
            shown = [member.partition(".") for member in members[: paging.limit]]
            # Players with the same record share a rank.
            ahead = self._store.batch([("ZLEXCOUNT", index, "-", f"({record}") for record, _, _ in shown])
            tallies = self._tallies(generation, [player_id for _, _, player_id in shown])
            return Page(
                [(count + 1, *each) for count, each in zip(ahead, tallies.items(), strict=True)],
                next_cursor(members, paging),
            )

        return self._from_current(read)

    def tally(self, player_id: str) -> Tally:
        page = self._from_current(lambda each: Page([self._tallies(each, [player_id])[player_id]], None))
        return page.items[0] if page.items else Tally()

    def _tallies(self, generation: Generation, player_ids: list[str]) -> dict[str, Tally]:
        return {key: _tally_from(packed) for key, packed in self._stored(generation, player_ids).items()}

    def _stored(self, generation: Generation, player_ids: list[str]) -> dict[str, bytes | None]:
        found = self._store.call("HMGET", generation.key("tallies"), *player_ids) if player_ids else []
        return dict(zip(player_ids, found, strict=True))


def _tally_from(packed: bytes | None) -> Tally:
    return Tally(*orjson.loads(packed or "[]")[: len(Tally._fields)])


def credits_of(summary: Summary | None) -> dict[str, Tally]:
    """What a game adds to each of its players' statistics."""
    if summary is None or summary.status != Status.FINISHED or summary.voided:
        return {}
    return {
        player_id: Tally(played_with_bots=1, won_with_bots=int(seat == summary.winner))
        if summary.bots
        else Tally(played=1, won=int(seat == summary.winner), conceded=int(seat in summary.conceded))
        for seat, player_id in summary.humans.items()
    }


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
    if not tally.played:
        return set()
    return {(_index(generation, app_id, order), f"{record_of(tally, order)}.{player_id}") for order in Order}


def record_of(tally: Tally, order: Order) -> str:
    """Sorts the best first. Among equal wins, fewer games is better; among equal games, more wins."""
    most_won, most_played = f"{_MAX_COUNT - tally.won:08x}", f"{_MAX_COUNT - tally.played:08x}"
    return f"{most_won}{tally.played:08x}" if order is Order.WINS else most_played + most_won


def _index(generation: Generation, app_id: str | None, order: Order) -> str:
    return generation.key("standings", order, app_id or "")
