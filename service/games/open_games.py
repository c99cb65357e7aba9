"""The games that count against a player's bound. Some may have ended: they are weeded out at the bound."""

from ninelives.events.store.client import Script, Store, pairs

_ADD_OPEN_GAME = Script(__package__, "add_open_game")


class OpenGames:
    def __init__(self, store: Store) -> None:
        self._store = store

    def hold(self, player_id: str, game_id: str, now_ms: int, most: int) -> bool:
        return bool(self._store.call(*_ADD_OPEN_GAME([_key(player_id)], game_id, now_ms, most)))

    def held(self, player_id: str) -> dict[str, int]:
        """Each game, and when it was asked for."""
        found = pairs(self._store.call("ZRANGE", _key(player_id), 0, -1, "WITHSCORES"))
        return {game_id: int(float(at_ms)) for game_id, at_ms in found.items()}

    def release(self, player_id: str, *game_ids: str) -> None:
        if game_ids:
            self._store.call("ZREM", _key(player_id), *game_ids)


def _key(player_id: str) -> str:
    return f"nl:open-games:{{{player_id}}}"
