"""Finds records, receipts and public keys in the files that people saved."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ninelives.events.signing import Receipt, Signer, key_id_of
from ninelives.service.audit.annex_receipts import AnnexReceiptShape, is_annex_receipt
from ninelives.service.audit.chains import Keys, key_ids_of
from ninelives.service.audit.documents import Document, Empty, Unreadable, documents_in, json_or_text_in
from ninelives.service.audit.faults import quoted
from ninelives.service.audit.validation import EntryShape, ReceiptShape, is_hex, validation_error
from ninelives.service.ledger.formats.notes import note_key_from

# Receipts are held in memory while the records stream past.
MAX_RECEIPTS = 100_000
MAX_KEYS = 10_000
MAX_HOLLOW_RECORDS = 1_000
_KEY_DIGITS = 64
_SAID_CHARS = 300
_JSON_SUFFIXES = (".json", ".ndjson", ".jsonl", ".gz")
# What PowerShell, Node and browsers write for a value that is nested deeper than they go.
_ABRIDGED = re.compile(r"@\{.*\}|System\.\w+.*|\[(Object|Array|object Object)\]")


def files_in(names: Iterable[str], or_format: str | None = None) -> Iterator[str]:
    """Gives these names, with the files of records under a folder in place of that folder."""
    for name in names:
        found = False
        for folder, folders, files in os.walk(name) if name != "-" else ():
            folders[:] = sorted(each for each in folders if not each.startswith("."))
            for path in (Path(folder, each) for each in sorted(files) if not each.startswith(".")):
                if _may_hold_records(path, or_format):
                    found = True
                    yield str(path)
        if not found:
            yield name


def records_in(name: str, keys: Keys = None, or_format: str | None = None) -> Iterator[Document]:
    """Gives whatever calls itself a record, of any version. Reading stops at any other value."""
    if name != "-" and os.path.isdir(name):  # noqa: PTH112
        raise Empty("it is a folder that holds no record, or that was given where a file is needed")
    # Given a private key for a public one, all that it signed would seem forged.
    private = {Signer(key).key_id for key in islice(keys.values(), 10)} - keys.keys() if keys else set()
    hollow = 0
    for document in replies_in(documents_in(name), "record"):
        if private & key_ids_of(document.value.get("receipt")):
            raise Unreadable(
                "the key given is its signer's PRIVATE key: keep it secret, and give the public one"
            )
        if not _is_record(document.value, or_format):
            raise wrong_content(document, "a Nine Lives record")
        hollow += not _has_first_event(document)
        if hollow > MAX_HOLLOW_RECORDS:
            raise Unreadable(
                f"it has over {MAX_HOLLOW_RECORDS:,} values that name the format and hold no game"
            )
        yield document


def receipts_in(name: str) -> list[Receipt]:
    """Reads bare receipts, and those in saved Updates, refusals, disputes, rulings and records."""
    receipts: list[Receipt] = []
    for document in replies_in(documents_in(name), "receipt", errors_too=True):
        line, value = document
        found = [value] if "signature" in value else list(_receipts_within(value))
        if not found and not _is_problem(value):
            raise wrong_content(document, "a receipt or an Update")
        # An empty annex has a null receipt, and so has a refusal that was not kept.
        for receipt in (each for each in found if each is not None):
            shape = AnnexReceiptShape if is_annex_receipt(receipt) else ReceiptShape
            if reason := validation_error(receipt, shape, f"the receipt at line {line}"):
                raise Unreadable(reason)
            receipts.append(receipt)
        if len(receipts) > MAX_RECEIPTS:
            raise Unreadable(f"it is too large: it holds over {MAX_RECEIPTS:,} receipts")
    if not receipts:
        raise _error_in(document, "receipt") if _is_problem(value) else Unreadable("it holds no receipt")
    return receipts


def keys_in(name: str) -> dict[str, str]:
    """Reads a saved /v1/signing-keys reply, or one key a line."""
    return _by_id(_listed_keys(name))


def keys_listed_in(reply: Any) -> dict[str, str]:
    """Reads a reply of /v1/signing-keys."""
    return _by_id(_listed_in(Document(1, reply)))


def keys_at(given: str) -> dict[str, str]:
    """Reads a key, or the file of keys that `given` names."""
    # Unlike Path.exists, this does not raise on a name that is too long.
    if given == "-" or "://" in given or os.path.exists(given):  # noqa: PTH110
        return keys_in(given)
    if key := key_from(given):
        return key
    hint = ": it looks like a `key_id`, and the `public_key` is beside that" * is_hex(given, 16)
    raise Unreadable(f"it is neither a public key of 64 hex digits nor the name of a file{hint}")


def key_from(text: object) -> dict[str, str] | None:
    """Reads one public key, in hex or as the ledger's verifier key, and gives it under its id."""
    key = text.strip(" \t\r\n\"'`,\u201c\u201d") if isinstance(text, str) else ""
    if of_ledger := note_key_from(key):
        key = of_ledger.public_key.hex()
    key = re.sub(r"^0x|[\s:]", "", key.lower())
    return {key_id_of(key): key} if is_hex(key, _KEY_DIGITS) else None


