"""Gathers cosignatures by c2sp.org/tlog-witness. Each witness has its own loop, so none waits for another."""

from base64 import b64encode
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import orjson

from ninelives.service import metrics
from ninelives.service.audit.merkle import consistency_proof
from ninelives.service.audit.notes import Checkpoint, Cosigner, checkpoint_from
from ninelives.service.ledger.stored import WITNESSED, LedgerState, StoredLedger
from ninelives.service.logs import log

TIMEOUT_S = 10
MAX_REPLY_BYTES = 64 * 1024
MAX_RETRY_MS = 30_000
# So that witnesses who are a little out of step still have a checkpoint in common.
_KEPT_EACH = 4
_POLL_MS = 100
_REFUSALS = {
    403: "it does not trust our key: give it the one from `ninelives ledger status`",
    404: "it does not know this ledger: give it the name and key from `ninelives ledger status`",
}
_FORK = "it has seen a checkpoint that this ledger does not carry on from"


class _NotCosigned(Exception):
    pass


class Witness:
    def __init__(self, stored: StoredLedger, cosigner: Cosigner) -> None:
        self._stored, self._cosigner = stored, cosigner
        # What it last cosigned. If this is wrong, it says what is right.
        self._size, self._done = 0, ("", "")
        self._retry_ms, self._trouble = _POLL_MS, ""

    def step(self, leading: LedgerState | None) -> int:
        """`leading` is the state, if this process is the writer. Gives how long to wait before the next."""
        latest = leading and leading.checkpoint
        if not leading or not latest or not latest.size or self._done == (leading.epoch, latest.body):
            return _POLL_MS
        key = self._cosigner.key
        try:
            cosigned = self._cosigned(latest)
        except _NotCosigned as trouble:
            if str(trouble) != self._trouble:
                say = log.error if str(trouble) == _FORK else log.warning
                say("witness_did_not_cosign", witness=key.name, cause=str(trouble))
            self._trouble, self._retry_ms = str(trouble), min(2 * self._retry_ms, MAX_RETRY_MS)
            return self._retry_ms
        earlier = [each for each in self._stored.witnessed().get(str(key), ()) if each.size < cosigned.size]
        notes = orjson.dumps([str(each) for each in (cosigned, *earlier)[:_KEPT_EACH]])
        self._stored.write_if("epoch", leading.epoch, [("HSET", WITNESSED, str(key), notes)])
        metrics.LEDGER_WITNESSED.labels(key.name).set(latest.size)
        self._size, self._done = latest.size, (leading.epoch, latest.body)
        self._retry_ms, self._trouble = _POLL_MS, ""
        return _POLL_MS

    def _cosigned(self, latest: Checkpoint) -> Checkpoint:
        old_size = self._size if self._size <= latest.size else 0
        status, reply = self._submit(old_size, latest)
        if status == 409 and reply.strip().isdecimal() and len(reply) < 20:
            if int(reply) == old_size or int(reply) > latest.size:
                raise _NotCosigned(_FORK)
            status, reply = self._submit(int(reply), latest)
        if status != 200:
            raise _NotCosigned(_FORK if status in (409, 422) else _REFUSALS.get(status, f"status {status}"))
        try:
            line = checkpoint_from(f"{latest.body}\n{reply}").signature_by(self._cosigner.key)
        except ValueError:
            line = None
        if line is None:
            raise _NotCosigned(
                "its reply has no cosignature by the key that NINELIVES_LEDGER_WITNESSES gives"
            )
        return latest.with_signatures([line])

    def _submit(self, old_size: int, latest: Checkpoint) -> tuple[int, str]:
        proof = consistency_proof(self._stored.tree(latest.origin), old_size, latest.size)
        lines = [f"old {old_size}", *(b64encode(each).decode() for each in proof), "", str(latest)]
        headers = {"Content-Type": "text/plain; charset=utf-8", "User-Agent": "ninelives"}
        try:
            request = Request(f"{self._cosigner.url}/add-checkpoint", "\n".join(lines).encode(), headers)
            try:
                reply = urlopen(request, timeout=TIMEOUT_S)
            except HTTPError as refusal:
                reply = refusal
            with reply:
                return reply.status, reply.read(MAX_REPLY_BYTES).decode(errors="replace")
        except (OSError, HTTPException, ValueError) as error:
            # Its words may hold the URL.
            raise _NotCosigned(f"it cannot be reached ({type(error).__name__})") from None


def forget_others(stored: StoredLedger, cosigners: tuple[Cosigner, ...]) -> None:
    if gone := stored.witnessed().keys() - {str(each.key) for each in cosigners}:
        stored.store.call("HDEL", WITNESSED, *gone)
