"""Bounded hashes whose fields callers add and delete, as with tokens and webhooks."""

from enum import StrEnum
from typing import Any, TypeVar, cast

import orjson

from ninelives.events.store.claims import REPLAYABLE_MS
from ninelives.events.store.client import Script, Store
from ninelives.events.store.node import Command
from ninelives.events.store.write_if import write_if

T = TypeVar("T")
_SET_FIELD = Script(__package__, "set_field")


class FieldSet(StrEnum):
    OK = "ok"
    FULL = "full"
    GONE = "gone"


def set_field(
    store: Store, key: str, field: str, value: str | bytes, most_fields: int, must_exist: bool
) -> FieldSet:
    command = _SET_FIELD([key, _tombstone(key, field)], field, value, most_fields, int(must_exist))
    return FieldSet(store.write(*command).decode())


def delete_field(store: Store, key: str, field: str) -> None:
    """Deletes a field, and remembers it for as long as the request that set it can be replayed."""
    writes: list[Command] = [("HDEL", key, field), ("SET", _tombstone(key, field), "", "PX", REPLAYABLE_MS)]
    write_if(store, [(("HEXISTS", key, field), 1)], writes)


def unpacked(kind: type[T], packed: bytes) -> T:
    """Leaves out what a later release has added, so that the two can run side by side."""
    known = cast("Any", kind)._fields
    return kind(**{name: value for name, value in orjson.loads(packed).items() if name in known})


def _tombstone(key: str, field: str) -> str:
    return f"nl:struck:{key}:{field}"
