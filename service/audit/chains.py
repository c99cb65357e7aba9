"""Checks what holds for either chain under any rules: hashes, seals, signatures and kept receipts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ninelives.events.base import Event
from ninelives.events.canonical import canonical
from ninelives.events.chain import EMPTY, BrokenChain, Entry, follow
from ninelives.events.signing import Receipt, ReceiptKind, is_signature, key_id_of
from ninelives.service.audit.faults import Fault, Place, quoted
from ninelives.service.audit.validation import EntryShape, Exact, ReceiptShape, is_hex, validation_error

# Public keys by key id. None leaves the signer unchecked.
Keys = Mapping[str, str] | None
KINDS = {Place.GAME: ReceiptKind.GAME, Place.ANNEX: ReceiptKind.ANNEX}


def keys_brought_by(saved: Mapping[str, Any]) -> dict[str, str]:
    """Gives the `public_keys` of a record, a tournament's record or a saved ledger, by key id."""
    listed = saved.get("public_keys")
    return {key_id_of(key): key for key in listed if is_hex(key, 64)} if isinstance(listed, list) else {}


def key_ids_of(*receipts: object) -> set[str]:
    """Gives the keys that these receipts name. They may have any shape."""
    return {str(each.get("key_id")) for each in receipts if isinstance(each, dict)}


def intact_part(place: Place, game_id: str, entries: list[Any]) -> tuple[list[Entry], Fault | None]:
    """Gives the entries before the first that is malformed or off the chain, and that one's fault."""
    head = EMPTY
    for entry in entries:
        reason = validation_error(entry, EntryShape, "it")
        if reason is None and entry["secret"] is None and entry["sealed"] is not None:
            reason = "it is sealed, and its secret has been left out"
        if reason is None:
            try:
                head = follow(game_id, head, (entry,))
                continue
            except BrokenChain as broken:
                reason = broken.reason
            except TypeError:
                reason = "it holds a value that has no canonical form"
        return entries[: head.seq], Fault(place, head.seq + 1, reason)
    return entries, None


def unknown_type(place: Place, entry: Entry, types: Mapping[str, type[Event]]) -> Fault | None:
    kind = types.get(entry["type"])
    if kind is not None and 1 <= entry["v"] <= kind.V:
        return None
    reason = f"this release knows no event {quoted(entry['type'])} of version {entry['v']}"
    return Fault(place, entry["seq"], reason, unknown_version=True)


def head_fault(place: Place, game_id: str, entries: list[Entry], receipt: Any, keys: Keys) -> Fault | None:
    """Checks that the record's own receipt is for the last of these intact entries."""
    last = len(entries)
    if receipt is None and not entries:
        return None
    subject = "the record's receipt" if place is Place.GAME else "the annex's receipt"
    if reason := receipt_error(receipt, game_id, keys, subject):
        return Fault(place, last or None, reason)
    if receipt["kind"] != KINDS[place]:
        return Fault(place, last or None, f"{subject} is for the other chain")
    if receipt["seq"] > last:
        return Fault(place, last + 1, f"it has been cut off: {subject} is for event {receipt['seq']}")
    if receipt["hash"] != entries[receipt["seq"] - 1]["hash"]:
        return Fault(place, receipt["seq"], f"it or an earlier event was changed: {subject} has another hash")
    if receipt["seq"] < last:
        return Fault(place, receipt["seq"] + 1, f"it is not signed: {subject} ends at the event before it")
    return None


def receipt_error(
    receipt: Any, game_id: str, keys: Keys, subject: str, shape: type[Exact] = ReceiptShape
) -> str | None:
    """Says why this is not the server's receipt for that game, if it is not."""
    if reason := validation_error(receipt, shape, subject):
        return reason
    if receipt["game_id"] != game_id:
        return f"{subject} is for another game, {quoted(receipt['game_id'])}"
    if keys is not None and receipt["key_id"] not in keys:
        return f"{subject} names the key {receipt['key_id']}, which is not among the keys given"
    return signature_error(receipt, keys[receipt["key_id"]] if keys else None, subject)


def signature_error(signed: Mapping[str, Any], public_key: str | None, subject: str) -> str | None:
    """Checks a well-shaped object whose `signature` covers its other fields. With no key, only its form."""
    try:
        message = canonical({name: value for name, value in signed.items() if name != "signature"})
    except TypeError:
        return f"{subject} holds a value that has no canonical form"
    if public_key and not is_signature(
        bytes.fromhex(signed["signature"]), message, bytes.fromhex(public_key)
    ):
        return f"{subject} has a signature that the key {key_id_of(public_key)} did not make"
    return None


def contradictions(place: Place, entries: list[Entry], kept: Sequence[Receipt]) -> Iterator[Fault]:
    """Finds where a chain departs from receipts that someone kept. A hash cannot say which event differs."""
    agreed = 0
    for seq, kept_hash in sorted(
        (each["seq"], each["hash"]) for each in kept if each["kind"] == KINDS[place]
    ):
        if seq > len(entries):
            yield Fault(place, len(entries) + 1, f"it is missing: a kept receipt is for event {seq}")
        elif entries[seq - 1]["hash"] == kept_hash:
            agreed = seq
        elif agreed >= seq - 1:
            yield Fault(place, seq, "it contradicts a kept receipt")
        else:
            reason = (
                f"it contradicts a kept receipt: the histories part at one of events {agreed + 1} to {seq}"
            )
            yield Fault(place, seq, reason)
