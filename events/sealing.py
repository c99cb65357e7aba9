"""Turns new events into entries of a chain."""

from collections.abc import Callable, Iterable

from ninelives.events.base import Event
from ninelives.events.canonical import digest
from ninelives.events.chain import Entry, Head, entry_hash
from ninelives.events.codec import encode

# Gives that many unguessable bytes. It is an argument so that a simulation can be seeded.
Entropy = Callable[[int], bytes]
SALT_BYTES = 16


def seal(game_id: str, head: Head, timed: Iterable[tuple[int, Event]], entropy: Entropy) -> list[Entry]:
    """Chain `(at_ms, event)` pairs on to `head`."""
    seq, prev = head
    entries = []
    for at_ms, event in timed:
        seq += 1
        data, hidden = encode(event)
        entry: Entry = {
            "seq": seq,
            "type": event.TYPE,
            "v": event.v,
            "at_ms": at_ms,
            "data": data,
            "secret": None,
            "sealed": None,
            "hash": "",
        }
        if hidden:
            salt = entropy(SALT_BYTES).hex()
            entry["secret"] = {"seen_by": list(event.seen_by), "salt": salt, "data": hidden}
            entry["sealed"] = digest(entry["secret"])
        entry["hash"] = prev = entry_hash(game_id, prev, entry)
        entries.append(entry)
    return entries
