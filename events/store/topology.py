"""Which server holds a key: the only one, the primary that the Sentinels name, or a cluster's."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import TypeVar

from redis.crc import key_slot

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Node
from ninelives.events.store.url import Address, RedisUrl

T = TypeVar("T")


class Topology:
    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self._nodes: dict[Address, Node] = {}
        # Each primary with the first slot of a range that it holds, in slot order.
        self._ranges: list[tuple[int, Node]] = []
        # The servers that can say where the primaries are.
        if url.mode == "sentinel":
            self._guides = [Node(address, url.sentinel_options, url.tls) for address in url.addresses]
        else:
            self._guides = [self.node(address) for address in url.addresses]

    def node(self, address: Address) -> Node:
        if address not in self._nodes:
            self._nodes[address] = Node(address, self.url.options, self.url.tls)
        return self._nodes[address]

    def node_for(self, key: str) -> Node:
        ranges = self.layout()
        if len(ranges) == 1:
            return ranges[0][1]
        return ranges[bisect_right(ranges, key_slot(key.encode()), key=lambda each: each[0]) - 1][1]

    def layout(self) -> list[tuple[int, Node]]:
        return self._ranges or self.refresh()

    def primaries(self) -> list[Node]:
        return list(dict.fromkeys(node for _, node in self.layout()))

    def refresh(self) -> list[tuple[int, Node]]:
        match self.url.mode:
            case "single":
                self._ranges = [(0, self._guides[0])]
            case "sentinel":
                self._ranges = [(0, self._ask_guides(self._primary_named_by))]
            case "cluster":
                self._ranges = self._ask_guides(self._ranges_named_by)
                self._guides = list(dict.fromkeys([*self._guides, *self.primaries()]))
        return self._ranges

    def placement(self) -> object:
        """A value that changes if keys move between servers, or a server restarts."""
        layout = self.refresh()
        if self.url.mode == "cluster":
            for node in self.primaries():
                # Only a slot that is on its way in or out is listed in brackets.
                if re.search(rb"\[\d+-[<>]-", node.ask("CLUSTER", "NODES")):
                    raise Unavailable("the cluster is moving a slot; try again when it has finished")
        return layout, [node.info("server").get("run_id") for node in self.primaries()]

    def close(self) -> None:
        for node in (*self._nodes.values(), *self._guides):
            node.close()

    def _ask_guides(self, ask: Callable[[Node], T]) -> T:
        failures = []
        for guide in list(self._guides):
            try:
                return ask(guide)
            except Unavailable as error:
                failures.append(error)
                self._guides = [*(other for other in self._guides if other is not guide), guide]
        raise failures[0]

    def _primary_named_by(self, sentinel: Node) -> Node:
        found = sentinel.ask("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self.url.service)
        if not found:
            raise Unavailable(f"the Sentinels know no primary named {self.url.service!r}")
        return self.node((found[0].decode(), int(found[1])))

    def _ranges_named_by(self, member: Node) -> list[tuple[int, Node]]:
        slots = sorted(member.ask("CLUSTER", "SLOTS"), key=lambda each: each[0])
        if not slots:
            raise Unavailable("the cluster has no slots assigned")
        # An empty host means the one that was asked.
        return [
            (first, self.node(((host or b"").decode() or member.address[0], port)))
            for first, _, (host, port, *_), *_ in slots
        ]
