"""Signed moves: what a player's device signs, and the check that the server and the verifier share."""

from ninelives.events.actions import Answer, Signed
from ninelives.events.canonical import canonical
from ninelives.events.codec import plain
from ninelives.events.signing import is_signature

KIND = "ninelives-action/1"
_PRIME = 2**255 - 19
_Y_OF_ORDER_8 = 0x7A03AC9277FDC74EC6CC392CFA53202A0F67100D760B3CBA4FD84D3D706A17C7
# Anyone can sign for a key of small order, so its owner could disown every move.
_Y_OF_SMALL_ORDER = (0, 1, _PRIME - 1, _Y_OF_ORDER_8, _PRIME - _Y_OF_ORDER_8)


def signed_message(game_id: str, seq: int, head: str, answer: Answer | None) -> bytes:
    """The bytes that a device signs. `head` is the hash of event `seq`, and no answer means a concession."""
    sent = {**plain(answer.action), "think_ms": answer.think_ms} if answer else {"type": "concede"}
    body = {name: value for name, value in sent.items() if value not in (None, [])}
    return canonical({"kind": KIND, "game_id": game_id, "seq": seq, "hash": head, "action": body})


def signs_move(signed: Signed, game_id: str, head: str, answer: Answer | None) -> bool:
    """Whether `signed` is a signature on this move, after the history whose event `signed.seq` is `head`."""
    try:
        signature, key = bytes.fromhex(signed.signature), bytes.fromhex(signed.public_key)
    except ValueError:
        return False
    if int.from_bytes(key, "little") % 2**255 % _PRIME in _Y_OF_SMALL_ORDER:
        return False
    return is_signature(signature, signed_message(game_id, signed.seq, head, answer), key)


def oldest_signable(answer: Answer | None) -> int:
    """The lowest `seq` that a move's signature may name.

    A concession answers no prompt, and must not be refused because an opponent moved just before it.
    """
    return max(answer.action.prompt, 1) if answer else 1
