"""Which of the stores beside one archive may write the ledger and send webhooks.

A restored store is a copy, since its original may still run. It calls the roll, by a file in the archive that
every process of an original watches. If one answers, it stays a copy. If none does, it takes over, and names
itself in the ledger's `owner` file, so that an original which comes back finds that it has been replaced.
"""

import hashlib
import os
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from ninelives.events.archive import Archive, folder_of
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.meta import CopyStage, CopyState, Meta
from ninelives.service.ledger.stored import StoredLedger
from ninelives.service.ledger.write_ahead import folder_for
from ninelives.service.logs import log

POLL_MS = 2_000
SILENCE_MS = 20_000
# Silence is counted in looks, since the clock jumps when a restored game is dated later than it.
SILENT_LOOKS = SILENCE_MS // POLL_MS
# An operator has said that the original is gone, so this only catches a slip.
OPERATORS_WAIT_MS = 3 * POLL_MS
# It holds the archive's place, `asking` or `here`, and a nonce.
_ROLL_CALL = "ledger/roll-call"
ADVICE = "Games go on. `ninelives ledger status` says what to do."
REASONS = {
    CopyStage.RESTORED: "this store is a copy, and its archive cannot show whether the original still runs",
    CopyStage.ASKING: f"this store is a copy until the original has been silent for {SILENCE_MS // 1_000} s",
    CopyStage.ANSWERED: "this store is a copy, and the original was still running after it was made",
    CopyStage.REPLACED: "a restored copy of this store took over while it was away",
}
_ORIGINAL_RUNS = (
    "another store is running beside this archive, and this one is a copy. "
    "If this one is to replace it, stop its web and worker processes first"
)
_OTHER_ARCHIVE = (
    "this store shares an archive with another, and NINELIVES_ARCHIVE_URL does not name it. "
    "Set it as for the service. If that archive is lost, restore a backup into a new store"
)


@dataclass
class Ownership:
    meta: Meta
    stored: StoredLedger
    archive_url: str | None
    _last_call: bytes | None = None
    _last_stage: CopyStage | None = None
    # By call, how often this process has found it unanswered.
    _looks: Counter[bytes] = field(default_factory=Counter)

    def step(self) -> int:
        """Answers the roll call or, in a copy, looks for the answer. Gives how long to wait."""
        # Other loops report a Redis or an archive that is away.
        with suppress(Unavailable):
            copy = self.meta.copy_state()
            if copy and copy.stage != self._last_stage:
                log.warning("store_is_a_copy", reason=REASONS[copy.stage], advice=ADVICE)
            self._last_stage = copy and copy.stage
            if not (archive := self.stored.archive):
                return POLL_MS
            if copy is None:
                self._answer(archive)
            elif copy.stage in (CopyStage.RESTORED, CopyStage.ASKING) and not self.meta.restoring():
                self.call_the_roll()
        return POLL_MS

    def call_the_roll(self) -> None:
        """Takes a restored store's next step: it asks, hears an answer, or takes over."""
        archive, copy = self.stored.archive, self.meta.copy_state()
        if archive is None or copy is None:
            return
        call = archive.get_file(_ROLL_CALL) or b""
        if not call.startswith(self._place):
            # Silence would mean nothing: the original uses another archive, of which this may be a copy.
            return
        if copy.stage is CopyStage.RESTORED:
            self.meta.move_on(copy, CopyState(CopyStage.ASKING, self._say(archive, "asking").decode()))
        elif copy.stage is not CopyStage.ASKING:
            return
        elif b" here " in call:
            self.meta.move_on(copy, CopyState(CopyStage.ANSWERED))
        elif call.decode(errors="replace") != copy.call:
            # Another copy has asked, and may have written over the answer.
            self.meta.move_on(copy, CopyState(CopyStage.ASKING, call.decode(errors="replace")))
        elif self._looks[call] < SILENT_LOOKS:
            self._looks[call] += 1
        else:
            self.take_over()

    def reason_to_stay_a_copy(self) -> str | None:
        """Calls the roll for an operator who wants this store to take over, and waits for an answer."""
        if (copy := self.meta.copy_state()) is None:
            return None
        archive = self.stored.archive
        # Past that stage it has heard a roll call, and silence in any other archive would mean nothing.
        if copy.stage is not CopyStage.RESTORED and not (archive and archive.get_file(_ROLL_CALL)):
            return _OTHER_ARCHIVE
        if not archive:
            return None
        self._say(archive, "asking")
        until_s = time.monotonic() + OPERATORS_WAIT_MS / 1_000
        while time.monotonic() < until_s:
            time.sleep(0.1)
            if b" here " in (archive.get_file(_ROLL_CALL) or b"") and self.meta.is_copy():
                return _ORIGINAL_RUNS
        return None

    def take_over(self) -> None:
        if not self.meta.is_copy():
            return
        archive, origin = self.stored.archive, self.stored.origin()
        if archive and origin:
            archive.put_file(_owner_file(origin), self.meta.store_id().encode())
        self.meta.end_copy()
        if archive:
            self._say(archive, "here")
        log.info("store_took_over")

    def refusal_reason(self, inherited: bool) -> str | None:
        """Gives why this store may not write its ledger. A copy may write one that it began itself."""
        copy = self.meta.copy_state()
        return REASONS[copy.stage] if copy and (inherited or copy.stage is CopyStage.REPLACED) else None

    def claim(self, origin: str) -> bool:
        """Makes this store the ledger's owner, if it has none. If another is, this store becomes a copy."""
        if not (archive := self.stored.archive):
            return True
        store_id = self.meta.store_id().encode()
        if _read_or_create(archive, _owner_file(origin), store_id) != store_id:
            self._stand_down()
            return False
        if not self.meta.is_copy():
            _read_or_create(archive, _ROLL_CALL, self._call("here"))
        return True

    def _answer(self, archive: Archive) -> None:
        """Answers a call that is new. It starts no file, since the archive's disk may not be mounted."""
        if (call := archive.get_file(_ROLL_CALL)) is None or call == self._last_call:
            return
        # A store that takes over changes the call too, so this need not be read each time.
        if archive.get_file(_owner_file(self.stored.origin())) not in (None, self.meta.store_id().encode()):
            self._stand_down()
        elif call.startswith(self._place + b" here "):
            self._last_call = call
        else:
            self._say(archive, "here")
            log.info("roll_call_answered")

    def _stand_down(self) -> None:
        state = self.stored.state()
        # A new store that was given an old ledger's name stands to it as a restored one does.
        if state.size or self.stored.update(state, {"inherited": 1}):
            self.meta.move_on(None, CopyState(CopyStage.REPLACED if state.size else CopyStage.RESTORED))

    def _say(self, archive: Archive, word: str) -> bytes:
        archive.put_file(_ROLL_CALL, call := self._call(word))
        return call

    def _call(self, word: str) -> bytes:
        return self._place + f" {word} {os.urandom(8).hex()}".encode()

    @property
    def _place(self) -> bytes:
        url = self.archive_url or ""
        place = url.rstrip("/") if url.startswith("s3://") else str(folder_of(url).resolve())
        return hashlib.sha256(os.fsencode(place)).hexdigest()[:16].encode()


def _owner_file(origin: str) -> str:
    return f"{folder_for(origin)}/owner"


def _read_or_create(archive: Archive, name: str, content: bytes) -> bytes | None:
    # A bucket that may not be listed cannot say that a file is missing.
    with suppress(Unavailable):
        if (found := archive.get_file(name)) is not None:
            return found
    archive.create_file(name, content)
    return archive.get_file(name)
