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
from ninelives.service.ledger.formats.entries import LedgerEntry
from ninelives.service.ledger.formats.merkle import consistency_proof, is_consistent
from ninelives.service.ledger.formats.notes import Checkpoint, checkpoint_of
from ninelives.service.ledger.head import LedgerHead
from ninelives.service.ledger.ownership import ADVICE, Ownership
from ninelives.service.ledger.queue import removing
from ninelives.service.ledger.scanner import Found, LedgerScanner
from ninelives.service.ledger.stored import (
    LEASE_MS,
    RUNS,
    LedgerDamaged,
    LedgerState,
    StoredLedger,
    Write,
)
from ninelives.service.ledger.write_ahead import CannotGoOn, Run, WriteAhead
from ninelives.service.logs import log

STEP_MS = 750
LATE_AFTER_MS = 60_000
_BEHIND_STEP_MS = 20
_RECOVERED_AT_ONCE = 200


class _Overtaken(Exception):
    """Another writer or an operator has changed the ledger."""


class LedgerWriter:
    def __init__(
        self,
        stored: StoredLedger,
        scanner: LedgerScanner,
        ownership: Ownership,
        keyring: Keyring,
        signer: Signer | None,
        clock: Clock,
        origin: str | None,
    ) -> None:
        self._stored, self._scanner, self._keyring = stored, scanner, keyring
        self._ownership = ownership
        self._signer, self._clock, self._origin = signer, clock, origin
        self.id = os.urandom(8).hex()
        self._renew_at_s = 0.0
        # The end of the ledger as this writer left it, and its revision then.
        self._head: LedgerHead | None = None
        self._revision = ""
        # The largest checkpoint that this process has seen, and its epoch. A failover cannot take these.
        self._seen: tuple[str, Checkpoint] | None = None
        # The state after the last step, while this process is the writer and all is well.
        self.leading: LedgerState | None = None

    def step(self) -> int:
        """Enters what is new, if this process holds the lease. Gives how long to wait."""
        holding, self._state = self._visit()
        self._remember()
        metrics.LEDGER_STOPPED.set(bool(self._state.stopped))
        metrics.LEDGER_SIZE.set(self._state.checkpoint.size if self._state.checkpoint else 0)
        head, self._head = self._head, None
        behind = False
        if holding and not self._state.for_good:
            with suppress(_Overtaken):
                try:
                    behind = self._work(head if self._revision == self._state.revision else None)
                except (CannotGoOn, LedgerDamaged) as cause:
                    self._stop(str(cause))
        self.leading = self._state if self._head else None
        return _BEHIND_STEP_MS if behind else STEP_MS

    def _visit(self) -> tuple[bool, LedgerState]:
        """Reads the state, and whether we hold the lease. A renewal writes to disk, so most steps skip it."""
        if (now_s := time.monotonic()) < self._renew_at_s:
            return True, self._stored.state()
        holding, state = self._stored.visit(self.id)
        if holding:
            self._renew_at_s = now_s + LEASE_MS / 3_000
        return holding, state

    def _work(self, head: LedgerHead | None) -> bool:
        if head is None:
            self._scanner.reset()
            head = self._checked_head()
            if not self._caught_up(head):
                return True
            self._require_no_rollback(head)
        found = self._scanner.scan(self._state.swept)
        leaves = [entry._replace(late=self._is_late(entry)).leaf for entry in found.entries]
        if leaves:
            self._require_ownership()
        while leaves:
            offer, leaves = leaves[: head.room], leaves[head.room :]
            if self._append(head, offer) != offer:
                # The archive is ahead of the store, and may hold what was found.
                return True
        self._publish(head, found)
        self._head, self._revision = head, self._state.revision
        return found.behind

    def _checked_head(self) -> LedgerHead:
        """Loads the head from Redis. It must carry on from a checkpoint that one of our keys signed."""
        if not self._state.origin:
            self._stored.note_beginning(self._clock.now_ms())
            # A name from the settings may be an original's.
            inherited = self._origin is not None and self._ownership.meta.is_copy()
            self._update({"origin": self._origin or random_origin(), "inherited": int(inherited)})
            self._remember()
        self._require_ownership(by_the_archive=True)
        state = self._state
        head = LedgerHead(self._stored, state.origin, state.size)
        if (last := state.checkpoint) and not (
            last.origin == state.origin
            and last.is_signed_by_any(self._keyring.public_keys().values())
            and self._extends(head, last)
        ):
            raise CannotGoOn("its entries in Redis do not carry on from its last checkpoint")
        if self._stored.archive is None and state.written_ahead:
            raise CannotGoOn(
                "it was restored, or was kept in an archive, and there is no archive to check it by"
            )
        if self._stored.archive and not state.written_ahead:
            if head.size:
                WriteAhead(self._stored.archive, state.origin).keep(*head.last_tile())
            self._update({"written_ahead": 1})
        return head

    def _require_ownership(self, by_the_archive: bool = False) -> None:
        if reason := self._ownership.refusal_reason(self._state.inherited):
            raise CannotGoOn(reason)
        if by_the_archive and not self._ownership.claim(self._state.origin):
            raise CannotGoOn(self._ownership.refusal_reason(inherited=True) or "another store writes it")

    def _caught_up(self, head: LedgerHead) -> bool:
        """Takes in what the archive has beyond the store."""
        try:
            for _ in range(_RECOVERED_AT_ONCE):
                if not self._append(head, []):
                    return True
                log.warning("ledger_recovered_from_archive", size=head.size)
            return False
        except Unavailable:
            # A bucket that may not be listed cannot say that a file is missing. The next append finds out.
            behind = self._seen and self._seen[1].size > head.size
            if behind or self._state.stopped or head.size != self._state.size:
                raise
            return True

    def _require_no_rollback(self, head: LedgerHead) -> None:
        if self._seen and not self._extends(head, seen := self._seen[1]):
            self._stop(
                f"the store has lost entries: a checkpoint of {seen.size:,} was published", for_good=True
            )
            raise _Overtaken

    def _append(self, head: LedgerHead, offer: list[bytes]) -> list[bytes]:
        """Adds the offered entries, or those that the archive already has there. Gives what was added."""
        leaves, writes = offer, list[Write]()
        if archive := self._stored.archive:
            leaves = WriteAhead(archive, self._state.origin).settle(
                head.size, head.tail, Run(head.root(), offer)
            )
            if leaves != offer:
                # A store names itself the owner before it writes, so this cannot miss one that took over.
                self._require_ownership(by_the_archive=True)
            writes.append(("SADD", RUNS, head.size))
        if leaves:
            writes += head.add(leaves)
            self._update({"size": head.size}, writes)
        return leaves

    def _publish(self, head: LedgerHead, found: Found) -> None:
        """Signs a checkpoint if there is anything new, and takes what was done out of the queue."""
        assert self._signer, "only a process with the signing key writes the ledger"
        last = self._state.checkpoint
        fields: dict[str, Arg] = {} if found.swept == self._state.swept else {"swept": found.swept}
        if last is None or last.size < head.size:
            # Entries that were found in the store, after a crash, may not have reached its replicas.
            self._stored.store.replicate(RUNS)
            fields["checkpoint"] = str(
                checkpoint_of(self._state.origin, head.size, head.root()).signed(self._signer)
            )
        elif self.leading is None and (resigned := last.signed(self._signer)) != last:
            fields["checkpoint"] = str(resigned)
        if self._state.stopped:
            fields["stopped"] = ""
            log.info("ledger_resumed")
        if fields or found.done:
            self._update(fields, list(removing(found.done)))
            self._remember()

    def _stop(self, reason: str, for_good: bool = False) -> None:
        if reason != self._state.stopped:
            log.error("ledger_stopped", reason=reason, advice=ADVICE)
            self._update({"stopped": reason, "for_good": int(for_good)})

    def _update(self, fields: dict[str, Arg], writes: list[Write] | None = None) -> None:
        if (state := self._stored.update(self._state, fields, writes or ())) is None:
            raise _Overtaken
        self._state = state

    def _extends(self, head: LedgerHead, earlier: Checkpoint) -> bool:
        if earlier.size > head.size:
            return False
        proof = consistency_proof(self._stored.tree(self._state.origin), earlier.size, head.size)
        return is_consistent(earlier.size, earlier.root, head.size, head.root(), proof)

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
    """Draws a name that no other ledger has had, so that a store which starts afresh can fork none."""
    return f"ninelives/{os.urandom(8).hex()}"
