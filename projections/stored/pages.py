"""Whole pages from an index of which some members are left out."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from ninelives.events.store.client import Store
from ninelives.projections.stored.model import Page, Paging, next_cursor

T = TypeVar("T")


def batches(store: Store, index: str, paging: Paging, newest_first: bool = False) -> Iterator[list[str]]:
    """Reads the members after the cursor, a page's worth at a time. The index's scores are all equal."""
    command, first, last = ("ZREVRANGEBYLEX", "+", "-") if newest_first else ("ZRANGEBYLEX", "-", "+")
    cursor, size = paging.cursor, paging.limit + 1
    while found := store.call(command, index, f"({cursor}" if cursor else first, last, "LIMIT", 0, size):
        yield [each.decode() for each in found]
        if len(found) < size:
            return
        cursor = found[-1].decode()


def whole_page(found: Iterable[tuple[str, T]], paging: Paging) -> Page[T]:
    """Fills a page from pairs of a member and its item. It has a cursor only if another item follows."""
    taken = list(islice(found, paging.limit + 1))
    members = [member for member, _ in taken]
    return Page([item for _, item in taken[: paging.limit]], next_cursor(members, paging))
