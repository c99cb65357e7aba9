"""One account's way to its games."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import httpx

from ninelives_client.connection import Connection, Problem
from ninelives_client.game import Game, game_path
from ninelives_client.moves import Moves
from ninelives_client.saved import Saved
from ninelives_client.seeds import Seeds
from ninelives_client.shapes import Event, Json, Update

# A game that names an older rule set has no ready check unless it asks for one.
_FIRST_SEALING_RULES = 3


def _warn(event: Event, game: Game) -> None:
    words = "Event %d of game %s is a move of your seat that this client did not make."
    logging.getLogger(__package__).warning(words, event["seq"], game.id)


class Client(Connection):
    """Calls any route, and seats its player at games. Threads may share it.

    `storage` is a folder that keeps seeds, receipts and the signing key past a restart. With `signing_keys`,
    the `keys` of a saved `/v1/signing-keys` reply, no other key of the server's is trusted.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        storage: str | Path | None = None,
        signing_keys: Iterable[Json] | None = None,
        retry_s: float = 30,
        on_foreign_move: Callable[[Event, Game], object] = _warn,
        http: httpx.Client | None = None,
    ) -> None:
        super().__init__(url, token, retry_s, http)
        folder = None if storage is None else Path(storage).expanduser().absolute()
        self.seeds, self.moves, self.receipts = Seeds(folder), Moves(folder), Saved("receipts", folder)
        self.on_foreign_move = on_foreign_move
        self._keys, self._pinned = _by_id(signing_keys or ()), signing_keys is not None

    def sign_up(self, name: str) -> Json:
        """Makes a player, and goes on as them. Store the reply's `token`: it is shown once."""
        player: Json = self.post("/v1/players", name=name)
        self.token = player["token"]
        return player

    def game(self, game_id: str) -> Game:
        """Fetches a game to play on, or to watch."""
        return Game(self, self.get(f"{game_path(game_id)}/events"))

    def create_game(self, **terms: Any) -> Game:
        seed = self.seeds.fresh(_seals(terms))
        game = Game(self, self.post("/v1/games", **terms | {"seed_hash": seed.get("seed_hash")}))
        if "seed" in seed:
            game.post("seed", **seed)
        return game

    def quick_match(self, **terms: Any) -> Game:
        return Game(self, self._take_seat("/v1/quick-match", terms, _seals(terms)))

    def join(self, invite_code: str | None = None, *, game_id: str | None = None) -> Game:
        """Takes a seat by invitation or at a public table. At a tournament's table it checks in."""
        if game_id and not invite_code:
            table = self.get(game_path(game_id))
        else:
            table = self.post("/v1/invites/lookup", invite_code=invite_code)
        path = f"{game_path(table['id'])}/join"
        return Game(self, self._take_seat(path, {"invite_code": invite_code}, _seals(table)))

    def rematch(self, game_id: str) -> Game:
        """Asks to play an old game's players again, and gives the new game."""
        path = game_path(game_id)
        return Game(self, self._take_seat(f"{path}/rematch", {}, _seals(self.get(path))))

    def requeue(self, game_id: str, terms: Json) -> Update:
        """Asks quick match again for a table that it closed. A Game calls this itself."""
        try:
            return self._take_seat("/v1/quick-match", terms, _seals(terms), f"requeue-{game_id}")
        except Problem as problem:
            if problem.status != 422:
                raise
        # Another device has used that key. With none, the server gives the table that it got.
        return self._take_seat("/v1/quick-match", terms, _seals(terms), key="")

    def signing_key(self, key_id: str) -> str | None:
        """Gives one of the server's public keys. One that is not known here may be its new one."""
        if key_id not in self._keys and not self._pinned:
            self._keys = _by_id(self.get("/v1/signing-keys")["keys"])
        return self._keys.get(key_id)

    def _take_seat(self, path: str, body: Json, sealed: bool, key: str | None = None) -> Update:
        try:
            update: Update = self.request("POST", path, body | self.seeds.fresh(sealed), key=key)
        except Problem as problem:
            if problem.code != "already_seeded":
                raise
            # Someone who comes back to a table keeps the open seed that they first brought.
            update = self.request("POST", path, body)
        return update


def _by_id(keys: Iterable[Json]) -> dict[str, str]:
    return {each["key_id"]: each["public_key"] for each in keys}


def _seals(terms: Json) -> bool:
    asked = (terms.get("options") or {}).get("ready_check")
    by_default = (terms.get("rules_version") or _FIRST_SEALING_RULES) >= _FIRST_SEALING_RULES
    return by_default if asked is None else bool(asked)
