"""Sorted sets of work by due time, from which workers lease what is due."""

from collections.abc import Callable

from ninelives.events.store.client import Script, Store, pairs
from ninelives.events.store.meta import Meta

_CLAIM = Script(__package__, "claim")
_NEVER_MS = 2**53


class Schedule:
    """One set in each partition. A server that is away holds up only its own partitions."""

    def __init__(self, store: Store, meta: Meta, key_of: Callable[[int], str]) -> None:
        self._store = store
        self._meta = meta
        self._key_of = key_of
        self._was_empty = False

    def earliest(self) -> dict[int, int]:
        """The first due time of each partition that has any."""
        partitions = self._meta.partitions
        if self._was_empty and self._is_empty():
            return {}
        commands = [("ZRANGE", self._key_of(partition), 0, 0, "WITHSCORES") for partition in partitions]
        replies = self._store.batch(commands, partial=True)
        firsts, self._was_empty = zip(partitions, replies, strict=True), not any(replies)
        # Whatever has been put in a set by hand, an infinite score included, must not stop the rest.
        return {
            partition: int(min(max(float(first[1]), 0), _NEVER_MS)) for partition, first in firsts if first
        }

    def claim(self, earliest: dict[int, int], due_by_ms: int, lease_ms: int, most: int) -> list[str]:
        """Lease about `most` members, shared among the partitions that have something due."""
        due = [partition for partition, at_ms in earliest.items() if at_ms <= due_by_ms]
        commands = [
            _CLAIM([self._key_of(partition)], due_by_ms, due_by_ms + lease_ms, -(-most // len(due)))
            for partition in due
        ]
        claimed = self._store.batch(commands, partial=True)
        return [member.decode(errors="replace") for found in claimed for member in found or ()]

    def coming(self, earliest: dict[int, int], due_by_ms: int, most_each: int) -> dict[str, int]:
        """The members that are due by then, with their times. None is leased."""
        commands = [
            ("ZRANGEBYSCORE", self._key_of(partition), 0, due_by_ms, "WITHSCORES", "LIMIT", 0, most_each)
            for partition, at_ms in earliest.items()
            if at_ms <= due_by_ms
        ]
        found = filter(None, self._store.batch(commands, partial=True))
        return {member: int(float(at_ms)) for each in found for member, at_ms in pairs(each).items()}

    def server_of(self, partition: int) -> object:
        return self._store.topology.node_for(self._key_of(partition))

    def postpone(self, partition: int, member: str, at_ms: int) -> None:
        self._store.call("ZADD", self._key_of(partition), "XX", at_ms, member)

    def _is_empty(self) -> bool:
        """Looks at all the sets with one command, where they are on one server."""
        if self._store.topology.url.mode == "cluster":
            return False
        command = ("EXISTS", *map(self._key_of, self._meta.partitions))
        return self._store.batch([command], partial=True) == [0]