def replies_in(documents: Iterator[Document], wanted: str, errors_too: bool = False) -> Iterator[Document]:
    """Passes on the documents, and requires that there is at least one and that each is an object."""
    document = None
    for document in documents:
        if not isinstance(document.value, dict):
            raise wrong_content(document, f"a {wanted}")
        if _is_problem(document.value) and not errors_too:
            raise _error_in(document, wanted)
        yield document
    if document is None:
        raise Empty(f"it holds no {wanted}")


def wrong_content(document: Document, wanted: str) -> Unreadable:
    """Says what a value is instead, and where it belongs."""
    line, value = document
    if not isinstance(value, dict):
        found = "an array"
    elif "view" in value and "events" in value:
        found = "an Update; the record is at /v1/games/{id}/record"
    elif _text(value, "format").startswith("ninelives-ledger/"):
        found = "a ledger, which goes after --ledger"
    elif "format" in value:
        found = f"of the format {quoted(value['format'])}"
    elif list(value) == ["keys"]:
        found = "a list of keys, which goes after --signing-keys"
    else:
        found = f"an object with the fields {quoted(list(value))}"
    return Unreadable(f"the value at line {line} is not {wanted}: it is {found}")


def _may_hold_records(path: Path, or_format: str | None) -> bool:
    """Whether it begins with a record. An unreadable JSON file is counted in, so that the cause is told."""
    try:
        return path.is_file() and _is_record(
            next(replies_in(documents_in(str(path)), "record")).value, or_format
        )
    except (Unreadable, OSError):
        return path.suffix.lower() in _JSON_SUFFIXES


def _is_record(value: dict[str, Any], or_format: str | None) -> bool:
    found = _text(value, "format")
    return found.startswith("ninelives-record/") or found == or_format


def _has_first_event(document: Document) -> bool:
    events = document.value.get("events")
    first = events[0] if isinstance(events, list) and events else None
    fields = first if isinstance(first, dict) else {}
    for holder in ({"events": first}, fields, fields.get("data"), fields.get("secret")):
        for value in holder.values() if isinstance(holder, dict) else ():
            if isinstance(value, str) and _ABRIDGED.fullmatch(value):
                raise Unreadable(
                    f"the record at line {document.line} was abridged by the program that saved it, "
                    f"which wrote {quoted(value)} for a nested value: save the reply as it came"
                )
    return validation_error(first, EntryShape, "it") is None


def _receipts_within(value: dict[str, Any], depth: int = 2) -> Iterator[Any]:
    yield from (value[name] for name in ("receipt", "annex_receipt") if name in value)
    if isinstance(value.get("receipts"), list):
        yield from value["receipts"]
    items = value["items"] if isinstance(value.get("items"), list) else ()
    for part in (*map(value.get, ("annex", "update", "dispute", "ruling")), *items) if depth else ():
        if isinstance(part, dict):
            yield from _receipts_within(part, depth - 1)


def _listed_keys(name: str) -> Iterator[object]:
    if isinstance(content := json_or_text_in(name), str):
        yield from (line for line in content.splitlines() if line and not line.startswith("#"))
        return
    for document in replies_in(content, "public key"):
        yield from _listed_in(document)


def _listed_in(document: Document) -> Iterator[object]:
    reply = document.value if isinstance(document.value, dict) else {}
    listed = reply.get("keys", [reply] if "public_key" in reply else None)
    if not isinstance(listed, list):
        raise wrong_content(document, "a reply from /v1/signing-keys")
    return (each.get("public_key") if isinstance(each, dict) else each for each in listed)


def _by_id(listed: Iterable[object]) -> dict[str, str]:
    """Works out each key's id, which is not taken on trust."""
    keys: dict[str, str] = {}
    for text in listed:
        if (key := key_from(text)) is None:
            raise Unreadable(f"it lists a key that is not {_KEY_DIGITS} hex digits")
        keys |= key
        if len(keys) > MAX_KEYS:
            raise Unreadable(f"it is too large: it holds over {MAX_KEYS:,} keys")
    if not keys:
        raise Unreadable("it holds no public key")
    return keys


def _text(value: dict[str, Any], name: str) -> str:
    text = value.get(name)
    return text[:_SAID_CHARS] if isinstance(text, str) else ""


def _is_problem(value: dict[str, Any]) -> bool:
    worded = "detail" in value or "title" in value
    return worded and "format" not in value and value.get("status") in range(400, 600)


def _error_in(document: Document, wanted: str) -> Unreadable:
    line, value = document
    said = _text(value, "detail") or _text(value, "title")
    code = f"{value['status']} {_text(value, 'code')}".strip()
    return Unreadable(f"at line {line} the server sent an error ({code}) and no {wanted}: {said}")
