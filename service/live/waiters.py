"""One stream or long poll that waits, and what those of one game share."""

import socket
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from ninelives.service.games.games import Game

_AT_ONCE = 16
_BETWEEN_S = 0.001


class Waiter:
    """One stream or long poll, which sleeps until it is woken."""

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
    """A game that is followed here, as it was last read, and its waiters."""

    __slots__ = ("connected", "game", "read_ms", "reading", "stale", "waiters")

    def __init__(self, game: Game, now_ms: int) -> None:
        self.game = game
        self.read_ms = now_ms
        self.stale = False
        self.reading = threading.Lock()
        self.waiters: set[Waiter] = set()
        self.connected: Connected | None = None

    def invalidate_connected(self) -> None:
        if self.connected:
            self.connected = self.connected._replace(read_ms=0)


class Crowds:
    """Wakes a game's seats at once, and its spectators a few at a time, so that they hold up no move."""

    def __init__(self) -> None:
        self._due: dict[Watch, None] = {}
        self._stirred = threading.Event()
        self._thread: threading.Thread | None = None

    def wake(self, watch: Watch) -> None:
        waiters = tuple(watch.waiters)
        if len(waiters) > _AT_ONCE:
            seated = {player.id for player in watch.game.state.players}
            waiters = tuple(each for each in waiters if each.account_id in seated)
            self._due[watch] = None
            self._stirred.set()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="crowds", daemon=True)
                self._thread.start()
        for waiter in waiters:
            waiter.wake()

    def _run(self) -> None:
        while self._stirred.wait():
            self._stirred.clear()
            # Moves that come meanwhile reach a spectator as one update.
            for watch in tuple(self._due):
                del self._due[watch]
                for count, waiter in enumerate(tuple(watch.waiters)):
                    if count % _AT_ONCE == 0:
                        time.sleep(_BETWEEN_S)
                    waiter.wake()
