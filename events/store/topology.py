"""Which server holds a key: the only one, the primary that the Sentinels name, or a cluster's.

redis-py's cluster client does not serve. It cannot send WAIT on the connection that wrote, and each
refresh of its map rebuilds a table of 16,384 slots, which would hold up moves once a second.
"""

import re
from bisect import bisect_right
from typing import Any

from redis.crc import key_slot
from redis.exceptions import RedisError
from redis.sentinel import MasterNotFoundError, Sentinel

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import OPTIONS, Node, failure
from ninelives.events.store.url import Address, RedisUrl

# Each primary with the first slot of a range that it holds, in slot order.
Layout = list[tuple[int, Node]]
# In CLUSTER NODES: the id of the primary of a replica that most primaries have not declared failed.
_FOLLOWED = re.compile(rb"\bslave(?:,fail\?)? ([0-9a-f]{40}) ")


class Topology:
    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self._nodes: dict[Address, Node] = {}
        self._layout: Layout = []
        # The primaries that have a replica which the Sentinels, or the cluster, could promote.
        self.replicated: set[Node] = set()
        # The members of a cluster that can be asked for its layout, the likeliest to answer first.
        self._members = list(url.addresses)
        watchers = url.addresses if url.mode == "sentinel" else ()
        self._sentinel = Sentinel(watchers, sentinel_kwargs=OPTIONS | url.sentinel_options | {"ssl": url.tls})

    def node(self, address: Address) -> Node:
        if address not in self._nodes:
            # Threads that get here together must share one pool.
            self._nodes.setdefault(address, Node(address, self.url.options, self.url.tls))
        return self._nodes[address]

    def node_for(self, key: str) -> Node:
        layout = self.layout()
        if len(layout) == 1:
            return layout[0][1]
        return layout[bisect_right(layout, key_slot(key.encode()), key=lambda each: each[0]) - 1][1]

    def layout(self) -> Layout:
        return self._layout or self.refresh()

    def primaries(self) -> list[Node]:
        return list(dict.fromkeys(node for _, node in self.layout()))

    def refresh(self) -> Layout:
        """Asks where the primaries are now, and closes connections that have been idle."""
        for node in list(self._nodes.values()):
            node.close_idle()
        if self.url.mode == "cluster":
            self._layout = self._cluster_layout()
        else:
            address = self._named_primary() if self.url.mode == "sentinel" else self.url.addresses[0]
            self._layout = [(0, node := self.node(address))]
            if self.url.mode == "sentinel":
                self.replicated = {node} if self._sentinels_have_a_replica() else set()
        return self._layout

    def placement(self) -> object:
        """Gives a value that changes if keys move between servers, or a server restarts."""
        layout = self.refresh()
        if self.url.mode == "cluster":
            for node in self.primaries():
                # Only a slot that is on its way in or out is listed in brackets.
                if re.search(rb"\[\d+-[<>]-", node.ask("CLUSTER", "NODES")):
                    raise Unavailable("the cluster is moving a slot; try again when it has finished")
        return layout, [node.info("server").get("run_id") for node in self.primaries()]

    def close(self) -> None:
        self._sentinel.close()
        for node in self._nodes.values():
            node.close()

    def _named_primary(self) -> Address:
        """Asks the Sentinels. With `master_for`, new connections would fail while none answers."""
        try:
            address: Address = self._sentinel.discover_master(self.url.service)
        except MasterNotFoundError as error:
            # It lists each Sentinel that failed, with its options and then its error.
            if causes := re.findall(r"> - (.*?)(?=, <|$)", str(error)):
                raise failure(f"The Sentinel at {self.url!r}", Exception(causes[0])) from None
            raise Unavailable(
                f"the Sentinels know no primary named {self.url.service!r} that is up"
            ) from None
        return address

    def _sentinels_have_a_replica(self) -> bool:
        """Whether a replica may be up. A Sentinel that is cut off from most others cannot rule it out."""
        # `discover_master` has put the one that answered first.
        sentinel = self._sentinel.sentinels[0]
        try:
            replicas = sentinel.sentinel_slaves(self.url.service)
            if not replicas or not all(each["is_sdown"] for each in replicas):
                return bool(replicas)
            others: Any = sentinel.sentinel_sentinels(self.url.service)
        except RedisError as error:
            raise failure(f"The Sentinel at {self.url!r}", error) from None
        return 2 * sum(each["is_sdown"] for each in others) > len(others)

    def _cluster_layout(self) -> Layout:
        cause = Unavailable("the cluster has no slots assigned")
        for asked in self._members:
            try:
                slots = sorted(self.node(asked).ask("CLUSTER", "SLOTS"), key=lambda each: each[0])
                # The list of slots leaves out a replica that is new.
                followed = _FOLLOWED.findall(self.node(asked).ask("CLUSTER", "NODES"))
            except Unavailable as error:
                cause, slots = error, []
            # An empty host means the one that was asked.
            if found := [(first, ((at[0] or b"").decode() or asked[0], at[1])) for first, _, at, *_ in slots]:
                self._members = list(dict.fromkeys([asked, *self._members, *(at for _, at in found)]))
                layout = [(first, self.node(address)) for first, address in found]
                self.replicated = {
                    node for (_, node), (_, _, at, *_) in zip(layout, slots, strict=True) if at[2] in followed
                }
                return layout
        raise cause
