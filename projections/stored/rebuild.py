"""Builds the read models afresh from the logs, beside the ones in use, and then switches over."""

import secrets
import time
from collections.abc import Iterable, Sequence

from ninelives.events.store.client import Store
from ninelives.events.store.feeds import Feeds
from ninelives.events.store.meta import Meta
from ninelives.events.store.write_if import write_if
from ninelives.projections.feed_payload import FeedPayload
from ninelives.projections.stored.generation import BUILDING, CURRENT, FORMAT, GENERATIONS, Generation
from ninelives.projections.stored.model import ReadModel
from ninelives.projections.stored.writer import GenerationWriter, PayloadFromLog

# While this lock is held no feed is trimmed. It lapses, so that a rebuild that dies holds nothing up.
LOCK_MS = 15_000
_BATCH = 100
_BATCH_S = 1.0


class RebuildRefused(Exception):
    pass


class Rebuild:
    """A context manager. Entering takes the lock and notes where the feeds end; list the games after that."""

    def __init__(
        self, store: Store, meta: Meta, models: Sequence[ReadModel], from_log: PayloadFromLog
    ) -> None:
        self._store = store
        self._meta = meta
        self._from_log = from_log
        self._generation = Generation(secrets.token_hex(3))
        self._writer = GenerationWriter(store, meta, models, from_log, self._generation)

    def __enter__(self) -> "Rebuild":
        name = self._generation.name
        if self._store.call("SET", BUILDING, name, "NX", "GET", "PX", LOCK_MS) not in (None, name.encode()):
            # A dead rebuild's lock would last as much longer as Redis's clock has been set back.
            self._store.call("PEXPIRE", BUILDING, LOCK_MS, "LT")
            raise RebuildRefused(f"another rebuild is running, or died less than {LOCK_MS // 1000} s ago")
        ends = Feeds(self._store).ends(self._meta.partitions)
        checkpoints = [str(part) for pair in ends.items() for part in pair]
        self._store.call("HSET", self._generation.state, "format", FORMAT, "revision", 0, *checkpoints)
        return self

    def __exit__(self, *_: object) -> None:
        if self._store.call("GET", BUILDING) == self._generation.name.encode():
            self._sweep()
            self._store.call("DEL", BUILDING)

    def listed(self, game_ids: Iterable[str]) -> list[str]:
        """Gives each id once. Listing a large store takes longer than the lock lasts, so this renews it."""
        unique: dict[str, None] = {}
        for count, game_id in enumerate(game_ids):
            unique[game_id] = None
            if count % 1_000 == 0:
                self._hold(done=False)
        return list(unique)

    def run(self, game_ids: Iterable[str]) -> None:
        batch: list[tuple[str, FeedPayload]] = []
        saved_at = time.monotonic()
        for game_id in game_ids:
            if payload := self._from_log(game_id):
                batch.append((game_id, payload))
            if len(batch) >= _BATCH or time.monotonic() - saved_at > _BATCH_S:
                self._save(batch)
                batch, saved_at = [], time.monotonic()
        self._save(batch)
        self._writer.catch_up(lambda: self._hold(done=False))
        self._hold(done=True)
        # The consumer may have taken the latest entries to the old generation, and gone to rest.
        self._writer.catch_up(lambda: self._hold(done=False))

    def _save(self, batch: list[tuple[str, FeedPayload]]) -> None:
        self._hold(done=False)
        # Nobody else writes to this generation yet, so a refusal only means that the script was sent twice.
        self._writer.apply(batch, [self._writer.unchanged()])

    def _hold(self, done: bool) -> None:
        """Renews the lock and, when the rebuild is done, makes its generation the current one."""
        name = self._generation.name
        writes = [["PEXPIRE", BUILDING, str(LOCK_MS)], *([["SET", CURRENT, name]] if done else [])]
        if write_if(self._store, [(("GET", BUILDING), name)], writes, derived=True) is None:
            raise RebuildRefused("the rebuild stalled and lost its lock; run it again")

    def _sweep(self) -> None:
        """Deletes every generation but the current one: the last, and any that was left half built."""
        current = (self._store.call("GET", CURRENT) or b"").decode()
        swept = set()
        for count, key in enumerate(self._store.scan(GENERATIONS + "*")):
            name = key.removeprefix(GENERATIONS).partition(":")[0]
            if (
                count % 1_000 == 0
                and self._store.call("GETEX", BUILDING, "PX", LOCK_MS) != self._generation.name.encode()
            ):
                return
            # Ours is spared even after a failure: a switch to it that timed out may yet land.
            if name not in (current, self._generation.name):
                if name not in swept:
                    # The state goes first, so that a writer still on that generation can write no more.
                    self._store.call("UNLINK", Generation(name).state)
                    swept.add(name)
                self._store.call("UNLINK", key)
