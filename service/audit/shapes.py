"""The exact shapes of events and receipts. A field beyond these would be covered by no hash."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from ninelives.events.sealing import SALT_BYTES
from ninelives.events.signing import ReceiptKind
from ninelives.service.audit.faults import quoted

# For each field: a test of its value, and the words for what passes.
Shape = Mapping[str, tuple[Callable[[Any], object], str]]


def is_hex(value: object, digits: int) -> bool:
    return type(value) is str and len(value) == digits and _HEX(value) is not None


def misfit(value: object, shape: Shape, subject: str) -> str | None:
    """Why `value` does not have this shape, if it does not."""
    if type(value) is not dict:
        return f"{subject} is not a JSON object"
    for name, (fits, words) in shape.items():
        if name not in value:
            return f"{subject} has no `{name}`"
        if not fits(value[name]):
            return f"{subject} has a `{name}` that is not {words}"
    if len(value) != len(shape):
        extra = next(name for name in value if name not in shape)
        return f"{subject} has the extra field {quoted(extra)}, which nothing vouches for"
    return None


_HEX = re.compile("[0-9a-f]*").fullmatch
_WHOLE = (lambda value: type(value) is int and 0 <= value < 2**53, "a whole number from 0 to 2^53 - 1")
_TEXT = (lambda value: type(value) is str, "a string")
_LIST = (lambda value: type(value) is list, "a list")
_OBJECT = (lambda value: type(value) is dict, "an object")
_OBJECT_OR_NULL = (lambda value: value is None or type(value) is dict, "an object or null")

ENTRY: Shape = {
    "seq": _WHOLE,
    "type": _TEXT,
    "v": _WHOLE,
    "at_ms": _WHOLE,
    "data": _OBJECT,
    "secret": _OBJECT_OR_NULL,
    "sealed": (lambda value: value is None or type(value) is str, "a string or null"),
    "hash": _TEXT,
}
SECRET: Shape = {
    "seen_by": _LIST,
    "salt": (lambda value: is_hex(value, 2 * SALT_BYTES), f"{2 * SALT_BYTES} lower-case hex digits"),
    "data": _OBJECT,
}
RECEIPT: Shape = {
    "kind": (lambda value: value in tuple(ReceiptKind), " or ".join(ReceiptKind)),
    "key_id": (lambda value: is_hex(value, 16), "16 lower-case hex digits"),
    "game_id": (lambda value: type(value) is str and value.isascii(), "an ASCII string"),
    "seq": (lambda value: type(value) is int and 1 <= value < 2**53, "a whole number from 1 to 2^53 - 1"),
    "hash": (lambda value: is_hex(value, 64), "64 lower-case hex digits"),
    "signature": (lambda value: is_hex(value, 128), "128 lower-case hex digits"),
}
ANNEX_CHAIN: Shape = {"events": _LIST, "receipt": _OBJECT_OR_NULL}
