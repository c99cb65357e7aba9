"""What an operator does to the ledger: restoring it, resuming it, and starting another."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from ninelives.events.store.client import Arg
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.meta import CopyStage
from ninelives.service.ledger.formats.merkle import Frontier
from ninelives.service.ledger.formats.notes import Checkpoint
from ninelives.service.ledger.formats.tiles import WIDTH
from ninelives.service.ledger.head import LedgerHead
from ninelives.service.ledger.ownership import REASONS, Ownership
from ninelives.service.ledger.reading import LedgerReading
from ninelives.service.ledger.stored import PROGRESS, RUNS, STATE, WITNESSED, LedgerState, StoredLedger, Write
from ninelives.service.ledger.write_ahead import NO_TRACE, CannotGoOn, WriteAhead

_FIRST = "Do the first of these that you can:"
_PUT_BACK = "\n  - Put back the archive that the service used. The ledger then catches up by itself."
_FROM = "\n  - `ninelives ledger resume --from LEDGER`, with a saved ledger that holds the last checkpoint."
_RESUME = "\n  - `ninelives ledger resume`, if no checkpoint was published after the store's."
_RESTART = "\n  - `ninelives ledger restart`, to begin another ledger under a new name."
_REMEDIES = _FIRST + _PUT_BACK + _FROM + _RESUME + _RESTART
# An archive that has moved says nothing of whether the original runs, so a copy does not take over by itself.
_MOVE_IN = "\n  - Give this store the original's archive, or a copy of it, and run `ninelives ledger resume`."
_TAKING_OVER = _FIRST + _MOVE_IN + _FROM + _RESUME + _RESTART
_FOR_A_COPY = {
    CopyStage.RESTORED: f"That is right for a trial. To replace the original, stop that. {_TAKING_OVER}",
    CopyStage.ASKING: "Once the service runs, `ninelives ledger status` shows the outcome.",
    CopyStage.ANSWERED: "If it is to replace the original, stop that and run `ninelives ledger resume`.",
    CopyStage.REPLACED: "If the copy was a trial, stop it. `ninelives ledger resume` sets its entries aside.",
}
_LOADING = "it was being restored or replaced, and that has not finished"
_GOING: dict[str, Arg] = {"stopped": "", "for_good": 0}
_ATTEMPTS = 100


@dataclass
class LedgerRecovery:
    stored: StoredLedger
    reading: LedgerReading
    ownership: Ownership

    def trouble(self) -> str | None:
        """Tells the operator what is wrong with the ledger or holds it up, and what to do."""
        if copy := self.ownership.meta.copy_state():
            held = "It sends no webhooks, and adds nothing to the shared ledger."
            return f"{REASONS[copy.stage].capitalize()}. {held} {_FOR_A_COPY[copy.stage]}"
        state = self.stored.state()
        if damage := self._damage(state):
            return damage
        # An idle writer has not looked.
        is_lost = state.size and state.written_ahead and not self._is_traced(state)
        if reason := state.stopped or (is_lost and NO_TRACE):
            return f"The ledger has stopped: {reason}. Games go on, and are entered later. {_REMEDIES}"
        return None

    def load(
        self,
        checkpoint: Checkpoint | None,
        leaves: Iterable[bytes],
        now_ms: int,
        past: Checkpoint | None = None,
    ) -> None:
        """Replaces the ledger with one that has been checked, or with none. It is left stopped.

        `past` is the checkpoint that the store must still be at.
        """
        origin, mark = checkpoint.origin if checkpoint else "", os.urandom(8).hex()
        fresh: dict[str, Arg] = {"origin": origin, "began_ms": now_ms, "stopped": _LOADING, "for_good": 1}
        fields = chain(*fresh.items(), ("epoch", mark, "revision", mark))
        # The old state is not read, since it may be damaged.
        wipe: list[Write] = [("UNLINK", name) for name in (STATE, PROGRESS, WITNESSED, RUNS)]
        guard = ("checkpoint", str(past)) if past else ("", "")
        if not self.stored.write_if(*guard, [*wipe, ("HSET", STATE, *fields)]):
            raise Unavailable("the ledger has grown meanwhile")
        for name in self.stored.store.scan(f"{STATE}:tile:*"):
            self.stored.store.call("UNLINK", name)
        head, rest = LedgerHead(self.stored, origin, 0), iter(leaves)
        while some := list(islice(rest, head.room)):
            writes = head.add(some)
            self._set({"size": head.size}, writes)
        if checkpoint:
            if (head.size, head.root()) != (checkpoint.size, checkpoint.root):
                raise Unavailable("the ledger's entries changed while they were read")
            self._set({"checkpoint": str(checkpoint)})

    def end_restore(self, named: str | None) -> None:
        """Leaves the ledger stopped unless the archive can show what was published after the backup.

        `named` is the name that the settings give to a new ledger.
        """
        # A worker asks again if the archive is away.
        with suppress(Unavailable):
            self.ownership.call_the_roll()
        state = self.stored.state()
        if state.size == 0 and named is None:
            self._set(_GOING | {"origin": "", "checkpoint": ""})
            return
        origin = state.origin if state.size else named
        assert origin
        try:
            traced = self._is_traced(state._replace(origin=origin))
        except Unavailable:
            traced = False
        # With entries, the writer looks again and again, in case the archive is yet to be put back.
        fields: dict[str, Arg] = {"origin": origin, "inherited": 1, "written_ahead": 1, **_GOING}
        if state.size == 0:
            fields["checkpoint"] = ""
        self._set(fields if traced else fields | {"stopped": NO_TRACE, "for_good": int(state.size == 0)})

    def resume(self) -> None:
        """Goes on, on the operator's word that no later checkpoint was published. Raises CannotGoOn."""
        state, copy = self.stored.state(), self.ownership.meta.copy_state()
        if damage := self._damage(state):
            raise CannotGoOn(damage)
        if copy and copy.stage is CopyStage.REPLACED and self._is_traced(state):
            assert self.stored.archive
            _, tail = LedgerHead(self.stored, state.origin, state.size).last_tile()
            WriteAhead(self.stored.archive, state.origin).cut(state.size, tail)
        self.ownership.take_over()
        self._set(_GOING | {"written_ahead": 0})

    def restart(self, origin: str, now_ms: int) -> None:
        """Begins an empty ledger, into which a sweep will enter every game as late."""
        self.ownership.take_over()
        self.load(None, (), now_ms)
        self._set(_GOING | {"origin": origin})

    def _damage(self, state: LedgerState) -> str | None:
        """Reads every entry that was published, since a ledger that lacks any cannot be verified."""
        if (checkpoint := state.checkpoint) is None:
            return None
        try:
            (tree := Frontier()).add_entries(self.reading.leaves(checkpoint))
            checkpoint.require_tree(tree)
        except (Unavailable, ValueError) as cause:
            return f"The ledger cannot be read whole ({cause}). {_FIRST}{_PUT_BACK}{_FROM}{_RESTART}"
        return None

    def _is_traced(self, state: LedgerState) -> bool:
        """Whether the archive has the start of the tile that holds the last entry."""
        first = max(state.size - 1, 0) // WIDTH * WIDTH
        with suppress(CannotGoOn):
            return bool(self.stored.archive and WriteAhead(self.stored.archive, state.origin).read(first))
        return False

    def _set(self, fields: Mapping[str, Arg], writes: Sequence[Write] = ()) -> None:
        for _ in range(_ATTEMPTS):
            if self.stored.update(self.stored.state(), {**fields, "epoch": os.urandom(8).hex()}, writes):
                return
        raise Unavailable("the ledger changed under every attempt")
