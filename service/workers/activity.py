"""Lets a worker's loops rest while nothing is appended to any game."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from functools import lru_cache

import redis

from ninelives.events.store import keys
from ninelives.events.store.client import BadKey, Store
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.feeds import Feeds
from ninelives.events.store.meta import Meta
from ninelives.events.store.node import Node

# Under the time after which a silent Redis counts as away.
_BLOCK_MS = 1_500
_BUSY_S = 1


class Activity:
    """The feeds count as busy until known to be silent. A cluster's always do, as no read spans them."""

    def __init__(self, store: Store, meta: Meta) -> None:
        self._store = store
        self._meta = meta
        self._busy = threading.Event()
        self._busy.set()
        # A connection of its own, since the shared pool may have only two.
        self._client_of = lru_cache(1)(lambda node, demotions: node.client())

    def rest(self, busy_ms: int, silent_ms: int) -> int:
        """Gives `busy_ms` as the time to wait, or waits here for the next append, `silent_ms` at most."""
        if self._busy.is_set() or not busy_ms:
            return busy_ms
        self._busy.wait(silent_ms / 1_000)
        return 0

    def watch(self) -> None:
        """Waits for the next append, and a while longer. It is the loop of a process that reads no feed."""
        self.wait_for_news(lambda: Feeds(self._store).ends(self._meta.partitions))
        time.sleep(_BUSY_S)

    def wait_for_news(self, positions: Callable[[], Mapping[int, str]], most_ms: float = math.inf) -> bool:
        """Blocks until a feed has an entry after its position. False, at once, if it cannot wait for one."""
        if self._store.topology.url.mode == "cluster":
            return False
        try:
            self._blocked_read(positions(), time.monotonic() + most_ms / 1_000)
            return True
        except (Unavailable, BadKey, redis.RedisError):
            # The loops that poll report it.
            return False
        finally:
            self._busy.set()

    def _blocked_read(self, positions: Mapping[int, str], until_s: float) -> None:
        _, *server = watched = self._watched()
        streams = *map(keys.feed, positions), *positions.values()
        command = ("XREAD", "COUNT", 1, "BLOCK", _BLOCK_MS, "STREAMS", *streams)
        while not self._client_of(*server).execute_command(*command):
            if watched != self._watched() or time.monotonic() >= until_s:
                return
            self._busy.clear()

    def _watched(self) -> tuple[range, Node, int]:
        """Tells when to look again. A primary that was demoted still answers reads, and stays silent."""
        node = self._store.topology.primaries()[0]
        return self._meta.partitions, node, node.demotions
