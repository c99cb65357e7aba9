"""Checks during play that events are the ones that the server signed. docs/record.md has the format."""

import hashlib
import json
from collections.abc import Callable

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from ninelives_client.connection import Problem
from ninelives_client.shapes import Event, Receipt

_HASHED = ("seq", "type", "v", "at_ms", "data", "sealed")


def canonical(value: object) -> bytes:
    """Gives RFC 8785's bytes, for values with ASCII keys and no fractions."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def check_chain(
    game_id: str, prev: str | None, events: list[Event], receipt: Receipt, key_of: Callable[[str], str | None]
) -> None:
    """Raises unless `events` lead from the hash `prev` to a receipt that the server signed for this game."""
    for event in events:
        if event["secret"] and sha256(canonical(event["secret"])) != event["sealed"]:
            raise Problem("bad_chain", f"The secret of event {event['seq']} is not the sealed one.")
        hashed = {name: value for name, value in event.items() if name in _HASHED}
        prev = sha256(canonical(hashed | {"game_id": game_id, "prev": prev}))
        if prev != event["hash"]:
            raise Problem("bad_chain", f"Event {event['seq']} does not follow from the one before it.")
    which = f"The receipt for event {receipt['seq']}"
    if (receipt["kind"], receipt["game_id"], receipt["hash"]) != ("ninelives-receipt/1", game_id, prev):
        raise Problem("bad_chain", f"{which} is for other events than these.")
    if not (public_key := key_of(receipt["key_id"])):
        raise Problem("bad_chain", f"{which} is signed by an unknown key.")
    signed = {name: value for name, value in receipt.items() if name != "signature"}
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        key.verify(bytes.fromhex(receipt["signature"]), canonical(signed))
    except (InvalidSignature, ValueError):
        raise Problem("bad_chain", f"{which} does not have the server's signature.") from None


def worth_keeping(kept: list[Receipt], events: list[Event], latest: Receipt) -> list[Receipt]:
    """Gives the latest receipt, after every earlier one that these events do not bear out."""
    hashes = {event["hash"] for event in events}
    return [*(each for each in kept if each["hash"] not in hashes), latest]
