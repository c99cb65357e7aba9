"""What a store says of itself: its format, how many partitions it has used, and any unfinished restore."""

from ninelives.events.store import keys
from ninelives.events.store.client import Script, Store

STORE_FORMAT = 1
_META = Script(__package__, "meta")
_RESTORING = "restoring"


class Meta:
    def __init__(self, store: Store, partitions: int) -> None:
        self._store = store
        # New games go to this many partitions. Readers cover `partitions`, which may be more.
        self._own_partitions = partitions
        self.partitions = range(partitions)
        self.format = STORE_FORMAT

    def refresh(self, at_least: int = 0) -> None:
        wanted = max(self._own_partitions, at_least)
        # Asking first lets a backup be taken from a Redis whose disk is full, which refuses the script.
        found, partitions = self._store.call("HMGET", keys.META, "format", "partitions")
        if found is None or int(partitions or 0) < wanted:
            found, partitions = self._store.call(*_META([keys.META], STORE_FORMAT, wanted))
        self.format, self.partitions = int(found), range(int(partitions))

    def restoring(self) -> str | None:
        """The checksum of the backup that is partly restored here."""
        found: bytes | None = self._store.call("HGET", keys.META, _RESTORING)
        return None if found is None else found.decode()

    def begin_restore(self, sha256: str) -> str | None:
        """Gives the checksum that stands: this one, or an earlier."""
        self._store.write("HSETNX", keys.META, _RESTORING, sha256)
        return self.restoring()

    def end_restore(self) -> None:
        self._store.write("HDEL", keys.META, _RESTORING)
