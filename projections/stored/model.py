"""What a stored read model is: writes for each batch of changes, and queries of the current generation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from ninelives.events.store.client import Store
from ninelives.projections.feed_payload import DisputeSummary
from ninelives.projections.stored.generation import Generation, current_generation
from ninelives.projections.summary import Summary

T = TypeVar("T")
# A Redis command whose one key comes second.
Write = list[str]
EXPECT = "EXPECT"


class Change(NamedTuple):
    """News of one game. If its summary came twice, or after a newer one, `new` is `old`."""

    game_id: str
    old: Summary | None
    new: Summary
    disputes: list[DisputeSummary]


def changed(
    changes: Iterable[Change], wanted: Callable[[Summary], bool]
) -> tuple[dict[str, Summary], dict[str, Summary]]:
    """The wanted summaries that go, and those that come, by game."""
    news = [each for each in changes if each.new is not each.old]
    return (
        {each.game_id: each.old for each in news if each.old and wanted(each.old)},
        {each.game_id: each.new for each in news if wanted(each.new)},
    )


class Paging(NamedTuple):
    cursor: str | None
    limit: int


class Page(NamedTuple, Generic[T]):
    items: list[T]
    next_cursor: str | None


class ReadModel(ABC):
    def __init__(self, store: Store) -> None:
        self._store = store

    @abstractmethod
    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterable[Write]:
        """The difference between old and new. It is saved with the checkpoints, or not at all.

        Other partitions' batches are saved meanwhile, so `expect` whatever was read that games share.
        """

    def deferred_writes(self, generation: Generation) -> list[Write]:
        """The next step of any work that was too long for a batch. It must `expect` what it rests on."""
        return []

    def _from_current(self, read: Callable[[Generation], Page[T]]) -> Page[T]:
        return from_current(self._store, read)


def from_current(store: Store, read: Callable[[Generation], Page[T]]) -> Page[T]:
    generation = current_generation(store)
    if generation is None:
        return Page([], None)
    page = read(generation)
    # A rebuild may have switched over, and begun to delete what was just read.
    latest = current_generation(store)
    return page if latest in (None, generation) else read(latest or generation)


def expect(key: str, field: str, value: bytes | None) -> Write:
    """Gives a condition to put among writes: none is made unless this field is still as it was read."""
    return [EXPECT, key, field, (value or b"").decode()]


def next_cursor(members: list[str], paging: Paging) -> str | None:
    return members[paging.limit - 1] if len(members) > paging.limit else None


def moves(before: set[tuple[str, str]], after: set[tuple[str, str]]) -> Iterator[Write]:
    """Turns one set of (index, member) pairs into another."""
    for index, member in before - after:
        yield ["ZREM", index, member]
    for index, member in after - before:
        yield ["ZADD", index, "0", member]
