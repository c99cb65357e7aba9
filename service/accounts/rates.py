"""Rate limits in windows of a minute, shared through Redis.

A process counts by itself and settles with Redis once a second, so that counting costs a request
no round trip. Another process therefore learns of a caller's requests up to two seconds late.
"""

from collections import Counter
from enum import Enum

from ninelives.events.store.client import Script, Store
from ninelives.events.store.clock import Clock
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.refusals import Code, Refusal

WINDOW_MS = 60_000
_BATCH = 500
_ADD_COUNTS = Script(__package__, "add_counts")


class Stored(Enum):
    """What a request stores, and how many may be made in a minute: by a player, and by a crowd.

    A crowd is an app's key, a staff key, or all the players at one address who signed up by themselves.
    """

    GAMES = "new games", 600, 6_000
    QUICK_MATCHES = "quick matches", 600, 30_000
    TOURNAMENTS = "new tournaments", 60, 600
    COMPLAINTS = "reports and disputes", 60, 600
    TOKENS = "new tokens", 120, 30_000
    ANNEX_ENTRIES = "entries in annexes", 1_200, 12_000
    CHANGES = "changes", 2_400, 48_000

    def __init__(self, what: str, by_a_player: int, by_a_crowd: int) -> None:
        self.what, self.by_a_player, self.by_a_crowd = what, by_a_player, by_a_crowd


class Rates:
    def __init__(self, store: Store, clock: Clock, enabled: bool) -> None:
        self._store = store
        self._clock = clock
        self._enabled = enabled
        self._window = 0
        self._totals: Counter[str] = Counter()
        self._unshared: Counter[str] = Counter()

    def spend(self, counter: str, limit: int, what: str) -> None:
        self.check(counter, limit, what)
        self.count(counter, 1)

    def spend_on_storing(self, kind: Stored, who: Account, address: str | None = None) -> None:
        is_player = who.role is Role.PLAYER
        limits = [(who.id, kind.by_a_player if is_player else kind.by_a_crowd, kind.what)]
        # Signing up again must not bring a fresh allowance without end. An app answers for its own players.
        if is_player and address and not who.app_id:
            limits.append((address, kind.by_a_crowd, f"{kind.what} from one address"))
        for name, limit, what in limits:
            self.check(f"{kind.name} {name}", limit, what)
        for name, *_ in limits:
            self.count(f"{kind.name} {name}", 1)

    def check(self, counter: str, limit: int, what: str) -> None:
        if not self._enabled:
            return
        now_ms = self._turn_window()
        if self._totals[counter] >= limit:
            retry_after_s = -((now_ms % WINDOW_MS - WINDOW_MS) // 1_000)
            raise Refusal(
                Code.RATE_LIMITED, f"The limit is {limit} {what} a minute.", retry_after_s=retry_after_s
            )

    def count(self, counter: str, amount: int) -> None:
        """Adds to a counter. A count of 0 only asks for the shared total at the next settling."""
        if self._enabled:
            self._totals[counter] += amount
            self._unshared[counter] += amount

    def settle(self) -> None:
        self._turn_window()
        window, counts, self._unshared = self._window, list(self._unshared.items()), Counter()
        for start in range(0, len(counts), _BATCH):
            batch = dict(counts[start : start + _BATCH])
            parts = [str(part) for pair in batch.items() for part in pair]
            totals = self._store.call(*_ADD_COUNTS([f"nl:rates:{{{window}}}"], 2 * WINDOW_MS, *parts))
            if window == self._window:
                for counter, total in zip(batch, totals, strict=True):
                    self._totals[counter] = total + self._unshared[counter]

    def _turn_window(self) -> int:
        now_ms = self._clock.now_ms()
        if now_ms // WINDOW_MS != self._window:
            self._window, self._totals, self._unshared = now_ms // WINDOW_MS, Counter(), Counter()
        return now_ms
