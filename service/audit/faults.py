"""What can be wrong with a record, and where."""

import json
from enum import StrEnum
from typing import NamedTuple

_QUOTED_CHARS = 80


class Place(StrEnum):
    GAME = "game"
    ANNEX = "annex"
    # A receipt that was handed in beside the record is at fault, and the record is not.
    RECEIPT = "receipt"


class Fault(NamedTuple):
    place: Place
    seq: int | None
    reason: str
    # A later release may have written this, so it is beyond checking rather than wrong.
    unknown_version: bool = False


def quoted(value: object, most_chars: int = _QUOTED_CHARS) -> str:
    """A value from a file, as JSON, cut short enough to stand in a sentence."""
    try:
        text = json.dumps(value)
    except (TypeError, ValueError, RecursionError):
        return "something that is not JSON"
    return text if len(text) <= most_chars else text[:most_chars] + "..."
