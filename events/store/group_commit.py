"""Writes that come while one round trip is under way share the next, and so one sync of Redis's disk."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from ninelives.events.store.errors import Unavailable

C = TypeVar("C")


class _Group(Generic[C]):
    def __init__(self) -> None:
        self.commands: list[C] = []
        self.replies: list[Any] = []
        self.failure = "the write was interrupted"
        self.done = threading.Event()


class GroupCommit(Generic[C]):
    def __init__(self, exchange: Callable[[Sequence[C]], list[Any]]) -> None:
        self._exchange = exchange
        self._next: _Group[C] = _Group()
        self._joining, self._sending = threading.Lock(), threading.Lock()

    def send(self, command: C) -> Any:
        """Sends a command with the next group, and gives its reply. The first to join a group sends it."""
        with self._joining:
            group, place = self._next, len(self._next.commands)
            group.commands.append(command)
        if place:
            group.done.wait()
        else:
            self._lead(group)
        if not group.replies:
            raise Unavailable(group.failure)
        return group.replies[place]

    def _lead(self, group: _Group[C]) -> None:
        try:
            with self._sending:
                self._close(group)
                group.replies = self._exchange(group.commands)
        except Unavailable as error:
            group.failure = str(error)
        finally:
            # Even if its leader is interrupted, nobody may go on joining it or waiting for it.
            self._close(group)
            group.done.set()

    def _close(self, group: _Group[C]) -> None:
        with self._joining:
            if self._next is group:
                self._next = _Group()
