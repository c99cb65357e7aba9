"""The games that may lack an entry in the ledger. The feeds name them, and the writer takes them out.

The queue lets the feeds be trimmed while the ledger is stopped, or waits for the archive.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ninelives.events.store import keys
from ninelives.events.store.feeds import START, FeedEntry
from ninelives.events.store.write_if import field_is, write_if
from ninelives.projections.feed_payload import FeedPayload
from ninelives.projections.state import Status
from ninelives.projections.stored.consumer import Batch
from ninelives.service.ledger.formats.entries import Kind
from ninelives.service.ledger.stored import Progress, StoredLedger, Write

# A sorted set of tasks, each at the time of its news.
QUEUE = "nl:{ledger}:queue"
# A hash of each feed's checkpoint, and of the last gap that was found in any feed.
FEEDS = "nl:{ledger}:feeds"
_GAP = "gap"


class Task(NamedTuple):
    game_id: str
    kind: str
    # Set for an ending or an annex, so that news which comes while the game is being read is a new task.
    position: str = ""

    def __str__(self) -> str:
        return " ".join(self)


@dataclass
class LedgerQueue:
    """A subscriber of the feeds."""

    stored: StoredLedger

    def checkpoints(self, partitions: range) -> dict[int, str]:
        found = self.stored.store.call("HMGET", FEEDS, *partitions)
        return {each: at.decode() if at else START for each, at in zip(partitions, found, strict=True)}

    def save(self, batches: Sequence[Batch]) -> None:
        progress = self.stored.progress({entry.game_id for each in batches for entry, _ in each.entries})
        conditions, writes = [], list[Write]()
        for batch in batches:
            partition, position = batch.start
            conditions.append(field_is(FEEDS, str(partition), None if position == START else position))
            writes.append(("HSET", FEEDS, partition, batch.end))
            if batch.after_gap:
                writes.append(("HSET", FEEDS, _GAP, f"{partition} {batch.end}"))
            writes += [
                ("ZADD", QUEUE, "NX", entry.at_ms, str(task))
                for entry, payload in batch.entries
                if (task := _task_for(entry, payload, progress[entry.game_id]))
            ]
        write_if(self.stored.store, conditions, writes, derived=True)

    def due(self, by_ms: int, most: int) -> tuple[list[Task], str]:
        """Gives the first tasks, and the name of the last gap in the feeds, for which a sweep makes up."""
        members, gap = self.stored.store.batch(
            [("ZRANGEBYSCORE", QUEUE, 0, by_ms, "LIMIT", 0, most), ("HGET", FEEDS, _GAP)]
        )
        return [Task(*each.decode().split(" ")) for each in members], gap.decode() if gap else "none"

    def add(self, game_ids: Iterable[str]) -> None:
        self.stored.store.batch([("ZADD", QUEUE, "NX", 0, str(Task(each, "sweep"))) for each in game_ids])

    def postpone(self, tasks: Iterable[Task], until_ms: int) -> None:
        self.stored.store.batch([("ZADD", QUEUE, "XX", until_ms, str(each)) for each in tasks])


def removing(tasks: Iterable[Task]) -> Iterator[Write]:
    return (("ZREM", QUEUE, str(each)) for each in tasks)


def _task_for(entry: FeedEntry, payload: FeedPayload | None, progress: Progress) -> Task | None:
    """Gives None for nearly every move, whose game is then not read at all."""
    if not keys.GAME_ID.fullmatch(entry.game_id):
        return None
    if entry.payload is None or (payload and payload.disputes):
        return Task(entry.game_id, Kind.ANNEX, entry.position)
    if payload is None or payload.summary.over:
        return Task(entry.game_id, Kind.OVER, entry.position)
    kind = Kind.CREATED if payload.summary.status == Status.LOBBY else Kind.DEALT
    return None if progress.has(kind) else Task(entry.game_id, kind)
