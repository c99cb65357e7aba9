"""This client's moves: signing them, and telling them from those that it did not make."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from ninelives_client.chain import canonical
from ninelives_client.saved import Saved
from ninelives_client.shapes import Event, Json, View, is_over, player_of

_FIRST_SIGNED_RULES = 3
_ACTION_OF_EVENT = {
    "cards_played": "play",
    "card_drawn": "draw",
    "nope_played": "nope",
    "play_allowed": "allow",
    "card_given": "give",
    "kitten_placed": "place_kitten",
    "player_conceded": "concede",
}
_CHOICES = {"play": ("target", "named"), "give": ("card",), "place_kitten": ("position",)}


class Moves:
    def __init__(self, storage: Path | None) -> None:
        self._sent, self._keys = Saved("moves", storage), Saved("keys", storage)

    def make(self, view: View, last: Event, action: Json) -> Json:
        """Notes a move as this client's, and gives the body to send, signed where the rules take that."""
        with self._sent.lock:
            self._sent.set(_name_of(view), [*(self._sent.get(_name_of(view)) or ()), _gist(action)])
        if not (key := self._key(view)):
            return action
        message = {
            "kind": "ninelives-action/1",
            "game_id": view["id"],
            "seq": last["seq"],
            "hash": last["hash"],
        }
        signature = key.sign(canonical(message | {"action": action})).hex()
        return action | {"signed": {"seq": last["seq"], "public_key": _public(key), "signature": signature}}

    def foreign(self, view: View, events: list[Event]) -> list[Event]:
        """Picks out the seat's moves that this client did not send."""
        with self._sent.lock:
            sent = self._sent.get(_name_of(view))
            # A game that is first seen when it is over was simply played elsewhere.
            if not view["you"] or (sent is None and is_over(view)):
                return []
            if sent is None:
                self._sent.set(_name_of(view), sent := [])
        return [
            event
            for event in events
            if event["type"] in _ACTION_OF_EVENT
            and event["data"]["seat"] == view["you"]["seat"]
            and event["data"].get("by") != "deadline"
            and _gist(_action_of(event)) not in sent
        ]

    def claims(self, view: View, last: Event, statement: str) -> list[Json]:
        """Signs the end of a game's log and the player's own words, which shows who holds the key."""
        if not (key := self._key(view)):
            return []
        claim = {"kind": "ninelives-key-claim/1", "game_id": view["id"], "hash": last["hash"]}
        claim |= {"public_key": _public(key), "statement": statement}
        return [claim | {"signature": key.sign(canonical(claim)).hex()}]

    def _key(self, view: View) -> Ed25519PrivateKey | None:
        """Finds or makes the player's key. Records are public, so one key for two players would link them."""
        if not (player_id := player_of(view)) or view["rules_version"] < _FIRST_SIGNED_RULES:
            return None
        with self._keys.lock:
            if (secret := self._keys.get(player_id)) is None:
                self._keys.set(player_id, secret := secrets.token_hex(32))
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(secret))


def _public(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def _name_of(view: View) -> str:
    return f"{view['id']}.{player_of(view)}"


def _action_of(event: Event) -> Json:
    hidden: Json = event["secret"]["data"] if event["secret"] else {}
    return event["data"] | hidden | {"type": _ACTION_OF_EVENT[event["type"]]}


def _gist(move: Mapping[str, Any]) -> str:
    """Gives what a move decided, in the same words for an action and for its event."""
    cards = sorted(move.get("cards", ())) if move["type"] == "play" else []
    choices = [move.get(name) for name in _CHOICES.get(move["type"], ())]
    return canonical([move.get("prompt"), move["type"], *cards, *choices]).decode()
