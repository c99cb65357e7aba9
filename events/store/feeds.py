"""The partition feeds: a line for each append, which read models and webhooks follow."""

from collections.abc import Mapping
from typing import NamedTuple

from ninelives.events.store import keys
from ninelives.events.store.client import Store, pairs

START = "0-0"


class Line(NamedTuple):
    partition: int
    position: str
    game_id: str
    facts: bytes

    @property
    def at_ms(self) -> int:
        return order_of(self.position)[0]


def order_of(position: str) -> tuple[int, int]:
    at_ms, _, count = position.partition("-")
    return int(at_ms), int(count)


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store = store

    def after(self, checkpoints: Mapping[int, str], most_each: int) -> list[Line]:
        """A server that is away holds up only its own partitions."""
        commands = [
            ("XRANGE", keys.feed(partition), f"({position}", "+", "COUNT", most_each)
            for partition, position in checkpoints.items()
        ]
        lines = []
        for partition, found in zip(checkpoints, self._store.batch(commands, partial=True), strict=True):
            for position, flat in found or ():
                fields = pairs(flat)
                game_id = fields.get("game", b"").decode(errors="replace")
                lines.append(Line(partition, position.decode(), game_id, fields.get("facts", b"")))
        return lines

    def ends(self, partitions: range) -> dict[int, str]:
        commands = [("XREVRANGE", keys.feed(partition), "+", "-", "COUNT", 1) for partition in partitions]
        lasts = zip(partitions, self._store.batch(commands), strict=True)
        return {partition: last[0][0].decode() if last else START for partition, last in lasts}

    def trim(self, read_up_to: Mapping[int, str]) -> None:
        commands = []
        for partition, position in read_up_to.items():
            at_ms, count = order_of(position)
            commands.append(("XTRIM", keys.feed(partition), "MINID", f"{at_ms}-{count + 1}"))
        self._store.batch(commands, partial=True)
