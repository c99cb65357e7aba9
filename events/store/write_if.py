"""Several writes to one slot in one step, on condition that nobody else has got in first."""

from collections.abc import Iterable

import orjson

from ninelives.events.store.client import Script, Store

_WRITE_IF = Script(__package__, "write_if")


def write_if(store: Store, key: str, field: str, was: str | bytes, writes: Iterable[list[str]]) -> bool:
    """`was` is empty for a field that must be absent. Each write has its one key second."""
    commands = list(writes)
    written = [key, *{command[1] for command in commands}]
    return bool(store.write(*_WRITE_IF(written, field, was, orjson.dumps(commands))))
