"""Sorted sets of work by due time, from which workers lease what is due."""

from collections.abc import Callable

from ninelives.events.store.client import Script, Store, pairs
from ninelives.events.store.meta import Meta

_CLAIM = Script(__package__, "claim")
NEVER_MS = 2**53


class Schedule:
    """One set in each partition, or a single set. A server that is away holds up only its own sets."""

    def __init__(self, store: Store, meta: Meta, key: Callable[[int], str] | str) -> None:
        self._store = store
        self._partitions: Callable[[], range] = lambda: range(1) if isinstance(key, str) else meta.partitions
        self._key_of: Callable[[int], str] = (lambda _: key) if isinstance(key, str) else key
        # What `earliest` last found.
        self._firsts: dict[int, int] = {}

    def earliest(self) -> dict[int, int]:
        """Gives the first due time of each partition that has any."""
        if not self._firsts and self._is_empty():
            return {}
        partitions = self._partitions()
        commands = [("ZRANGE", self._key_of(partition), 0, 0, "WITHSCORES") for partition in partitions]
        firsts = zip(partitions, self._store.batch(commands, partial=True), strict=True)
        # Whatever has been put in a set by hand, an infinite score included, must not stop the rest.
        self._firsts = {each: int(min(max(float(first[1]), 0), NEVER_MS)) for each, first in firsts if first}
        return self._firsts

    def claim(self, due_by_ms: int, lease_ms: int, most: int) -> list[str]:
        """Leases about `most` members, shared among the partitions that have something due."""
        due = [partition for partition, at_ms in self.earliest().items() if at_ms <= due_by_ms]
        commands = [
            _CLAIM([self._key_of(partition)], due_by_ms, due_by_ms + lease_ms, -(-most // len(due)))
            for partition in due
        ]
        claimed = self._store.batch(commands, partial=True)
        return [member.decode(errors="replace") for found in claimed for member in found or ()]

    def coming(self, due_by_ms: int, most_each: int) -> dict[str, int]:
        """Lists what is due by then, with no lease, from the sets in which `earliest` last found any such."""
        commands = [
            ("ZRANGEBYSCORE", self._key_of(partition), 0, due_by_ms, "WITHSCORES", "LIMIT", 0, most_each)
            for partition, at_ms in self._firsts.items()
            if at_ms <= due_by_ms
        ]
        found = filter(None, self._store.batch(commands, partial=True))
        return {member: int(float(at_ms)) for each in found for member, at_ms in pairs(each).items()}

    def remove(self, partition: int, *members: str) -> None:
        self._store.call("ZREM", self._key_of(partition), *members)

    def server_of(self, partition: int) -> object:
        return self._store.topology.node_for(self._key_of(partition))

    def postpone(self, partition: int, member: str, at_ms: int) -> None:
        self._store.call("ZADD", self._key_of(partition), "XX", at_ms, member)

    def _is_empty(self) -> bool:
        """Looks at all the sets with one command, where they are on one server."""
        if self._store.topology.url.mode == "cluster":
            return False
        command = ("EXISTS", *map(self._key_of, self._partitions()))
        return self._store.batch([command], partial=True) == [0]
