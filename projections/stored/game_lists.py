"""Lists of games: by status, by player or app, and the lobbies and running games that are open to all."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ninelives.projections.state import OVER, Status
from ninelives.projections.stored.generation import (
    MAX_TIME_MS,
    TIME_DIGITS,
    Generation,
    by_time,
    current_generation,
    read_summaries,
)
from ninelives.projections.stored.model import Change, Page, Paging, ReadModel, Write, moves, next_cursor
from ninelives.projections.summary import Summary

Listed = tuple[str, Summary]
# A filter that matches little gives a short page and a cursor, rather than reading on without bound.
MAX_SCANNED = 1_000
_SCAN_STEP = 100
_RUNNING = (Status.PLAYING, Status.PAUSED)


class GameFilter(NamedTuple):
    statuses: Sequence[Status] = tuple(Status)
    player_id: str | None = None
    app_id: str | None = None
    since_ms: int = 0
    until_ms: int = MAX_TIME_MS
    also: Callable[[Summary], bool] = lambda summary: True
    label: str | None = None

    def admits(self, summary: Summary) -> bool:
        return (
            summary.status in self.statuses
            and self.app_id in (None, summary.app_id)
            and self.label in (None, summary.label)
            and self.also(summary)
        )


class GameLists(ReadModel):
    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterator[Write]:
        for game_id, old, new, _ in changes:
            if old is None:
                yield from moves(set(), _places(generation, game_id, new))
            elif (old.status, old.player_ids, old.listed_ms) != (new.status, new.player_ids, new.listed_ms):
                yield from moves(_places(generation, game_id, old), _places(generation, game_id, new))

    def games(self, wanted: GameFilter, paging: Paging) -> Page[Listed]:
        """Lists the games that a filter admits, newest first."""

        def read(generation: Generation) -> Page[Listed]:
            if wanted.label and wanted.app_id and not wanted.player_id:
                indexes = {generation.key("label", wanted.app_id, wanted.label)}
            elif owner := wanted.player_id or wanted.app_id:
                indexes = {_games_of(generation, owner, status in OVER) for status in wanted.statuses}
            else:
                indexes = {generation.key("status", status) for status in wanted.statuses}
            return self._newest(generation, indexes, wanted, paging)

        return self._from_current(read)

    def lobbies(self, app_id: str | None, paging: Paging, rated: bool = False) -> Page[Listed]:
        """Lists public lobbies with a free seat, newest first. The rated ones are for quick match alone."""
        return self._from_current(
            lambda each: self._newest(each, {_lobbies(each, app_id, rated)}, GameFilter(), paging)
        )

    def to_watch(self, app_id: str | None, paging: Paging) -> Page[Listed]:
        """Lists public games that are being played, newest first."""
        return self._from_current(
            lambda each: self._newest(each, {_watchable(each, app_id)}, GameFilter(_RUNNING), paging)
        )

    def every_open_game(self, player_id: str) -> dict[str, Summary]:
        return dict(self.open_games(player_id, Paging(None, sys.maxsize)).items)

    def summaries(self, game_ids: list[str]) -> dict[str, Summary]:
        generation = current_generation(self._store) if game_ids else None
        return read_summaries(self._store, generation, game_ids) if generation else {}

    def open_games(self, player_id: str, paging: Paging) -> Page[Listed]:
        """Lists a player's open games, those that wait for them first. They are few, so are sorted here."""

        def place(game_id: str, summary: Summary) -> str:
            waiting = summary.player_ids.index(player_id) in summary.waiting_for
            return f"{int(not waiting)}{by_time(summary.created_ms, game_id)}"

        def read(generation: Generation) -> Page[Listed]:
            members = self._store.call("ZRANGE", _games_of(generation, player_id, over=False), 0, -1)
            found = read_summaries(
                self._store, generation, [member[TIME_DIGITS:].decode() for member in members]
            )
            placed = {
                place(*each): each
                for each in found.items()
                if player_id in each[1].player_ids and not each[1].over
            }
            rest = sorted(key for key in placed if key > (paging.cursor or ""))
            return Page([placed[key] for key in rest[: paging.limit]], next_cursor(rest, paging))

        return self._from_current(read)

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
                # The index is of another app, or of its player. A cursor would tell when they played.
                if summary and wanted.app_id not in (None, summary.app_id):
                    return Page([], None)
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
    """Gives a cursor between two members. It shows little of `passed`, which may name a hidden game."""
    return next(passed[:size] for size in range(1, len(passed) + 1) if passed[:size] > coming[:size])


def _places(generation: Generation, game_id: str, summary: Summary) -> set[tuple[str, str]]:
    owners = [*summary.humans.values(), *([summary.app_id] if summary.app_id else [])]
    indexes = [
        generation.key("status", summary.status),
        *(_games_of(generation, each, summary.over) for each in owners),
    ]
    open_to_all = summary.public and not summary.hosted_by_app and not summary.tournament_id
    if summary.status == Status.LOBBY and open_to_all and len(summary.player_ids) < summary.max_players:
        indexes.append(_lobbies(generation, summary.app_id, summary.rated))
    if summary.label and summary.app_id:
        indexes.append(generation.key("label", summary.app_id, summary.label))
    if summary.public and summary.status in _RUNNING:
        indexes.append(_watchable(generation, summary.app_id))
    return {(index, by_time(summary.listed_ms, game_id)) for index in indexes}


def _lobbies(generation: Generation, app_id: str | None, rated: bool) -> str:
    return generation.key("rated-lobbies" if rated else "lobbies", app_id or "")


def _watchable(generation: Generation, app_id: str | None) -> str:
    return generation.key("watch", app_id or "")


def _games_of(generation: Generation, player_or_app_id: str, over: bool) -> str:
    return generation.key("over" if over else "open", player_or_app_id)
