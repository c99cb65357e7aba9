"""Receipts: the server's Ed25519 signature on the head of a chain."""

import hashlib
from enum import StrEnum
from typing import TypedDict

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ninelives.events.canonical import canonical
from ninelives.events.chain import Entry


class ReceiptKind(StrEnum):
    """Signed with the rest, so that a receipt for one chain cannot stand for the other."""

    GAME = "ninelives-receipt/1"
    ANNEX = "ninelives-annex-receipt/1"
    TOURNAMENT = "ninelives-tournament-receipt/1"


class Receipt(TypedDict):
    kind: str
    key_id: str
    game_id: str
    seq: int
    hash: str
    signature: str


class Signer:
    def __init__(self, private_key: str) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(private_key))
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        self.key_id = key_id_of(self.public_key)

    def sign(self, kind: ReceiptKind, game_id: str, last: Entry) -> Receipt:
        receipt = receipt_for(kind, game_id, last, self.key_id, signature="")
        receipt["signature"] = self.sign_bytes(_signed_bytes(receipt)).hex()
        return receipt

    def sign_bytes(self, message: bytes) -> bytes:
        """Each sort of message must name its own kind, so that none can pass for another."""
        return self._key.sign(message)


def receipt_for(kind: ReceiptKind, game_id: str, last: Entry, key_id: str, signature: str) -> Receipt:
    return {
        "kind": kind.value,
        "key_id": key_id,
        "game_id": game_id,
        "seq": last["seq"],
        "hash": last["hash"],
        "signature": signature,
    }


def key_id_of(public_key: str) -> str:
    return hashlib.sha256(bytes.fromhex(public_key)).hexdigest()[:16]


def is_signed_by(receipt: Receipt, public_key: str) -> bool:
    try:
        signature, key = bytes.fromhex(receipt["signature"]), bytes.fromhex(public_key)
    except ValueError:
        return False
    return is_signature(signature, _signed_bytes(receipt), key)


def is_signature(signature: bytes, message: bytes, public_key: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


def _signed_bytes(receipt: Receipt) -> bytes:
    return canonical({name: value for name, value in receipt.items() if name != "signature"})
