"""Groups values by key on disk, so that the report's memory does not grow with the players."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from typing import Generic, TypeVar

from msgspec import msgpack

K = TypeVar("K")
V = TypeVar("V")


class Groups(Generic[K, V]):
    def __init__(self, database: sqlite3.Connection, table: str, key: type[K], value: type[V]) -> None:
        self._database, self._table = database, table
        self._keys, self._values = msgpack.Decoder(key), msgpack.Decoder(value)
        database.execute(f"CREATE TABLE {table} (key, value)")

    def add(self, key: K, value: V) -> None:
        row = msgpack.encode(key), msgpack.encode(value)
        self._database.execute(f"INSERT INTO {self._table} VALUES (?, ?)", row)

    def __len__(self) -> int:
        [(count,)] = self._database.execute(f"SELECT COUNT(DISTINCT key) FROM {self._table}")
        return int(count)

    def __iter__(self) -> Iterator[tuple[K, Iterator[V]]]:
        """Gives each key with its values, which must be read before the next key is."""
        rows = self._database.execute(f"SELECT key, value FROM {self._table} ORDER BY key, rowid")
        for key, group in groupby(rows, lambda row: row[0]):
            yield self._keys.decode(key), (self._values.decode(value) for _, value in group)
