"""Which accounts have changed lately. A process that keeps reading this can go on trusting its copies."""

import time

from ninelives.events.store.client import Script, Store
from ninelives.events.store.clock import Clock

# Tells other processes of a change at once. If they miss that, they find it in the list.
CHANGES = "nl:{account-changes}"
# No copy is used for longer than this after a change.
CACHE_S = 5.0
# A bound for changes that nobody listed, such as an edit by hand.
MAX_TRUSTED_S = 900
_LIST = f"{CHANGES}:list"
# A change may land this long after it was dated, as may a copy that was read just before it.
_OVERLAP_MS = 15_000
# Always in the list, so that its absence shows a Redis that was emptied.
_MARKER = b"*"
_ANNOUNCE = Script(__package__, "announce")


class AccountChanges:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        # The list has been read without a break from the one time to the other.
        self._unbroken_from_s = self._read_s = float("-inf")

    def announce(self, account_id: str) -> None:
        now_ms = self._clock.now_ms()
        self._store.call(*_ANNOUNCE([_LIST, CHANGES], account_id, now_ms, now_ms - 2 * _OVERLAP_MS))

    def read(self) -> list[str]:
        began_s = time.monotonic()
        changed = self._store.call("ZRANGEBYSCORE", _LIST, self._clock.now_ms() - _OVERLAP_MS, "+inf")
        if _MARKER not in changed or began_s - self._read_s > CACHE_S:
            self.invalidate()
            self._store.batch([("ZADD", _LIST, "+inf", _MARKER)], partial=True)
        self._read_s = began_s
        return [each.decode(errors="replace") for each in changed]

    def invalidate(self) -> None:
        """Distrusts older copies, since changes may have been missed."""
        self._unbroken_from_s = time.monotonic()

    def trusted_from_s(self, now_s: float) -> float:
        """Copies that were read since then may be used."""
        if now_s - self._read_s > CACHE_S:
            return now_s - CACHE_S
        return min(now_s - CACHE_S, max(self._unbroken_from_s, now_s - MAX_TRUSTED_S))
