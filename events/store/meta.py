"""What a store says of itself: its format, and how many partitions have ever been in use."""

from ninelives.events.store import keys
from ninelives.events.store.client import Script, Store

STORE_FORMAT = 1
_META = Script(__package__, "meta")


class Meta:
    def __init__(self, store: Store, partitions: int) -> None:
        self._store = store
        # New games go to this many partitions. Readers cover `partitions`, which may be more.
        self.own_partitions = partitions
        self.partitions = range(partitions)
        self.format = STORE_FORMAT

    def refresh(self, at_least: int = 0) -> None:
        found, partitions = self._store.call(
            *_META([keys.META], STORE_FORMAT, max(self.own_partitions, at_least))
        )
        self.format, self.partitions = int(found), range(int(partitions))
