"""Pages of the read models."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from ninelives.events.store.client import Store
from ninelives.projections.state import OVER, Status
from ninelives.projections.stored.generation import (
    MAX_TIME_MS,
    TIME_DIGITS,
    Generation,
    Order,
    Tally,
    by_time,
    current_generation,
    read_summaries,
    read_tallies,
)
from ninelives.projections.summary import Summary

T = TypeVar("T")
Listed = tuple[str, Summary]
# A filter that matches little gives a short page and a cursor, rather than reading on without bound.
MAX_SCANNED = 1_000
_SCAN_STEP = 100


class Paging(NamedTuple):
    cursor: str | None
    limit: int


class Page(NamedTuple, Generic[T]):
    items: list[T]
    next_cursor: str | None


class GameFilter(NamedTuple):
    statuses: Sequence[Status] = tuple(Status)
    player_id: str | None = None
    app_id: str | None = None
    since_ms: int = 0
    until_ms: int = MAX_TIME_MS
    also: Callable[[Summary], bool] = lambda summary: True

    def admits(self, summary: Summary) -> bool:
        return (
            summary.status in self.statuses and self.app_id in (None, summary.app_id) and self.also(summary)
        )


class Queries:
    def __init__(self, store: Store) -> None:
        self._store = store

    def games(self, wanted: GameFilter, paging: Paging) -> Page[Listed]:
        """Newest first."""

        def read(generation: Generation) -> Page[Listed]:
            if owner := wanted.player_id or wanted.app_id:
                indexes = {generation.games_of(owner, status in OVER) for status in wanted.statuses}
            else:
                indexes = {generation.with_status(status) for status in wanted.statuses}
            return self._newest(generation, indexes, wanted, paging)

        return self._from_current(read)

    def lobbies(self, app_id: str | None, paging: Paging) -> Page[Listed]:
        """Public lobbies with a free seat, newest first."""
        return self._from_current(
            lambda each: self._newest(each, {each.lobbies(app_id)}, GameFilter(), paging)
        )

    def open_games(self, player_id: str, paging: Paging) -> Page[Listed]:
        """Those waiting on the player first. They are few, so they are sorted here and not at each move."""

        def place(game_id: str, summary: Summary) -> str:
            waiting = summary.player_ids.index(player_id) in summary.waiting_for
            return f"{int(not waiting)}{by_time(summary.created_ms, game_id)}"

        def read(generation: Generation) -> Page[Listed]:
            members = self._store.call("ZRANGE", generation.games_of(player_id, over=False), 0, -1)
            found = read_summaries(
                self._store, generation, [member[TIME_DIGITS:].decode() for member in members]
            )
            placed = {
                place(*each): each
                for each in found.items()
                if player_id in each[1].player_ids and not each[1].over
            }
            rest = sorted(key for key in placed if key > (paging.cursor or ""))
            return Page([placed[key] for key in rest[: paging.limit]], _cursor(rest, paging))

        return self._from_current(read)

    def standings(self, app_id: str | None, order: Order, paging: Paging) -> Page[tuple[int, str, Tally]]:
        """Rank, player id and statistics, best first."""

        def read(generation: Generation) -> Page[tuple[int, str, Tally]]:
            index = generation.standings(app_id, order)
            members = self._ascending(index, paging)
            shown = [member.partition(".") for member in members[: paging.limit]]
            # Players with the same record share a rank.
            ahead = self._store.batch([("ZLEXCOUNT", index, "-", f"({record}") for record, _, _ in shown])
            tallies = read_tallies(self._store, generation, [player_id for _, _, player_id in shown])
            return Page(
                [(count + 1, *each) for count, each in zip(ahead, tallies.items(), strict=True)],
                _cursor(members, paging),
            )

        return self._from_current(read)

    def disputes(self, ruled: bool, paging: Paging) -> Page[tuple[str, str]]:
        """Game id and dispute id, oldest first."""

        def read(generation: Generation) -> Page[tuple[str, str]]:
            members = self._ascending(generation.disputes(ruled), paging)
            ids = [member[TIME_DIGITS:].partition(".") for member in members[: paging.limit]]
            return Page([(game_id, dispute_id) for game_id, _, dispute_id in ids], _cursor(members, paging))

        return self._from_current(read)

    def tally(self, player_id: str) -> Tally:
        page = self._from_current(
            lambda each: Page([read_tallies(self._store, each, [player_id])[player_id]], None)
        )
        return page.items[0] if page.items else Tally()

    def _from_current(self, read: Callable[[Generation], Page[T]]) -> Page[T]:
        generation = current_generation(self._store)
        if generation is None:
            return Page([], None)
        page = read(generation)
        # A rebuild may have switched over, and begun to delete what was just read.
        latest = current_generation(self._store)
        return page if latest in (None, generation) else read(latest or generation)

    def _ascending(self, index: str, paging: Paging) -> list[str]:
        start = f"({paging.cursor}" if paging.cursor else "-"
        return [
            each.decode()
            for each in self._store.call("ZRANGEBYLEX", index, start, "+", "LIMIT", 0, paging.limit + 1)
        ]

    def _newest(
        self, generation: Generation, indexes: set[str], wanted: GameFilter, paging: Paging
    ) -> Page[Listed]:
        cursor = min(paging.cursor or "~", by_time(wanted.until_ms))
        items: dict[str, Summary] = {}
        step, scanned = paging.limit + 1, 0
        while True:
            commands = [
                ("ZREVRANGEBYLEX", index, f"({cursor}", f"[{by_time(wanted.since_ms)}", "LIMIT", 0, step)
                for index in indexes
            ]
            members = sorted(
                {each.decode() for found in self._store.batch(commands) for each in found}, reverse=True
            )[:step]
            summaries = read_summaries(self._store, generation, [member[TIME_DIGITS:] for member in members])
            for member in members:
                summary = summaries.get(game_id := member[TIME_DIGITS:])
                admitted = summary and wanted.admits(summary)
                if scanned == MAX_SCANNED or (admitted and len(items) == paging.limit):
                    return Page(list(items.items()), _between(cursor, member))
                if summary and admitted:
                    items[game_id] = summary
                cursor, scanned = member, scanned + 1
            if len(members) < step:
                return Page(list(items.items()), None)
            step = max(step, _SCAN_STEP)


def _between(passed: str, coming: str) -> str:
    """No more of `passed` than it takes to tell them apart: it may name a game that is hidden."""
    return next(passed[:size] for size in range(1, len(passed) + 1) if passed[:size] > coming[:size])


def _cursor(members: list[str], paging: Paging) -> str | None:
    return members[paging.limit - 1] if len(members) > paging.limit else None
