"""The exact shapes of what a record holds. A field beyond these would be covered by no hash."""

import re
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from ninelives.events.sealing import SALT_BYTES
from ninelives.events.signing import ReceiptKind

_REASON_CHARS = 200

Whole = Annotated[int, Meta(ge=0, lt=2**53)]
Seq = Annotated[int, Meta(ge=1, lt=2**53)]
GameId = Annotated[str, Meta(pattern=r"^[\x00-\x7f]*\Z")]
KeyId = Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
Signature = Annotated[str, Meta(pattern=r"^[0-9a-f]{128}\Z")]
Salt = Annotated[str, Meta(pattern=rf"^[0-9a-f]{{{2 * SALT_BYTES}}}\Z")]


class Exact(msgspec.Struct, forbid_unknown_fields=True):
    pass


class SecretShape(Exact):
    seen_by: list[Any]
    salt: Salt
    data: dict[Any, Any]


class EntryShape(Exact):
    seq: Whole
    type: str
    v: Whole
    at_ms: Whole
    data: dict[Any, Any]
    secret: SecretShape | None
    sealed: str | None
    hash: str


class AnnexShape(Exact):
    events: list[Any]
    receipt: dict[Any, Any] | None


class ReceiptShape(Exact):
    kind: ReceiptKind
    key_id: KeyId
    game_id: GameId
    seq: Seq
    hash: Hash
    signature: Signature


def validation_error(value: object, shape: type[Exact], subject: str) -> str | None:
    """Says why `value` does not have this shape, if it does not."""
    try:
        msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        return f"{subject} is malformed: {str(error)[:_REASON_CHARS]}"
    return None


def is_hex(value: object, digits: int) -> bool:
    return type(value) is str and len(value) == digits and re.fullmatch("[0-9a-f]*", value) is not None
