"""Appends to the ledger and signs its checkpoints. Every worker runs one, and a lease picks which acts.

The lease only saves work. What keeps two writers from a fork is the archive, and the check of the revision.
"""

import os
import time
from contextlib import suppress

from ninelives.events.signing import Signer
from ninelives.events.store.client import Arg
from ninelives.events.store.clock import Clock
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.keyring import Keyring
from ninelives.service import metrics
from ninelives.service.audit.ledger_entries import LedgerEntry
from ninelives.service.audit.merkle import consistency_proof, is_consistent
from ninelives.service.audit.notes import Checkpoint, checkpoint_of
from ninelives.service.ledger.finder import Finder
from ninelives.service.ledger.ownership import ADVICE, Ownership
from ninelives.service.ledger.stored import (
    LEASE_MS,
    RUNS,
    LedgerDamaged,
    LedgerState,
    StoredLedger,
    Write,
    cursor_fields,
)
from ninelives.service.ledger.tip import Tip
from ninelives.service.ledger.write_ahead import CannotGoOn, Run, WriteAhead
from ninelives.service.logs import log

STEP_MS = 750
LATE_AFTER_MS = 60_000
_BEHIND_STEP_MS = 20
_RECOVERED_AT_ONCE = 200


class _Overtaken(Exception):
    """Another writer or an operator has changed the ledger."""


