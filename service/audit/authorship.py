"""Checks the signatures of players' devices, and tells which key made each move."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import zip_longest
from typing import Any, Literal, TypedDict

from ninelives.events import game as ev
from ninelives.events.actions import Answer, Signed
from ninelives.events.chain import Entry
from ninelives.events.codec import GAME
from ninelives.events.signed_moves import oldest_signable, signs_move
from ninelives.service.audit.chains import signature_error
from ninelives.service.audit.validation import Exact, Hash, Signature, is_hex, validation_error

MAX_KEY_CLAIMS = 20
# Longer than any request is under way.
STALE_CONCESSION_MS = 60_000
_ANSWERS = {name for name, kind in GAME.types.items() if issubclass(kind, ev.Answered)}


class _KeyClaimShape(Exact):
    kind: Literal["ninelives-key-claim/1"]
    game_id: str
    hash: Hash
    public_key: Hash
    statement: str
    signature: Signature


class SignedBy(StrEnum):
    # The key that signed most of the seat's moves or, of several such, the first.
    USUAL_KEY = "usual_key"
    OTHER_KEY = "other_key"
    # Another seat's signature is secret while the game runs.
    HIDDEN_KEY = "hidden_key"
    NOBODY = "nobody"


class Move(TypedDict):
    """An answer or a concession that the log says the player made."""

    seq: int
    seat: int
    signed_by: SignedBy
    public_key: str | None


class KeyUse(TypedDict):
    public_key: str
    moves: int
    first_seq: int


class Authorship(TypedDict):
    seat: int
    keys: list[KeyUse]
    unsigned: list[int]


class KeyClaim(TypedDict):
    """Whoever holds this key put these words to the game's ending."""

    public_key: str
    statement: str


def move_signature_error(
    signed: Signed, game_id: str, seen: Sequence[Entry], answer: Answer | None
) -> str | None:
    """Says why this is no signature on that move after part of the history `seen`, if it is not."""
    if not is_hex(signed.public_key, 64) or not is_hex(signed.signature, 128):
        return "its signature or that signature's key is not in lower-case hex of the right length"
    if not oldest_signable(answer) <= signed.seq <= len(seen):
        return f"its signature is for event {signed.seq}, which the move cannot have been made on"
    if not signs_move(signed, game_id, seen[signed.seq - 1]["hash"], answer):
        return "its signature is not for this move, in this game, after this history"
    return None


def moves_in(log: Sequence[Entry]) -> list[Move]:
    """Lists the moves of a verified log, which may have been through the visibility filter."""
    moves, keys = [], defaultdict[int, Counter[str]](Counter)
    for entry, following in zip_longest(log, log[1:]):
        kind, data = entry["type"], entry["data"]
        if kind == ev.PlayerConceded.TYPE or (kind in _ANSWERS and data["by"] == ev.By.PLAYER):
            move = Move(seq=entry["seq"], seat=data["seat"], signed_by=SignedBy.NOBODY, public_key=None)
            if following and following["type"] == ev.MoveSigned.TYPE:
                move["signed_by"] = SignedBy.HIDDEN_KEY
                move["public_key"] = _signature(following).get("public_key")
            if move["public_key"]:
                keys[move["seat"]][move["public_key"]] += 1
            moves.append(move)
    usual = {seat: counts.most_common(1)[0][0] for seat, counts in keys.items()}
    for move in moves:
        if key := move["public_key"]:
            move["signed_by"] = SignedBy.USUAL_KEY if key == usual[move["seat"]] else SignedBy.OTHER_KEY
    return moves


def authorship_of(moves: Sequence[Move], seats: int) -> tuple[Authorship, ...]:
    found = tuple(Authorship(seat=seat, keys=[], unsigned=[]) for seat in range(seats))
    for move in moves:
        own = found[move["seat"]]
        if move["signed_by"] is SignedBy.NOBODY:
            own["unsigned"].append(move["seq"])
        elif use := next((each for each in own["keys"] if each["public_key"] == move["public_key"]), None):
            use["moves"] += 1
        elif move["public_key"]:
            own["keys"].append(KeyUse(public_key=move["public_key"], moves=1, first_seq=move["seq"]))
    return found


def stale_concessions(log: Sequence[Entry], moves: Sequence[Move]) -> Iterator[int]:
    """Finds concessions that were signed before the seat's last move, or long before they were applied."""
    last_move: dict[int, int] = {}
    for move in moves:
        seq, seat = move["seq"], move["seat"]
        if move["public_key"] and log[seq - 1]["type"] == ev.PlayerConceded.TYPE:
            seen = _signature(log[seq])["seq"]
            if (
                seen < last_move.get(seat, 0)
                or log[seq - 1]["at_ms"] - log[seen]["at_ms"] > STALE_CONCESSION_MS
            ):
                yield seq
        last_move[seat] = seq


def key_claims_in(record: Any) -> tuple[KeyClaim, ...]:
    """Checks the claims that a player's device added to a faultless record. Raises ValueError."""
    claims = record.get("key_claims") or []
    if not isinstance(claims, list) or len(claims) > MAX_KEY_CLAIMS:
        raise ValueError(f"its `key_claims` is not a list of at most {MAX_KEY_CLAIMS}")
    for claim in claims:
        if reason := validation_error(claim, _KeyClaimShape, "a key claim") or signature_error(
            claim, claim["public_key"], "a key claim"
        ):
            raise ValueError(reason)
        if (claim["game_id"], claim["hash"]) != (record["game_id"], record["receipt"]["hash"]):
            raise ValueError("a key claim is for another game, or another ending")
    return tuple(KeyClaim(public_key=each["public_key"], statement=each["statement"]) for each in claims)


def _signature(entry: Entry) -> dict[str, Any]:
    return entry["secret"]["data"]["signed"] if entry["secret"] else {}
