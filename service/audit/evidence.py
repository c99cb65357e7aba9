"""Finds records, receipts and public keys in the files that people saved."""

from collections.abc import Iterator
from typing import Any

from ninelives.events.signing import Receipt, key_id_of
from ninelives.service.audit.documents import Document, Unreadable, documents_in
from ninelives.service.audit.faults import quoted
from ninelives.service.audit.shapes import RECEIPT, is_hex, misfit

# Receipts are held in memory while the records stream past.
MAX_RECEIPTS = 100_000
MAX_KEYS = 10_000
MAX_HOLLOW_RECORDS = 1_000
_KEY_DIGITS = 64
_SAID_CHARS = 300


def records_in(name: str) -> Iterator[Document]:
    """Whatever calls itself a record, of any version. Reading stops at the first value that does not."""
    hollow = 0
    for document in _replies_in(name, "record"):
        if not _text(document.value, "format").startswith("ninelives-record/"):
            raise _foreign(document, "a Nine Lives record")
        hollow += not _has_hashed_event(document.value)
        if hollow > MAX_HOLLOW_RECORDS:
            raise Unreadable(
                f"it has over {MAX_HOLLOW_RECORDS:,} values that name the format and hold no game"
            )
        yield document


def receipts_in(name: str) -> list[Receipt]:
    """Bare receipts, and those of saved replies such as Updates."""
    receipts: list[Receipt] = []
    for document in _replies_in(name, "receipt"):
        line, value = document
        annex = value.get("annex")
        holders = [each for each in (value, annex) if isinstance(each, dict) and "receipt" in each]
        if not holders and "signature" not in value:
            raise _foreign(document, "a receipt or an Update")
        # An empty annex has a null receipt.
        found = [each["receipt"] for each in holders if each["receipt"] is not None] if holders else [value]
        for receipt in found:
            if reason := misfit(receipt, RECEIPT, f"the receipt at line {line}"):
                raise Unreadable(reason)
            receipts.append(receipt)
        if len(receipts) > MAX_RECEIPTS:
            raise Unreadable(f"it is too large: it holds over {MAX_RECEIPTS:,} receipts")
    if not receipts:
        raise Unreadable("it holds no receipt")
    return receipts


def keys_in(name: str) -> dict[str, str]:
    """The keys of a saved /v1/signing-keys reply, by ids that are worked out here and not taken on trust."""
    keys: dict[str, str] = {}
    for document in _replies_in(name, "public key"):
        listed = document.value.get("keys", [document.value] if "public_key" in document.value else None)
        if not isinstance(listed, list):
            raise _foreign(document, "a reply from /v1/signing-keys")
        for each in listed:
            key = key_from(each.get("public_key") if isinstance(each, dict) else None)
            if key is None:
                raise Unreadable(f"it lists a key whose `public_key` is not {_KEY_DIGITS} hex digits")
            keys |= key
        if len(keys) > MAX_KEYS:
            raise Unreadable(f"it is too large: it holds over {MAX_KEYS:,} keys")
    if not keys:
        raise Unreadable("it holds no public key")
    return keys


def key_from(text: object) -> dict[str, str] | None:
    """One public key under its id, if that is what `text` is."""
    key = text.strip().lower() if isinstance(text, str) else ""
    return {key_id_of(key): key} if is_hex(key, _KEY_DIGITS) else None


def _replies_in(name: str, wanted: str) -> Iterator[Document]:
    document = None
    for document in documents_in(name):
        line, value = document
        if not isinstance(value, dict):
            raise _foreign(document, f"a {wanted}")
        if _is_problem(value):
            said = _text(value, "detail") or _text(value, "title")
            code = f"{value['status']} {_text(value, 'code')}".strip()
            raise Unreadable(f"at line {line} the server sent an error ({code}) and no {wanted}: {said}")
        yield document
    if document is None:
        raise Unreadable(f"it holds no {wanted}")


def _has_hashed_event(record: dict[str, Any]) -> bool:
    events = record.get("events")
    first = events[0] if isinstance(events, list) and events else None
    return isinstance(first, dict) and is_hex(first.get("hash"), 64)


def _text(value: dict[str, Any], name: str) -> str:
    text = value.get(name)
    return text[:_SAID_CHARS] if isinstance(text, str) else ""


def _is_problem(value: dict[str, Any]) -> bool:
    worded = "detail" in value or "title" in value
    return worded and "format" not in value and value.get("status") in range(400, 600)


def _foreign(document: Document, wanted: str) -> Unreadable:
    line, value = document
    if not isinstance(value, dict):
        found = "an array"
    elif "view" in value and "events" in value:
        found = "an Update; the record is at /v1/games/{id}/record"
    elif "format" in value:
        found = f"of the format {quoted(value['format'])}"
    else:
        found = f"an object with the fields {quoted(list(value))}"
    return Unreadable(f"the value at line {line} is not {wanted}: it is {found}")
