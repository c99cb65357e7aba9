"""How many replicas must hold a write before it is acknowledged."""

import re
from contextlib import suppress

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Node
from ninelives.events.store.topology import Topology

# With no Sentinel or cluster to judge, a replica that has been silent for longer is down.
MAX_LAG_S = 10
_ONLINE = re.compile(r"state=online,.*\blag=([0-9]+)")


class Replicas:
    """Tells how many to wait for: the number that was set, or else one wherever a primary has a replica.

    A replica counts from when it has copied its primary, which can take minutes, until the Sentinels or the
    cluster declare it down. A broken link is not enough, since the replica could still be promoted.
    """

    def __init__(self, topology: Topology, fixed: int | None) -> None:
        self._topology = topology
        self._fixed = fixed
        self._waiting: set[Node] | None = None

    def to_wait_for(self, primary: Node) -> int:
        if self._fixed is not None:
            return self._fixed
        # A process that has just started cannot tell a new replica from one whose link broke, and waits.
        return int(primary in (self._topology.replicated if self._waiting is None else self._waiting))

    def refresh(self) -> None:
        if self._fixed is not None:
            return
        if self._topology.url.mode == "single":
            self._waiting = set(filter(_is_followed, self._topology.primaries()))
            return
        waiting = set()
        for primary in self._topology.replicated:
            with suppress(Unavailable):
                if self.to_wait_for(primary) or _is_followed(primary):
                    waiting.add(primary)
        self._waiting = waiting


def _is_followed(primary: Node) -> bool:
    """Whether a replica is keeping up with it, and can be waited for: some hosts forbid WAIT."""
    lags_s = _ONLINE.findall("\n".join(primary.info("replication").values()))
    keeping_up = any(int(each) <= MAX_LAG_S for each in lags_s)
    return keeping_up and isinstance(primary.exchange([("WAIT", 0, 1)])[0], int)
