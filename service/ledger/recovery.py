"""What an operator does to the ledger: restoring it, resuming it, and starting another."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from ninelives.events.store.client import Arg
from ninelives.events.store.errors import Unavailable
from ninelives.service.audit.notes import Checkpoint
from ninelives.service.audit.tiles import WIDTH
from ninelives.service.ledger.stored import PROGRESS, RUNS, STATE, WITNESSED, StoredLedger, Write
from ninelives.service.ledger.tip import Tip
from ninelives.service.ledger.write_ahead import NO_TRACE, CannotGoOn, WriteAhead

WHAT_TO_DO = """Games go on, and are entered as late once it does. Do the first of these that you can:
  - Put back the archive that the service used. The ledger then catches up by itself.
  - `ninelives ledger resume --from LEDGER`, with a saved ledger that holds the last checkpoint published.
  - `ninelives ledger resume`, if no checkpoint was published after the store's.
  - `ninelives ledger restart`, to begin another ledger under a new name."""
_LOADING = "it was being restored or replaced, and that has not finished"
_GOING: dict[str, Arg] = {"stopped": "", "for_good": 0}
_ATTEMPTS = 100


@dataclass
class Recovery:
    stored: StoredLedger

    def load(
        self,
        checkpoint: Checkpoint | None,
        leaves: Iterable[bytes],
        now_ms: int,
        past: Checkpoint | None = None,
    ) -> None:
        """Replace the ledger with one that has been checked, or with none. It is left stopped.

        `past` is the checkpoint that the store must still be at.
        """
        origin, mark = checkpoint.origin if checkpoint else "", os.urandom(8).hex()
        fresh = (
            "origin",
            origin,
            "began_ms",
            now_ms,
            "stopped",
            _LOADING,
            "for_good",
            1,
            "epoch",
            mark,
            "revision",
            mark,
        )
        # The old state is not read, since it may be damaged.
        wipe: list[Write] = [("UNLINK", name) for name in (STATE, PROGRESS, WITNESSED, RUNS)]
        guard = ("checkpoint", str(past)) if past else ("", "")
        if not self.stored.write_if(*guard, [*wipe, ("HSET", STATE, *fresh)]):
            raise Unavailable("the ledger has grown meanwhile")
        for name in self.stored.store.scan(f"{STATE}:tile:*"):
            self.stored.store.call("UNLINK", name)
        tip, rest = Tip(self.stored, origin, 0), iter(leaves)
        while some := list(islice(rest, tip.room)):
            writes = tip.add(some)
            self._set({"size": tip.size}, writes)
        if checkpoint:
            if (tip.size, tip.root()) != (checkpoint.size, checkpoint.root):
                raise Unavailable("the ledger's entries changed while they were read")
            self._set({"checkpoint": str(checkpoint)})

    def end_restore(self, named: str | None) -> None:
        """Leaves the ledger stopped unless the archive can show what was published after the backup.

        `named` is the name that the settings give to a new ledger.
        """
        state, archive = self.stored.state(), self.stored.archive
        if state.size == 0 and named is None:
            self._set(_GOING | {"origin": "", "checkpoint": ""})
            return
        origin = state.origin if state.size else named
        assert origin
        try:
            first = (state.size - 1) // WIDTH * WIDTH if state.size else 0
            traced = archive is not None and WriteAhead(archive, origin).read(first) is not None
        except (CannotGoOn, Unavailable):
            traced = False
        # With entries, the writer looks again and again, in case the archive is yet to be put back.
        fields: dict[str, Arg] = {"origin": origin, "written_ahead": 1, **_GOING}
        if state.size == 0:
            fields["checkpoint"] = ""
        self._set(fields if traced else fields | {"stopped": NO_TRACE, "for_good": int(state.size == 0)})

    def resume(self) -> None:
        """On the operator's word that no later checkpoint was published."""
        self._set(_GOING | {"written_ahead": 0})

    def restart(self, origin: str, now_ms: int) -> None:
        """An empty ledger, into which the sweeps will enter every game as late."""
        self.load(None, (), now_ms)
        self._set(_GOING | {"origin": origin})

    def _set(self, fields: Mapping[str, Arg], writes: Sequence[Write] = ()) -> None:
        for _ in range(_ATTEMPTS):
            if self.stored.update(self.stored.state(), {**fields, "epoch": os.urandom(8).hex()}, writes):
                return
        raise Unavailable("the ledger changed under every attempt")
