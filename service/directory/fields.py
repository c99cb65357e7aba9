"""Bounded hashes whose fields callers add and delete, as with tokens and webhooks."""

from enum import StrEnum
from typing import Any, TypeVar, cast

import orjson

from ninelives.events.store.client import Script, Store
from ninelives.service.directory.claims import REPLAYABLE_MS

T = TypeVar("T")
_AMEND = Script(__package__, "amend")
_STRIKE = Script(__package__, "strike")


class Amended(StrEnum):
    OK = "ok"
    FULL = "full"
    GONE = "gone"


def amend(
    store: Store, key: str, field: str, value: str | bytes, most_fields: int, must_exist: bool
) -> Amended:
    command = _AMEND([key, _struck_out(key, field)], field, value, most_fields, int(must_exist))
    return Amended(store.write(*command).decode())


def strike(store: Store, key: str, field: str) -> None:
    store.write(*_STRIKE([key, _struck_out(key, field)], field, REPLAYABLE_MS))


def unpacked(kind: type[T], packed: bytes) -> T:
    """Leaves out what a later release has added, so that the two can run side by side."""
    known = cast("Any", kind)._fields
    return kind(**{name: value for name, value in orjson.loads(packed).items() if name in known})


def _struck_out(key: str, field: str) -> str:
    return f"nl:struck:{key}:{field}"
