"""Several writes to one slot in one step, on condition that nobody else has got in first."""

from collections.abc import Iterable, Sequence
from typing import Any

from ninelives.events.store.client import Arg, Script, Store

# A command that reads one value, and the reply that it must give. None stands for a missing value.
Condition = tuple[Sequence[Arg], Arg | None]

_WRITE_IF = Script(__package__, "write_if")
_WRITE_DERIVED_IF = Script(__package__, "write_if", flags="allow-oom")


def field_is(key: str, field: str, value: Arg | None) -> Condition:
    return ("HGET", key, field), value


def write_if(
    store: Store, conditions: Sequence[Condition], writes: Iterable[Sequence[Arg]], derived: bool = False
) -> list[Any] | None:
    """Makes the writes and gives their replies; or gives None, with nothing written, if a condition fails.

    Each command has its key second. `derived` is for data that can be worked out again: it is written even
    to a full Redis, since clean-up may wait behind it, and no replica is waited for.
    """
    words: list[Arg] = [len(conditions)]
    keys = set()
    for read, reply in conditions:
        words += (len(read), *read, "" if reply is None else reply)
        keys.add(str(read[1]))
    for write in writes:
        words += (len(write), *write)
        keys.add(str(write[1]))
    # Every key is declared, so that a cluster refuses the whole step while their slot is moving.
    send, script = (store.call, _WRITE_DERIVED_IF) if derived else (store.write, _WRITE_IF)
    replies: list[Any] | None = send(*script(list(keys), *words))
    return replies
