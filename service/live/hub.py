"""The hub of a web process's streams and long polls: it wakes each when its game or its player has news.

Those of one game share one subscription and one read.
"""

import socket
import threading
from collections.abc import Callable

from ninelives.events.store import keys
from ninelives.events.store.client import Store
from ninelives.events.store.clock import Clock
from ninelives.events.store.wakeups import Wakeups
from ninelives.projections.state import State
from ninelives.projections.stored.inboxes import INBOXES, inbox_key
from ninelives.service import metrics
from ninelives.service.accounts.accounts import Account, Accounts, Role
from ninelives.service.accounts.changes import CHANGES
from ninelives.service.games.games import OVERDUE_MS, Game, Games
from ninelives.service.heartbeats import Heartbeats
from ninelives.service.live.connections import COMINGS_AND_GOINGS, Connections
from ninelives.service.live.hangups import Hangups
from ninelives.service.live.presence import EVERY_GAME, Presence
from ninelives.service.live.waiters import Connected, Crowds, Waiter, Watch
from ninelives.service.refusals import Code, Refusal
from ninelives.service.settings import Settings

_NEVER_MS = 2**53
_ANYONE = "*"
# Thousands of streams can have a read due at once, and must leave Redis connections for the rest.
_READS_AT_ONCE = 8


