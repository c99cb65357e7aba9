"""Who in this process is waiting on which game. Streams and long polls of one game share its reads."""

import select
import socket
import threading
from contextlib import suppress

from ninelives.events.store import keys
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.wakeups import Wakeups
from ninelives.service import metrics
from ninelives.service.accounts.accounts import CHANGES, Accounts
from ninelives.service.games.games import OVERDUE_MS, Game, Games
from ninelives.service.refusals import Code, Refusal
from ninelives.service.settings import Settings

_NEVER_MS = 2**53


class Waiter:
    __slots__ = ("_asleep", "account_id", "connection", "game_id", "watch")

    def __init__(
        self, account_id: str, game_id: str, watch: "Watch", connection: socket.socket | None
    ) -> None:
        self.account_id = account_id
        self.game_id = game_id
        self.watch = watch
        self.connection = connection
        # A lock as a signal: it works under threads and gevent alike, and is far smaller than an Event.
        self._asleep = threading.Lock()
        self._asleep.acquire()

    def wait(self, for_ms: int) -> None:
        self._asleep.acquire(timeout=max(for_ms, 1) / 1_000)

    def wake(self) -> None:
        if self._asleep.locked():
            with suppress(RuntimeError):
                self._asleep.release()


class Watch:
    __slots__ = ("game", "read_ms", "reading", "stale", "waiters")

    def __init__(self, game: Game, now_ms: int) -> None:
        self.game = game
        self.read_ms = now_ms
        self.stale = False
        self.reading = threading.Lock()
        self.waiters: set[Waiter] = set()

    def wake(self) -> None:
        for waiter in tuple(self.waiters):
            waiter.wake()


class Followers:
    def __init__(
        self, store: Store, games: Games, accounts: Accounts, clock: Clock, settings: Settings
    ) -> None:
        self._games = games
        self._accounts = accounts
        self._clock = clock
        self._settings = settings
        self._watches: dict[str, Watch] = {}
        self._by_account: dict[str, list[Waiter]] = {}
        self.wakeups = Wakeups(store, self._heard)
        self.closing = False
        self._joining = threading.RLock()
        games.on_append = self._appended

    def start(self) -> None:
        self.wakeups.subscribe(CHANGES)

    def close(self) -> None:
        """Ends every stream and long poll, so that their clients go to another process."""
        self.closing = True
        for watch in tuple(self._watches.values()):
            watch.wake()

    def _check_room(self, account_id: str) -> None:
        waiters, most = self._by_account.get(account_id, []), self._settings.max_streams
        if len(waiters) >= most:
            # A client that has hung up is otherwise noticed only at its next heartbeat.
            for waiter in [each for each in tuple(waiters) if _has_hung_up(each.connection)]:
                self.leave(waiter)
            if len(self._by_account.get(account_id, ())) >= most:
                raise Refusal(
                    Code.RATE_LIMITED, f"A caller may have {most} streams and long polls open at once."
                )

    def join(self, account_id: str, game: Game, connection: socket.socket | None) -> Waiter:
        game_id, now_ms = game.state.id, self._clock.now_ms()
        with self._joining:
            self._check_room(account_id)
            known = self._watches.get(game_id)
            watch = self._watches[game_id] = known or Watch(game, now_ms)
            watch.stale |= watch.game.receipt["hash"] != game.receipt["hash"]
            waiter = Waiter(account_id, game_id, watch, connection)
            watch.waiters.add(waiter)
            self._by_account.setdefault(account_id, []).append(waiter)
            metrics.OPEN_STREAMS.inc()
            if not known:
                # Redis's confirmation marks the watch stale, so nothing is missed before that.
                self.wakeups.subscribe(keys.game(game_id))
        return waiter

    def leave(self, waiter: Waiter) -> None:
        watch = waiter.watch
        with self._joining:
            if waiter not in watch.waiters:
                return
            watch.waiters.remove(waiter)
            waiter.wake()
            metrics.OPEN_STREAMS.dec()
            own = self._by_account[waiter.account_id]
            own.remove(waiter)
            if not own:
                del self._by_account[waiter.account_id]
            if not watch.waiters:
                del self._watches[waiter.game_id]
                self.wakeups.unsubscribe(keys.game(waiter.game_id))

    def serves(self, waiter: Waiter) -> bool:
        return not self.closing and waiter in waiter.watch.waiters

    def latest(self, waiter: Waiter) -> Game:
        """Read from the log after a wake-up from elsewhere, and now and then in case one was dropped."""
        watch = waiter.watch
        if self._should_read(watch) or watch.reading.locked():
            with watch.reading:
                if self._should_read(watch):
                    self._read(watch, waiter.game_id)
        return watch.game

    def overdue_ms(self, watch: Watch) -> int:
        """When to read even with no wake-up, so as to apply a timeout that no worker has."""
        return max(watch.game.state.deadline_ms or _NEVER_MS, watch.read_ms) + OVERDUE_MS + 1

    def _should_read(self, watch: Watch) -> bool:
        # A little under a heartbeat, so that a waiter's next heartbeat always finds a read due.
        old_ms = watch.read_ms + self._settings.heartbeat_ms * 9 // 10
        return watch.stale or self._clock.now_ms() >= min(old_ms, self.overdue_ms(watch))

    def _read(self, watch: Watch, game_id: str) -> None:
        before, watch.stale = watch.game, False
        try:
            game = self._games.read(game_id)
        except BaseException:
            watch.stale = True
            raise
        watch.read_ms = self._clock.now_ms()
        # An append in this process may have got ahead of the read.
        if watch.game is before or game.state.version > watch.game.state.version:
            watch.game = game
            if game.receipt["hash"] != before.receipt["hash"]:
                watch.wake()

    def _appended(self, game_id: str, game: Game | None) -> None:
        if watch := self._watches.get(game_id):
            if game and game.state.version > watch.game.state.version:
                watch.game, watch.read_ms = game, self._clock.now_ms()
            else:
                watch.stale = True
            watch.wake()

    def _heard(self, channel: str, message: bytes | None) -> None:
        if channel == CHANGES:
            account_id = (message or b"").decode(errors="replace")
            self._accounts.forget(account_id)
            for waiter in tuple(self._by_account.get(account_id, ())):
                waiter.wake()
            return
        watch = self._watches.get(channel.rpartition(":")[2])
        # The message is the new head's hash, so that an append of our own needs no read.
        head = (message or b"").decode(errors="replace")
        if watch and head != watch.game.receipt["hash"] and head not in self._games.appending:
            watch.stale = True
            watch.wake()


def _has_hung_up(connection: socket.socket | None) -> bool:
    """A waiting client sends nothing, so a connection with something to read has been closed."""
    if connection is None:
        return False
    if connection.fileno() < 0:
        return True
    poller = select.poll()
    poller.register(connection, select.POLLIN)
    return bool(poller.poll(0))
