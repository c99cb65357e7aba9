"""Gathers cosignatures by c2sp.org/tlog-witness. Each witness has its own loop, so none waits for another."""

import threading
import time
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import orjson

from ninelives.service import metrics
from ninelives.service.ledger.formats.merkle import consistency_proof
from ninelives.service.ledger.formats.notes import Checkpoint, NoteKey, checkpoint_from
from ninelives.service.ledger.settings import Cosigner
from ninelives.service.ledger.stored import WITNESSED, LedgerState, StoredLedger
from ninelives.service.logs import log

TIMEOUT_S = 10
MAX_REPLY_BYTES = 64 * 1024
MAX_RETRY_MS = 30_000
# So that witnesses who are a little out of step still have a checkpoint in common.
_KEPT_EACH = 4
POLL_MS = 1_000
_REFUSALS = {
    403: "it does not trust our key: give it the one from `ninelives ledger status`",
    404: "it does not know this ledger: give it the name and key from `ninelives ledger status`",
}
_FORK = "it has seen a checkpoint that this ledger does not carry on from"


class _NotCosigned(Exception):
    pass


class _Offer:
    """The checkpoint that all are asked for during one interval, so that a proof can carry a quorum."""

    def __init__(self, every_ms: int) -> None:
        self.every_ms = every_ms
        self._lock, self._until_s = threading.Lock(), 0.0
        self._held: tuple[str, Checkpoint] | None = None

    def checkpoint(self, epoch: str, latest: Checkpoint) -> Checkpoint:
        with self._lock:
            has_run_out = time.monotonic() >= self._until_s and self._held != (epoch, latest)
            if self._held is None or self._held[0] != epoch or has_run_out:
                self._held, self._until_s = (epoch, latest), time.monotonic() + self.every_ms / 1_000
            return self._held[1]


class Witness:
    """One URL. It gets at most one request in each interval, and may answer with several keys."""

    def __init__(self, stored: StoredLedger, url: str, keys: Sequence[NoteKey], offer: _Offer) -> None:
        self._stored, self._url, self._keys, self._offer = stored, url, keys, offer
        self.name = keys[0].name
        # The size that it says it last cosigned, where that is not what we have stored.
        self._told_size: int | None = None
        self._retry_ms, self._trouble = 0, ""

    def step(self, leading: LedgerState | None) -> int:
        """Asks the witness if it is due, and gives the time to wait. Only the writer is `leading`."""
        kept = self._stored.witnessed()
        size = max((notes[0].size for key in self._keys if (notes := kept.get(str(key)))), default=0)
        # In every worker, and before any answer, so that an alert sees a witness that has never cosigned.
        metrics.LEDGER_WITNESSED.labels(self.name).set(size)
        if not leading or not leading.checkpoint or leading.checkpoint.size <= size:
            return POLL_MS
        offered = self._offer.checkpoint(leading.epoch, leading.checkpoint)
        if size >= offered.size:
            return POLL_MS
        if wait_ms := self._take_turn():
            return wait_ms
        try:
            lines = self._cosignatures(offered, size)
        except _NotCosigned as trouble:
            if str(trouble) != self._trouble:
                say = log.error if str(trouble) == _FORK else log.warning
                say("witness_did_not_cosign", witness=self.name, cause=str(trouble))
            self._trouble, self._retry_ms = str(trouble), min(2 * self._retry_ms or POLL_MS, MAX_RETRY_MS)
            return self._retry_ms
        for key, line in lines.items():
            notes = [offered.with_signatures([line]), *kept.get(key, ())][:_KEPT_EACH]
            saving = ("HSET", WITNESSED, key, orjson.dumps(list(map(str, notes))))
            self._stored.write_if("epoch", leading.epoch, [saving])
            self._retry_ms, self._trouble = 0, ""
        return 0

    def _take_turn(self) -> int:
        """Gives the time until the next turn, or 0. It is in Redis, so a new writer keeps to the rate."""
        key, store = f"{WITNESSED}:asked:{self._keys[0].id.hex()}", self._stored.store
        if store.call("SET", key, "", "NX", "PX", self._offer.every_ms):
            return 0
        # The wait would grow by as much as Redis's clock has been set back.
        store.call("PEXPIRE", key, self._offer.every_ms, "LT")
        return max(int(store.call("PTTL", key)), 1)

    def _cosignatures(self, offered: Checkpoint, stored_size: int) -> dict[str, str]:
        """Asks for cosignatures, and gives them by key: none if the reply only says from where to ask."""
        old_size = stored_size if self._told_size is None else self._told_size
        self._told_size = None
        status, reply = self._submit(min(old_size, offered.size), offered)
        if status == 409 and reply.strip().isdecimal() and len(reply) < 20:
            if int(reply) == old_size or int(reply) > offered.size:
                raise _NotCosigned(_FORK)
            self._told_size = int(reply)
            return {}
        if status != 200:
            raise _NotCosigned(_FORK if status in (409, 422) else _REFUSALS.get(status, f"status {status}"))
        with suppress(ValueError):
            signed = checkpoint_from(f"{offered.body}\n{reply}")
            if lines := {str(key): line for key in self._keys if (line := signed.signature_by(key))}:
                return lines
        raise _NotCosigned("its reply has no cosignature by the key that NINELIVES_LEDGER_WITNESSES gives")

    def _submit(self, old_size: int, latest: Checkpoint) -> tuple[int, str]:
        proof = consistency_proof(self._stored.tree(latest.origin), old_size, latest.size)
        lines = [f"old {old_size}", *(b64encode(each).decode() for each in proof), "", str(latest)]
        headers = {"Content-Type": "text/plain; charset=utf-8", "User-Agent": "ninelives"}
        try:
            request = Request(f"{self._url}/add-checkpoint", "\n".join(lines).encode(), headers)
            try:
                reply = urlopen(request, timeout=TIMEOUT_S)
            except HTTPError as refusal:
                reply = refusal
            with reply:
                return reply.status, reply.read(MAX_REPLY_BYTES).decode(errors="replace")
        except (OSError, HTTPException, ValueError) as error:
            # Its words may hold the URL.
            raise _NotCosigned(f"it cannot be reached ({type(error).__name__})") from None


def witnesses_for(stored: StoredLedger, cosigners: Sequence[Cosigner], every_ms: int) -> list[Witness]:
    offer = _Offer(every_ms)
    return [
        Witness(stored, url, [each.key for each in cosigners if each.url == url], offer)
        for url in dict.fromkeys(each.url for each in cosigners)
    ]


def forget_others(stored: StoredLedger, cosigners: tuple[Cosigner, ...]) -> None:
    if gone := set(stored.store.call("HKEYS", WITNESSED)) - {str(each.key).encode() for each in cosigners}:
        stored.store.call("HDEL", WITNESSED, *gone)
