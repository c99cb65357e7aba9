"""Receipts for one event of an annex. They sign what it says and not its place, which would count others'."""

from collections.abc import Sequence
from typing import Any

from ninelives.events.canonical import canonical
from ninelives.events.chain import Entry, Json
from ninelives.events.signing import Signer
from ninelives.service.audit.chains import Keys, receipt_error
from ninelives.service.audit.faults import Fault, Place, quoted
from ninelives.service.audit.validation import Exact, GameId, KeyId, Signature, Whole

ANNEX_EVENT_RECEIPT = "ninelives-annex-event-receipt/1"


class AnnexReceiptShape(Exact):
    kind: str
    key_id: KeyId
    game_id: GameId
    type: str
    v: Whole
    at_ms: Whole
    data: dict[Any, Any]
    signature: Signature


def annex_receipt(signer: Signer, game_id: str, entry: Entry) -> Json:
    """Signs one event. The receipt shows its secret, so it is only for those who may see that."""
    receipt = {"kind": ANNEX_EVENT_RECEIPT, "key_id": signer.key_id, "game_id": game_id, **_content(entry)}
    return receipt | {"signature": signer.sign_bytes(canonical(receipt)).hex()}


def is_annex_receipt(value: Any) -> bool:
    return isinstance(value, dict) and value.get("kind") == ANNEX_EVENT_RECEIPT


def annex_receipts_fault(
    game_id: str, annex: Sequence[Entry], kept: Sequence[Json], keys: Keys
) -> Fault | None:
    """Holds kept receipts against a sound annex. A true receipt that it lacks outranks a false one."""
    held = {canonical(_content(entry)) for entry in annex} if kept else set()
    false = None
    for receipt in kept:
        if reason := receipt_error(receipt, game_id, keys, "a kept annex receipt", AnnexReceiptShape):
            false = false or Fault(Place.RECEIPT, None, reason)
        elif canonical({name: receipt[name] for name in ("type", "v", "at_ms", "data")}) not in held:
            what = f"{quoted(receipt['type'])} at {receipt['at_ms']}"
            return Fault(Place.ANNEX, None, f"its annex lacks the event {what}, for which a receipt was kept")
    return false


def _content(entry: Entry) -> Json:
    data = entry["data"] | (entry["secret"]["data"] if entry["secret"] else {})
    return {"type": entry["type"], "v": entry["v"], "at_ms": entry["at_ms"], "data": data}
