"""The one reader of the feeds. It reads and decodes each entry once, and hands it to every subscriber.

Each subscriber keeps its own checkpoints, and saves them in one step with what it makes of the entries. So
any number of consumers may run, and a subscriber that fails falls behind alone.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ninelives.events.store.client import Store
from ninelives.events.store.feeds import FeedCursor, FeedEntry, FeedPage, Feeds, order_of
from ninelives.events.store.meta import Meta
from ninelives.projections.feed_payload import FeedPayload, unpack_payload

ENTRIES_EACH = 100
# Consumers that are at different groups of partitions do not get in each other's way.
PARTITIONS_A_BATCH = 16


class Batch(NamedTuple):
    """The next entries of one feed, each with its payload if that can be decoded."""

    start: FeedCursor
    entries: list[tuple[FeedEntry, FeedPayload | None]]
    after_gap: bool

    @property
    def end(self) -> str:
        return self.entries[-1][0].position


class Subscriber(Protocol):
    def checkpoints(self, partitions: range) -> dict[int, str]:
        """How far it has read each feed. It may leave out a partition whose server is away."""

    def save(self, batches: Sequence[Batch]) -> None:
        """Saves each batch and its end, unless the checkpoint has moved from its start."""


@dataclass
class FeedConsumer:
    store: Store
    meta: Meta

    def step(self, *subscribers: Subscriber) -> list[Batch]:
        """Hands each subscriber a batch of each feed, and gives the batches. It raises only after that."""
        partitions, read, failures = self.meta.partitions, [], list[Exception]()
        firsts = partitions[::PARTITIONS_A_BATCH]
        for first in random.sample(firsts, len(firsts)):
            read += self._deliver(subscribers, partitions[first : first + PARTITIONS_A_BATCH], failures)
        if failures:
            raise failures[0]
        return read

    def read(self, cursors: set[FeedCursor]) -> dict[FeedCursor, Batch]:
        return {
            start: _decoded(start, page)
            for start, page in Feeds(self.store).after(cursors, ENTRIES_EACH).items()
        }

    def slowest(self, *subscribers: Subscriber) -> dict[int, str]:
        """The least checkpoint in each feed for which every subscriber has given one."""
        reached = [each.checkpoints(self.meta.partitions) for each in subscribers]
        partitions = set.intersection(*map(set, reached))
        return {each: min((one[each] for one in reached), key=order_of) for each in partitions}

    def _deliver(
        self, subscribers: Sequence[Subscriber], partitions: range, failures: list[Exception]
    ) -> list[Batch]:
        waiting = []
        for each in subscribers:
            try:
                waiting.append((each, [FeedCursor(*pair) for pair in each.checkpoints(partitions).items()]))
            except Exception as error:
                failures.append(error)
        # Subscribers that have kept up are at the same cursors.
        batches = self.read({cursor for _, cursors in waiting for cursor in cursors})
        for each, cursors in waiting:
            try:
                if own := [batches[cursor] for cursor in cursors if cursor in batches]:
                    each.save(own)
            except Exception as error:
                failures.append(error)
        return list(batches.values())


def _decoded(start: FeedCursor, page: FeedPage) -> Batch:
    entries = [(each, unpack_payload(each.payload) if each.payload else None) for each in page.entries]
    return Batch(start, entries, page.after_gap)
