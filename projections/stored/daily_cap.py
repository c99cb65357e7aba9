"""The cap on how many games of the very same players count in a day.

Two accounts can find each other in a quiet queue, and must not be able to feed one of them. The earliest
games to end are those that count, in whatever order their news comes. A voided one uses up its share too.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import orjson

from ninelives.events.canonical import digest
from ninelives.events.store.client import Store
from ninelives.projections.stored.generation import TIME_DIGITS, by_time
from ninelives.projections.stored.model import Write, expect
from ninelives.projections.summary import Summary

MAX_SAME_TABLE_A_DAY = 5
_DAY_MS = 24 * 3_600_000
# Finished games, by id.
Games = Mapping[str, Summary]


class DailyCap(NamedTuple):
    """`key` is a hash. For each set of players and day, it lists the endings that are within the cap."""

    store: Store
    key: str

    def within(self, games: Games) -> set[str]:
        """Those of the games that count."""
        return _game_ids(map(_endings, self._read(games.values()).values())) & games.keys()

    def replacing(self, old: Games, new: Games) -> tuple[set[str], set[str], list[Write]]:
        """The games that count at these tables before the change and after it, and the writes for it."""
        stored = self._read([*old.values(), *new.values()])
        tables = {table: set(_endings(packed)) for table, packed in stored.items()}
        for game_id, summary in old.items():
            tables[_table_of(summary)].discard(by_time(summary.updated_ms, game_id))
        for game_id, summary in new.items():
            tables[_table_of(summary)].add(by_time(summary.updated_ms, game_id))
        kept = {table: sorted(endings)[:MAX_SAME_TABLE_A_DAY] for table, endings in tables.items()}
        writes = [expect(self.key, *each) for each in stored.items()]
        writes += [
            ["HSET", self.key, table, orjson.dumps(endings).decode()]
            if endings
            else ["HDEL", self.key, table]
            for table, endings in kept.items()
        ]
        return _game_ids(map(_endings, stored.values())), _game_ids(kept.values()), writes

    def _read(self, summaries: Iterable[Summary]) -> dict[str, bytes | None]:
        tables = list(set(map(_table_of, summaries)))
        return dict(zip(tables, self.store.call("HMGET", self.key, *tables) if tables else [], strict=True))


def _table_of(summary: Summary) -> str:
    return digest([summary.updated_ms // _DAY_MS, sorted(summary.player_ids)])[:20]


def _endings(packed: bytes | None) -> list[str]:
    return list(orjson.loads(packed or "[]"))


def _game_ids(tables: Iterable[list[str]]) -> set[str]:
    return {ending[TIME_DIGITS:] for endings in tables for ending in endings}
