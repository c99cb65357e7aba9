"""One stream or long poll that waits, and what those of one game share."""

import socket
import threading
from contextlib import suppress
from typing import NamedTuple

from ninelives.service.games.games import Game


class Waiter:
    __slots__ = ("_asleep", "account_id", "connection", "place", "present", "stale", "stream")

    def __init__(self, account_id: str, place: str, connection: socket.socket | None, stream: bool) -> None:
        self.account_id = account_id
        # A game's id, or EVERY_GAME.
        self.place = place
        self.connection = connection
        self.stream = stream
        self.present = False
        # For a player's own stream: there may be news.
        self.stale = True
        # A lock as a signal: it works under threads and gevent alike, and is far smaller than an Event.
        self._asleep = threading.Lock()
        self._asleep.acquire()

    def wait(self, for_ms: int) -> None:
        self._asleep.acquire(timeout=max(for_ms, 1) / 1_000)

    def wake(self) -> None:
        if self._asleep.locked():
            with suppress(RuntimeError):
                self._asleep.release()


class Connected(NamedTuple):
    player_ids: list[str]
    seats: list[int]
    read_ms: int


class Watch:
    __slots__ = ("connected", "game", "read_ms", "reading", "stale", "waiters")

    def __init__(self, game: Game, now_ms: int) -> None:
        self.game = game
        self.read_ms = now_ms
        self.stale = False
        self.reading = threading.Lock()
        self.waiters: set[Waiter] = set()
        self.connected: Connected | None = None

    def doubt_connected(self) -> None:
        if self.connected:
            self.connected = self.connected._replace(read_ms=0)

    def wake(self) -> None:
        for waiter in tuple(self.waiters):
            waiter.wake()
