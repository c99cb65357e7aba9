"""The ledger in Redis. Its keys share one slot, so that every change is atomic."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from ninelives.events.archive import BLANK, Archive
from ninelives.events.store.client import Arg, Script, Store, pairs
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.write_if import field_is, write_if
from ninelives.service.ledger.formats.entries import Kind, LedgerEntry
from ninelives.service.ledger.formats.merkle import HASH_BYTES, Subtree, leaf_hash, root_of
from ninelives.service.ledger.formats.notes import Checkpoint, checkpoint_from
from ninelives.service.ledger.formats.tiles import WIDTH, hashes_in, tiled_tree, unbundled
from ninelives.service.ledger.write_ahead import CannotGoOn, WriteAhead

STATE = "nl:{ledger}"
PROGRESS = "nl:{ledger}:games"
WITNESSED = "nl:{ledger}:witnessed"
# Where each run in the archive starts, until its tile has been put together.
RUNS = "nl:{ledger}:runs"
LEASE_MS = 3_000
LEASE = "nl:{ledger}:lease"
_VISIT = Script(__package__, "visit")
_STAGES = {Kind.CREATED: 1, Kind.DEALT: 2, Kind.OVER: 3}
Write = tuple[Arg, ...]


class LedgerDamaged(Unavailable):
    """Entries are lost, and waiting will not bring them back."""


class Progress(NamedTuple):
    """What has been entered of one game. One is kept for every game, so it is stored as an array."""

    stage: int = 0
    ending_place: int | None = None
    annex_place: int | None = None
    annex_seq: int = 0

    def has(self, kind: Kind) -> bool:
        return self.stage >= _STAGES[kind]

    def lacks(self, entry: LedgerEntry) -> bool:
        return entry.seq > self.annex_seq if entry.kind is Kind.ANNEX else not self.has(entry.kind)

    def after(self, entry: LedgerEntry, place: int) -> "Progress":
        if entry.kind is Kind.ANNEX:
            return self._replace(annex_place=place, annex_seq=entry.seq)
        ending_place = place if entry.kind is Kind.OVER else self.ending_place
        return self._replace(stage=max(self.stage, _STAGES[entry.kind]), ending_place=ending_place)


class LedgerState(NamedTuple):
    """The fields of STATE. One that is absent is empty, or 0."""

    # Drawn afresh at each change, so that it cannot recur after a failover.
    revision: str
    # Changes when an operator replaces or resumes the ledger.
    epoch: str
    origin: str
    began_ms: int
    # Whether another store began it.
    inherited: bool
    size: int
    checkpoint: Checkpoint | None
    # Whether the archive must show its latest entries, and how many full tiles are only there.
    written_ahead: bool
    archived_tiles: int
    # Why nothing is being signed, and whether only an operator can change that.
    stopped: str
    for_good: bool
    # The last gap in the feeds for which a sweep has made up. It is empty until the first sweep is done.
    swept: str


@dataclass
class StoredLedger:
    store: Store
    archive: Archive | None

    def state(self) -> LedgerState:
        return _state_from(self.store.call("HGETALL", STATE))

    def origin(self) -> str:
        """Gives the ledger's name, even if the rest of the state is damaged."""
        return (self.store.call("HGET", STATE, "origin") or b"").decode(errors="replace")

    def visit(self, writer_id: str) -> tuple[bool, LedgerState]:
        """Takes or renews the lease if it can. Gives whether this writer holds it, and the state."""
        holder, fields = self.store.call(*_VISIT([STATE, LEASE], writer_id, LEASE_MS))
        return holder.decode() == writer_id, _state_from(fields)

    def note_beginning(self, now_ms: int) -> bool:
        """Notes when the ledger began: earlier events are entered as late. False if Redis refuses."""
        return self.store.batch([("HSETNX", STATE, "began_ms", now_ms)], partial=True) != [None]

    def update(
        self, state: LedgerState, fields: Mapping[str, Arg], writes: Sequence[Write] = ()
    ) -> LedgerState | None:
        """Writes, and gives the new state; or None if the ledger has changed since `state` was read."""
        fields = {**fields, "revision": os.urandom(8).hex()}
        changes = ("HSET", STATE, *(part for pair in fields.items() for part in pair))
        return self.write_if("revision", state.revision, [*writes, changes])

    def write_if(self, field: str, value: str, writes: Sequence[Write]) -> LedgerState | None:
        replies = write_if(self.store, [field_is(STATE, field, value)], [*writes, ("HGETALL", STATE)])
        return None if replies is None else _state_from(replies[-1])

    def progress(self, game_ids: Iterable[str]) -> dict[str, Progress]:
        ids = list(game_ids)
        found = self.store.call("HMGET", PROGRESS, *ids) if ids else []
        return {
            game_id: Progress(*orjson.loads(packed)[: len(Progress._fields)]) if packed else Progress()
            for game_id, packed in zip(ids, found, strict=True)
        }

    def bundle(self, origin: str, number: int) -> list[bytes]:
        """Gives all the entries that a tile has so far."""
        if (kept := self.store.call("GET", tile_key(None, number))) is not None:
            try:
                return unbundled(kept)
            except ValueError as error:
                raise LedgerDamaged(f"the ledger is damaged: {error}") from None
        if self.archive is None:
            raise Unavailable("part of the ledger is archived, and NINELIVES_ARCHIVE_URL is not set")
        try:
            run = WriteAhead(self.archive, origin).read(number * WIDTH)
        except CannotGoOn:
            run = None
        at = number % WIDTH * HASH_BYTES
        known = self.store.call("GETRANGE", tile_key(1, number // WIDTH), at, at + HASH_BYTES - 1)
        if run and root_of([leaf_hash(leaf) for leaf in run.leaves]) == known:
            return run.leaves
        if run is None and self.archive.is_blank():
            raise Unavailable(BLANK)
        raise LedgerDamaged(
            f"the ledger's entries from {number * WIDTH} are missing or altered in the archive"
        )

    def hashes(self, origin: str, level: int, number: int) -> list[bytes]:
        if level == 0:
            return [leaf_hash(leaf) for leaf in self.bundle(origin, number)]
        return hashes_in(self.store.call("GET", tile_key(level, number)) or b"")

    def tree(self, origin: str) -> Subtree:
        return tiled_tree(lambda level, number: self.hashes(origin, level, number))

    def witnessed(self) -> dict[str, list[Checkpoint]]:
        """Gives the last few checkpoints that each witness cosigned, latest first."""
        kept = pairs(self.store.call("HGETALL", WITNESSED))
        return {key: [checkpoint_from(note) for note in orjson.loads(notes)] for key, notes in kept.items()}


def tile_key(level: int | None, number: int) -> str:
    """Names a tile's key. Level 0 is never stored: it is the hashes of the entries."""
    return f"{STATE}:tile:{'entries' if level is None else level}:{number}"


def _state_from(reply: list[bytes]) -> LedgerState:
    fields = {name: value.decode(errors="replace") for name, value in pairs(reply).items()}
    try:
        return LedgerState(
            revision=fields.get("revision", ""),
            epoch=fields.get("epoch", ""),
            origin=fields.get("origin", ""),
            began_ms=int(fields.get("began_ms", 0)),
            inherited=fields.get("inherited") == "1",
            size=int(fields.get("size", 0)),
            checkpoint=checkpoint_from(fields["checkpoint"]) if fields.get("checkpoint") else None,
            written_ahead=fields.get("written_ahead") == "1",
            archived_tiles=int(fields.get("archived_tiles", 0)),
            stopped=fields.get("stopped", ""),
            for_good=fields.get("for_good") == "1",
            swept=fields.get("swept", ""),
        )
    except (ValueError, TypeError):
        raise LedgerDamaged(f"the ledger is damaged: {STATE} was changed in Redis") from None
