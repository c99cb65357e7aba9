"""Sends commands to whichever server holds their key, and turns every failure into Unavailable."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any, ClassVar

from redis import exceptions as errors

from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Command, Node
from ninelives.events.store.replicas import Replicas
from ninelives.events.store.topology import Topology
from ninelives.events.store.url import RedisUrl, describe

Arg = str | bytes | int
WAIT_MS = 1_000
_MAX_REDIRECTS = 3
# Errors that one bad key causes. Any other, such as OOM, READONLY or CLUSTERDOWN, is the server's state.
_KEY_ERRORS = ("WRONGTYPE", "equal or smaller than the target stream")
# Redis refuses a script with this first line whenever it would refuse a write.
_WRITE_NOTHING = ("EVAL", "#!lua\nreturn 1", 0)
_INCLUDE = re.compile(r"^--include (\S+)$", re.MULTILINE)


class BadKey(Exception):
    """A key holds something that this service never wrote there."""


class Script:
    """A Lua file in a package. Calling it gives the command that runs it.

    Redis's scripts cannot load each other, so a line `--include NAME.lua` is replaced by that file.
    """

    sources: ClassVar[dict[Arg, str]] = {}

    def __init__(self, package: str | None, name: str, flags: str = "") -> None:
        assert package
        folder = files(package)
        source = folder.joinpath(f"{name}.lua").read_text()
        source = _INCLUDE.sub(lambda line: folder.joinpath(line[1]).read_text(), source)
        if flags:
            source = source.replace("#!lua", f"#!lua flags={flags}", 1)
        self._sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
        self.sources[self._sha] = source

    def __call__(self, keys: Sequence[str], *args: Arg) -> Command:
        return ("EVALSHA", self._sha, len(keys), *keys, *args)


class Store:
    """Sends commands, whose keys all have hash tags. Replies are raw: bytes, integers and lists."""

    def __init__(self, url: RedisUrl, wait_replicas: int | None = None) -> None:
        self.topology = Topology(url)
        self._replicas = Replicas(self.topology, wait_replicas)

    def call(self, *command: Arg) -> Any:
        return self._send(command, ())[0]

    def write(self, *command: Arg) -> Any:
        """Sends a write that someone will be told has happened, and waits for replicas to hold it."""
        node = self.topology.node_for(_key_of(command))
        if not (wanted := self._replicas.to_wait_for(node)):
            return self._settle(node, command, (), [node.writes.send(command)])[0]
        # WAIT covers only this connection's writes, and the command may turn out to write nothing.
        fence = ("SET", f"{_key_of(command)}:fence", "", "PX", WAIT_MS)
        reply, fenced, replicas = self._send(command, (fence, ("WAIT", wanted, WAIT_MS)))
        if isinstance(fenced, Exception) or not isinstance(replicas, int) or replicas < wanted:
            raise Unavailable(f"too few replicas confirmed the write in time: it needs {wanted}")
        return reply

    def replicate(self, key: str) -> None:
        """Waits until replicas hold what was written to this key, before a repeat is acknowledged."""
        if self._replicas.to_wait_for(self.topology.node_for(key)):
            self.write("EXISTS", key)

    def batch(self, commands: Sequence[Command], partial: bool = False) -> list[Any]:
        """Sends commands in one round trip to each server. With `partial`, one that fails gives None."""
        places: dict[Node, list[int]] = {}
        for place, command in enumerate(commands):
            places.setdefault(self.topology.node_for(_key_of(command)), []).append(place)
        replies: list[Any] = [None] * len(commands)
        for node, group in places.items():
            try:
                answers = node.exchange([commands[place] for place in group])
            except Unavailable:
                if partial:
                    continue
                raise
            for place, answer in zip(group, answers, strict=True):
                try:
                    replies[place] = self._settle(node, commands[place], (), [answer])[0]
                except (Unavailable, BadKey):
                    if not partial:
                        raise
        return replies

    def scan(self, pattern: str) -> Iterator[str]:
        """Lists every key that exists throughout the scan, some perhaps twice.

        SCAN misses keys that move between servers, and loses its place in a restart. Then this raises.
        """
        placement = self.topology.placement()
        for node in self.topology.primaries():
            cursor = None
            while cursor != b"0":
                cursor, found = node.ask("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1_000)
                yield from (key.decode() for key in found)
        if self.topology.placement() != placement:
            raise Unavailable("Redis restarted, failed over or moved a slot while its keys were listed")

    def publish(self, channel: str, message: str) -> None:
        """Sends a wake-up. It is only a hint, so one that fails does not fail the write that it tells of."""
        self.batch([("SPUBLISH", channel, message)], partial=True)

    def follow_primaries(self) -> None:
        self.topology.refresh()
        # Behind one address, only a write shows that our connections now lead to a replica.
        if self.topology.url.mode not in ("cluster", "sentinel"):
            self.topology.primaries()[0].exchange([_WRITE_NOTHING])
        self._replicas.refresh()

    def ping(self) -> bool:
        """Raises unless every primary answers, and is one. Gives whether all of them would take a write."""
        writable = True
        for node in self.topology.primaries():
            (reply,) = node.exchange([_WRITE_NOTHING])
            if isinstance(reply, errors.ReadOnlyError):
                raise Unavailable(f"Redis at {describe(node.address)} is a replica")
            writable &= reply == 1
        return writable

    def memory_ratio(self) -> float:
        """How much of its `maxmemory` the fullest primary has used, or 0 if none has a limit."""
        memories = [node.info("memory") for node in self.topology.primaries()]
        limited = [each for each in memories if int(each.get("maxmemory", 0))]
        return max((int(each["used_memory"]) / int(each["maxmemory"]) for each in limited), default=0)

    def close(self) -> None:
        self.topology.close()

    def _send(self, command: Command, then: Sequence[Command]) -> list[Any]:
        node = self.topology.node_for(_key_of(command))
        return self._settle(node, command, then, node.exchange([command, *then]))

    def _settle(self, node: Node, command: Command, then: Sequence[Command], replies: list[Any]) -> list[Any]:
        """Follow redirects and load scripts until the command has a real reply."""
        asking = False
        for _ in range(_MAX_REDIRECTS):
            error = replies[0]
            if isinstance(error, errors.NoScriptError):
                command = ("EVAL", Script.sources[command[1]], *command[2:])
            elif isinstance(error, errors.AskError):
                # MOVED is a kind of ASK here: the slot has gone for good, rather than being on its way.
                asking = not isinstance(error, errors.MovedError)
                node = self.topology.node((error.host or node.address[0], error.port))
            else:
                break
            if asking:
                replies = node.exchange([part for each in (command, *then) for part in (("ASKING",), each)])[
                    1::2
                ]
            else:
                replies = node.exchange([command, *then])
        if isinstance(error := replies[0], errors.ResponseError):
            if any(words in str(error) for words in _KEY_ERRORS):
                raise BadKey(str(error)) from error
            raise Unavailable(f"Redis refused {command[0]!s}: {error}") from error
        return replies


def pairs(reply: Sequence[bytes]) -> dict[str, bytes]:
    """Makes a dictionary of a flat list of fields and values, as HGETALL and XRANGE give."""
    return {field.decode(): value for field, value in zip(reply[::2], reply[1::2], strict=True)}


def _key_of(command: Command) -> str:
    return str(command[3] if command[0] == "EVALSHA" else command[1])