class Writer:
    def __init__(
        self,
        stored: StoredLedger,
        finder: Finder,
        ownership: Ownership,
        keyring: Keyring,
        signer: Signer | None,
        clock: Clock,
        origin: str | None,
    ) -> None:
        self._stored, self._finder, self._keyring = stored, finder, keyring
        self._ownership = ownership
        self._signer, self._clock, self._origin = signer, clock, origin
        self.id = os.urandom(8).hex()
        self._renew_at_s = 0.0
        # The end of the ledger as this writer left it, and its revision then.
        self._tip: Tip | None = None
        self._revision = ""
        # The largest checkpoint that this process has seen, and its epoch. A failover cannot take these.
        self._seen: tuple[str, Checkpoint] | None = None
        # The state after the last step, while this process is the writer and all is well.
        self.leading: LedgerState | None = None

    def step(self) -> int:
        """Gives how long to wait before the next."""
        holding, self._state = self._visit()
        self._remember()
        metrics.LEDGER_STOPPED.set(bool(self._state.stopped))
        metrics.LEDGER_SIZE.set(self._state.checkpoint.size if self._state.checkpoint else 0)
        tip, self._tip = self._tip, None
        behind = False
        if holding and not self._state.for_good:
            with suppress(_Overtaken):
                try:
                    behind = self._work(tip if self._revision == self._state.revision else None)
                except (CannotGoOn, LedgerDamaged) as cause:
                    self._stop(str(cause))
        self.leading = self._state if self._tip else None
        return _BEHIND_STEP_MS if behind else STEP_MS

    def _visit(self) -> tuple[bool, LedgerState]:
        """Each renewal of the lease is a write to disk, so most steps take it on trust."""
        if (now_s := time.monotonic()) < self._renew_at_s:
            return True, self._stored.state()
        holding, state = self._stored.visit(self.id)
        if holding:
            self._renew_at_s = now_s + LEASE_MS / 3_000
        return holding, state

    def _work(self, tip: Tip | None) -> bool:
        if tip is None:
            self._finder.forget()
            tip = self._taken_up()
            if not self._caught_up(tip):
                return True
            self._require_no_rollback(tip)
        found = self._finder.find(self._state.cursors)
        leaves = [entry._replace(late=self._is_late(entry)).leaf for entry in found.entries]
        if leaves:
            self._require_ownership()
        while leaves:
            offer, leaves = leaves[: tip.room], leaves[tip.room :]
            if self._append(tip, offer) != offer:
                # The archive is ahead of the store, and may hold what was found.
                return True
        self._publish(tip, cursor_fields(found.cursors))
        self._tip, self._revision = tip, self._state.revision
        return found.behind

    def _taken_up(self) -> Tip:
        """Nothing in Redis is signed unless it carries on from a checkpoint that one of our keys signed."""
        if not self._state.origin:
            self._stored.note_beginning(self._clock.now_ms())
            # A name from the settings may be an original's.
            inherited = self._origin is not None and self._ownership.meta.is_copy()
            self._update({"origin": self._origin or random_origin(), "inherited": int(inherited)})
            self._remember()
        self._require_ownership(by_the_archive=True)
        state = self._state
        tip = Tip(self._stored, state.origin, state.size)
        if (last := state.checkpoint) and not (
            last.origin == state.origin
            and last.is_signed_by_any(self._keyring.public_keys().values())
            and self._extends(tip, last)
        ):
            raise CannotGoOn("its entries in Redis do not carry on from its last checkpoint")
        if self._stored.archive is None and state.written_ahead:
            raise CannotGoOn(
                "it was restored, or was kept in an archive, and there is no archive to check it by"
            )
        if self._stored.archive and not state.written_ahead:
            if tip.size:
                WriteAhead(self._stored.archive, state.origin).keep(*tip.last_tile())
            self._update({"written_ahead": 1})
        return tip

    def _require_ownership(self, by_the_archive: bool = False) -> None:
        if reason := self._ownership.objection(self._state.inherited):
            raise CannotGoOn(reason)
        if by_the_archive and not self._ownership.claim(self._state.origin):
            raise CannotGoOn(self._ownership.objection(inherited=True) or "another store writes it")

    def _caught_up(self, tip: Tip) -> bool:
        """Takes in what the archive has beyond the store."""
        try:
            for _ in range(_RECOVERED_AT_ONCE):
                if not self._append(tip, []):
                    return True
                log.warning("ledger_recovered_from_archive", size=tip.size)
            return False
        except Unavailable:
            # A bucket that may not be listed cannot say that a file is missing. The next append finds out.
            behind = self._seen and self._seen[1].size > tip.size
            if behind or self._state.stopped or tip.size != self._state.size:
                raise
            return True

    def _require_no_rollback(self, tip: Tip) -> None:
        if self._seen and not self._extends(tip, seen := self._seen[1]):
            self._stop(
                f"the store has lost entries: a checkpoint of {seen.size:,} was published", for_good=True
            )
            raise _Overtaken

    def _append(self, tip: Tip, offer: list[bytes]) -> list[bytes]:
        """Gives the entries that were added."""
        leaves, writes = offer, list[Write]()
        if archive := self._stored.archive:
            leaves = WriteAhead(archive, self._state.origin).settle(
                tip.size, tip.tail, Run(tip.root(), offer)
            )
            if leaves != offer:
                # A store names itself the owner before it writes, so this cannot miss one that took over.
                self._require_ownership(by_the_archive=True)
            writes.append(("SADD", RUNS, tip.size))
        if leaves:
            writes += tip.add(leaves)
            self._update({"size": tip.size}, writes)
        return leaves

    def _publish(self, tip: Tip, fields: dict[str, Arg]) -> None:
        assert self._signer, "only a process with the signing key writes the ledger"
        last = self._state.checkpoint
        if last is None or last.size < tip.size:
            # Entries that were found in the store, after a crash, may not have reached its replicas.
            self._stored.store.replicate(RUNS)
            fields["checkpoint"] = str(
                checkpoint_of(self._state.origin, tip.size, tip.root()).signed(self._signer)
            )
        elif self.leading is None and (resigned := last.signed(self._signer)) != last:
            fields["checkpoint"] = str(resigned)
        if self._state.stopped:
            fields["stopped"] = ""
            log.info("ledger_resumed")
        if fields:
            self._update(fields)
            self._remember()

    def _stop(self, reason: str, for_good: bool = False) -> None:
        if reason != self._state.stopped:
            log.error("ledger_stopped", reason=reason, advice=ADVICE)
            self._update({"stopped": reason, "for_good": int(for_good)})

    def _update(self, fields: dict[str, Arg], writes: list[Write] | None = None) -> None:
        if (state := self._stored.update(self._state, fields, writes or ())) is None:
            raise _Overtaken
        self._state = state

    def _extends(self, tip: Tip, earlier: Checkpoint) -> bool:
        if earlier.size > tip.size:
            return False
        proof = consistency_proof(self._stored.tree(self._state.origin), earlier.size, tip.size)
        return is_consistent(earlier.size, earlier.root, tip.size, tip.root(), proof)

    def _remember(self) -> None:
        state = self._state
        # A store that has been emptied has neither an epoch nor a name.
        if self._seen and (
            state.epoch not in ("", self._seen[0]) or state.origin not in ("", self._seen[1].origin)
        ):
            self._seen = None
        if state.checkpoint and (self._seen is None or state.checkpoint.size > self._seen[1].size):
            self._seen = state.epoch, state.checkpoint

    def _is_late(self, entry: LedgerEntry) -> bool:
        return entry.at_ms < max(self._state.began_ms, self._clock.now_ms() - LATE_AFTER_MS)


def random_origin() -> str:
    """No other ledger has had it, so a store that starts afresh can fork none."""
    return f"ninelives/{os.urandom(8).hex()}"
