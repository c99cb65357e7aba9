"""The random stream, version 1. docs/record.md specifies it, and stored games depend on every byte."""

import hmac
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import count
from struct import unpack
from typing import TypeVar

from ninelives.events.canonical import canonical

RANDOM_VERSION = 1
T = TypeVar("T")


class Purpose(StrEnum):
    DEAL = "deal"
    PILE = "pile"
    FIRST_SEAT = "first_seat"
    SHUFFLE = "shuffle"
    STEAL = "steal"
    GIFT = "gift"
    PLACEMENT = "placement"


class Chance:
    def __init__(
        self, server_seed: str, game_id: str, seeds: Sequence[str], purpose: Purpose, use: int
    ) -> None:
        label = [f"ninelives-random/{RANDOM_VERSION}", game_id, seeds, purpose, use]
        self._words = _words(bytes.fromhex(server_seed), label)

    def below(self, bound: int) -> int:
        # Words past the last whole multiple of the bound would favour the low results.
        limit = 2**32 - 2**32 % bound
        while (word := next(self._words)) >= limit:
            pass
        return word % bound

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return tuple(order)


def _words(key: bytes, label: Sequence[object]) -> Iterator[int]:
    for block in count():
        yield from unpack(">8I", hmac.digest(key, canonical([*label, block]), "sha256"))