class Hub:
    def __init__(
        self,
        store: Store,
        wakeups: Wakeups,
        heartbeats: Heartbeats,
        games: Games,
        accounts: Accounts,
        clock: Clock,
        settings: Settings,
        is_behind: Callable[[], bool],
    ) -> None:
        self._is_behind = is_behind
        self._heartbeats = heartbeats
        self._games = games
        self._accounts = accounts
        self._clock = clock
        self._settings = settings
        self._watches: dict[str, Watch] = {}
        self._by_account: dict[str, list[Waiter]] = {}
        # A little under a heartbeat, so that a waiter's next heartbeat always finds a read due.
        self._reread_ms = settings.heartbeat_ms * 9 // 10
        self._presence, self.connections = Presence(store, clock), Connections(store, heartbeats, clock)
        self._hangups = Hangups()
        self._crowds = Crowds()
        self._moved: set[str] = set()
        self._processes: frozenset[bytes] = frozenset()
        self.wakeups = wakeups
        self.closing = False
        self._joining, self._reads = threading.RLock(), threading.Semaphore(_READS_AT_ONCE)
        games.on_append = self._appended

    def start(self) -> None:
        self.wakeups.subscribe(CHANGES, self._account_changed)
        self.wakeups.subscribe(COMINGS_AND_GOINGS, self._players_moved)

    def close(self) -> None:
        """Ends every stream and long poll, so that their clients go to another process."""
        self.closing = True
        for waiters in tuple(self._by_account.values()):
            for waiter in tuple(waiters):
                waiter.wake()

    def join(
        self, who: Account, game: Game, connection: socket.socket | None, stream: bool
    ) -> tuple[Waiter, Watch]:
        game_id, now_ms = game.state.id, self._clock.now_ms()
        waiter = Waiter(who.id, game_id, connection, stream)
        with self._joining:
            self._admit(waiter)
            known = self._watches.get(game_id)
            watch = self._watches[game_id] = known or Watch(game, now_ms)
            watch.stale |= watch.game.receipt["hash"] != game.receipt["hash"]
            watch.waiters.add(waiter)
            if not known:
                # Redis's confirmation marks the watch stale, so nothing is missed before that.
                self.wakeups.subscribe(keys.game(game_id), self._game_moved)
        if who.role is Role.PLAYER:
            self._arrive(waiter)
            if stream:
                watch.invalidate_connected()
        return waiter, watch

    def join_as_player(self, who: Account, connection: socket.socket | None) -> Waiter:
        waiter = Waiter(who.id, EVERY_GAME, connection, stream=True)
        with self._joining:
            self._admit(waiter)
            if len(self._own_streams(who.id)) == 1:
                self.wakeups.subscribe(inbox_key(who.id), self._inbox_filled)
        self._arrive(waiter)
        return waiter

    def polled(self, who: Account, game_id: str) -> None:
        """Counts a long poll that had no need to wait as a connection."""
        if who.role is Role.PLAYER:
            self.connections.opened(who.id, game_id)
            self.connections.closed(who.id, game_id, stream=False)

    def leave(self, waiter: Waiter) -> None:
        with self._joining:
            self._depart(waiter)
            own = self._by_account.get(waiter.account_id, [])
            if waiter not in own:
                return
            own.remove(waiter)
            if not own:
                del self._by_account[waiter.account_id]
            self._hangups.discard(waiter)
            waiter.wake()
            metrics.OPEN_STREAMS.dec()
            if waiter.place != EVERY_GAME:
                waiters = self._watches[waiter.place].waiters
                waiters.remove(waiter)
                if not waiters:
                    del self._watches[waiter.place]
                    self.wakeups.unsubscribe(keys.game(waiter.place))
            elif not self._own_streams(waiter.account_id):
                self.wakeups.unsubscribe(inbox_key(waiter.account_id))

    def serves(self, waiter: Waiter) -> bool:
        return not self.closing and waiter in self._by_account.get(waiter.account_id, ())

    def latest(self, watch: Watch) -> Game:
        """Gives the game, read afresh after a wake-up from elsewhere, and at times in case one was lost."""
        if self._should_read(watch) or watch.reading.locked():
            with watch.reading:
                if self._should_read(watch):
                    with self._reads:
                        self._read(watch, watch.game.state.id)
        return watch.game

    def connected_seats(self, watch: Watch, state: State) -> list[int]:
        """Gives who is connected. It reads when someone comes or goes, and at times, but not for a move."""
        player_ids, now_ms = [player.id for player in state.players], self._clock.now_ms()
        with watch.reading:
            known = watch.connected
            if known and known.player_ids == player_ids and now_ms < known.read_ms + self._reread_ms:
                return known.seats
            # Set before the read, so that a change during it replaces this and is not lost.
            watch.connected = unread = Connected(player_ids, [], read_ms=0)
            seats = self._presence.connected_seats(state)
            if watch.connected is unread:
                watch.connected = Connected(player_ids, seats, now_ms)
            return seats

    def share_presence(self) -> None:
        """Tells of who has come and gone here, and wakes those who follow the ones we have heard of."""
        self.connections.flush()
        with self._joining:
            moved, self._moved = self._moved, set()
        for watch in tuple(self._watches.values()) if moved else ():
            if (known := watch.connected) and (_ANYONE in moved or not moved.isdisjoint(known.player_ids)):
                watch.invalidate_connected()
                self._crowds.wake(watch)

    def check_connections(self) -> None:
        """Notes who has hung up, and renews this process's lease on its players' presence."""
        # Their streams go on until a write fails, since a client may shut only its own half.
        for waiter in self._hangups.found():
            self._depart(waiter)
        if (processes := self._heartbeats.alive) != self._processes:
            self._processes = processes
            self._note_moved([_ANYONE])

    def overdue_ms(self, watch: Watch) -> int:
        """When to read even with no wake-up, so as to apply a timeout that no worker has."""
        # Timeouts are being held back then, and every stream would keep asking for its own.
        if self._is_behind():
            return _NEVER_MS
        return max(watch.game.state.deadline_ms or _NEVER_MS, watch.read_ms) + OVERDUE_MS + 1

    def _admit(self, waiter: Waiter) -> None:
        account_id, most = waiter.account_id, self._settings.max_streams
        if len(self._by_account.get(account_id, ())) >= most:
            for each in self._hangups.found():
                if each.account_id == account_id:
                    self.leave(each)
            if len(self._by_account.get(account_id, ())) >= most:
                raise Refusal(
                    Code.RATE_LIMITED, f"A caller may have {most} streams and long polls open at once."
                )
        self._by_account.setdefault(account_id, []).append(waiter)
        self._hangups.add(waiter)
        metrics.OPEN_STREAMS.inc()

    def _arrive(self, waiter: Waiter) -> None:
        self.connections.opened(waiter.account_id, waiter.place)
        waiter.present = True

    def _depart(self, waiter: Waiter) -> None:
        with self._joining:
            if waiter.present:
                waiter.present = False
                self.connections.closed(waiter.account_id, waiter.place, waiter.stream)

    def _own_streams(self, player_id: str) -> list[Waiter]:
        return [each for each in tuple(self._by_account.get(player_id, ())) if each.place == EVERY_GAME]

    def _note_moved(self, player_ids: list[str]) -> None:
        with self._joining:
            self._moved.update(player_ids)

    def _should_read(self, watch: Watch) -> bool:
        old_ms = watch.read_ms + self._reread_ms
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
                self._crowds.wake(watch)

    def _appended(self, game_id: str, game: Game | None) -> None:
        if watch := self._watches.get(game_id):
            if game and game.state.version > watch.game.state.version:
                watch.game, watch.read_ms = game, self._clock.now_ms()
            else:
                watch.stale = True
            self._crowds.wake(watch)

    def _account_changed(self, _: str, message: bytes | None) -> None:
        if message is None:
            self._accounts.changes.invalidate()
            return
        account_id = message.decode(errors="replace")
        self._accounts.forget(account_id)
        for waiter in tuple(self._by_account.get(account_id, ())):
            waiter.wake()

    def _players_moved(self, _: str, message: bytes | None) -> None:
        self._note_moved(message.decode(errors="replace").split() if message else [_ANYONE])

    def _inbox_filled(self, channel: str, _: bytes | None) -> None:
        for waiter in self._own_streams(channel.removeprefix(INBOXES)):
            waiter.stale = True
            waiter.wake()

    def _game_moved(self, channel: str, message: bytes | None) -> None:
        watch = self._watches.get(channel.rpartition(":")[2])
        # The message is the new head's hash, so that an append of our own needs no read.
        head = (message or b"").decode(errors="replace")
        if watch and head != watch.game.receipt["hash"] and head not in self._games.appending:
            watch.stale = True
            self._crowds.wake(watch)
