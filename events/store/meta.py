"""What a store says of itself: its format, its partitions, its id, and whether it is a restored copy."""

import os
from enum import StrEnum
from typing import NamedTuple

import orjson

from ninelives.events.store import keys
from ninelives.events.store.client import Script, Store
from ninelives.events.store.write_if import field_is, write_if

STORE_FORMAT = 1
_META = Script(__package__, "meta")
_RESTORING, _ID, _COPY = "restoring", "id", "copy"


class CopyStage(StrEnum):
    """How far a copy has got in finding out whether it may take over from its original."""

    RESTORED = "restored"
    ASKING = "asking"
    ANSWERED = "answered"
    # It was the original, until a copy took over.
    REPLACED = "replaced"


class CopyState(NamedTuple):
    stage: CopyStage
    # While it is asking: the call that has had no answer.
    call: str = ""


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
        """Makes this a new store, and a copy. Gives the checksum that stands: this one, or an earlier."""
        fields = [_RESTORING, sha256, _ID, _new_id(), _COPY, _packed(CopyState(CopyStage.RESTORED))]
        write_if(self._store, [field_is(keys.META, _RESTORING, None)], [["HSET", keys.META, *fields]])
        return self.restoring()

    def end_restore(self) -> None:
        self._store.write("HDEL", keys.META, _RESTORING)

    def store_id(self) -> str:
        """Gives the store's id. It is drawn when it is first asked for, and again by a restore."""
        while (found := self._store.call("HGET", keys.META, _ID)) is None:
            self._store.write("HSETNX", keys.META, _ID, _new_id())
        return str(found.decode())

    def is_copy(self) -> bool:
        """Whether it is a copy, which must do nothing that its original's users or auditors could see."""
        return self.copy_state() is not None

    def shares_archive(self) -> bool:
        """Whether this is a copy that has found another store to be using its archive."""
        copy = self.copy_state()
        return copy is not None and copy.stage is not CopyStage.RESTORED

    def copy_state(self) -> CopyState | None:
        if (packed := self._store.call("HGET", keys.META, _COPY)) is None:
            return None
        stage, call = orjson.loads(packed)
        return CopyState(CopyStage(stage), call)

    def move_on(self, old: CopyState | None, new: CopyState) -> None:
        """Changes the copy's state, unless another process has."""
        was = _packed(old) if old else ""
        write_if(self._store, [field_is(keys.META, _COPY, was)], [["HSET", keys.META, _COPY, _packed(new)]])

    def end_copy(self) -> None:
        self._store.write("HDEL", keys.META, _COPY)


def _new_id() -> str:
    return os.urandom(8).hex()


def _packed(copy: CopyState) -> str:
    return orjson.dumps(tuple(copy)).decode()
