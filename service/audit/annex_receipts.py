"""Receipts for one event of an annex. They sign what it says and not its place, which would count others'."""

from collections.abc import Mapping, Sequence
from typing import Any

from ninelives.events.canonical import canonical
from ninelives.events.chain import Entry, Json
from ninelives.events.signing import Signer, is_signature
from ninelives.service.audit.faults import Fault, Place, quoted
from ninelives.service.audit.shapes import ENTRY, RECEIPT, Shape, misfit

ANNEX_EVENT_RECEIPT = "ninelives-annex-event-receipt/1"
ANNEX_RECEIPT: Shape = {
    "kind": (lambda value: value == ANNEX_EVENT_RECEIPT, ANNEX_EVENT_RECEIPT),
    **{name: RECEIPT[name] for name in ("key_id", "game_id", "signature")},
    **{name: ENTRY[name] for name in ("type", "v", "at_ms", "data")},
}


def annex_receipt(signer: Signer, game_id: str, entry: Entry) -> Json:
    """It shows the event's secret, so it is only for those who may see that."""
    receipt = {"kind": ANNEX_EVENT_RECEIPT, "key_id": signer.key_id, "game_id": game_id, **_content(entry)}
    return receipt | {"signature": signer.sign_bytes(canonical(receipt)).hex()}


def is_annex_receipt(value: Any) -> bool:
    return isinstance(value, dict) and value.get("kind") == ANNEX_EVENT_RECEIPT


def annex_receipts_fault(
    game_id: str, annex: Sequence[Entry], kept: Sequence[Json], keys: Mapping[str, str] | None
) -> Fault | None:
    """`annex` must be sound. A true receipt that it lacks outranks a false one."""
    held = {canonical(_content(entry)) for entry in annex} if kept else set()
    false = None
    for receipt in kept:
        if reason := _objection(receipt, game_id, keys):
            false = false or Fault(Place.RECEIPT, None, f"a kept annex receipt {reason}")
        elif canonical({name: receipt[name] for name in ("type", "v", "at_ms", "data")}) not in held:
            what = f"{quoted(receipt['type'])} at {receipt['at_ms']}"
            return Fault(Place.ANNEX, None, f"its annex lacks the event {what}, for which a receipt was kept")
    return false


def _content(entry: Entry) -> Json:
    data = entry["data"] | (entry["secret"]["data"] if entry["secret"] else {})
    return {"type": entry["type"], "v": entry["v"], "at_ms": entry["at_ms"], "data": data}


def _objection(receipt: Json, game_id: str, keys: Mapping[str, str] | None) -> str | None:
    if reason := misfit(receipt, ANNEX_RECEIPT, ""):
        return reason.strip()
    if receipt["game_id"] != game_id:
        return f"is for another game, {quoted(receipt['game_id'])}"
    try:
        signed = canonical({name: value for name, value in receipt.items() if name != "signature"})
    except TypeError:
        return "holds a value that has no canonical form"
    if keys is None:
        return None
    if receipt["key_id"] not in keys:
        return f"names the key {receipt['key_id']}, which is not among the keys given"
    if not is_signature(bytes.fromhex(receipt["signature"]), signed, bytes.fromhex(keys[receipt["key_id"]])):
        return f"has a signature that the key {receipt['key_id']} did not make"
    return None
