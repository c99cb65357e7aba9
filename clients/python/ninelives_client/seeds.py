"""A player's part in the shuffle: a sealed seed, or an open one at a table with no ready check."""

import secrets
from pathlib import Path
from typing import NamedTuple

from ninelives_client.chain import sha256
from ninelives_client.saved import Saved
from ninelives_client.shapes import Event, Json

_SEED_BYTES = 32


class Seeds:
    """Sealed seeds, by their hashes. Each is saved before its hash is sent."""

    def __init__(self, storage: Path | None) -> None:
        self._saved = Saved("seeds", storage)

    def fresh(self, sealed: bool) -> Json:
        """Makes the field that brings a seed to a table."""
        return {"seed_hash": self.seal()} if sealed else {"seed": secrets.token_hex(_SEED_BYTES)}

    def seal(self) -> str:
        seed = secrets.token_hex(_SEED_BYTES)
        self._saved.set(seed_hash := sha256(seed.encode()), {"seed": seed})
        return seed_hash

    def holds(self, seed_hash: str) -> bool:
        return self._saved.get(seed_hash) is not None

    def shown_to(self, seed_hash: str) -> str | None:
        """Gives the hash of the event that opened the check in which the seed was revealed."""
        return (self._saved.get(seed_hash) or {}).get("check")

    def reveal(self, seed_hash: str, check: str) -> Json | None:
        """Gives the body for `/ready`, to one check only.

        A server that asks again, in a rewritten history, could have chosen the other seeds to suit.
        """
        with self._saved.lock:
            if (saved := self._saved.get(seed_hash)) is None:
                return None
            if "check" not in saved:
                self._saved.set(seed_hash, saved := saved | {"check": check, "next_seed_hash": self.seal()})
        return {name: saved[name] for name in ("seed", "next_seed_hash")} if saved["check"] == check else None


class Brought(NamedTuple):
    open: bool
    sealed: str | None


def seeds_of(events: list[Event], player_id: str) -> Brought:
    """Finds what a player has put into a game's shuffle."""
    is_open, sealed, following = False, None, None
    for event in events:
        kind, data = event["type"], event["data"]
        if kind == "game_created" and data["players"] and data["players"][0]["player_id"] == player_id:
            sealed = data.get("seed_hash")
        elif kind in ("ready_check_failed", "reveal_missed"):
            sealed, following = following, None
        elif data.get("player_id") == player_id and "next_seed_hash" in data:
            following = data["next_seed_hash"]
        elif data.get("player_id") == player_id:
            is_open = is_open or bool(data.get("seed"))
            # A seal lasts until its player leaves, even if they check in without one.
            sealed = data.get("seed_hash") or (None if kind == "player_joined" else sealed)
    return Brought(is_open, sealed)


def last_check(events: list[Event]) -> str | None:
    """Gives the hash of the event that opened the latest ready check."""
    return next((each["hash"] for each in reversed(events) if each["type"] == "ready_check_opened"), None)
