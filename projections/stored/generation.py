"""The keys of one generation of the read models. A rebuild fills a new one and then switches to it.

They share one cluster slot, so that a batch and its checkpoints are saved in one step.
"""

from enum import StrEnum
from typing import NamedTuple

import orjson

from ninelives.events.store.client import Store
from ninelives.projections.summary import Summary, summary_from

CURRENT = "nl:{views}:current"
BUILDING = "nl:{views}:building"
GENERATIONS = "nl:{views}:g:"


class Order(StrEnum):
    WINS = "wins"
    PLAYED = "played"


class Tally(NamedTuple):
    """A player's statistics. Voided games count nowhere, and only the first three rank a player."""

    played: int = 0
    won: int = 0
    conceded: int = 0
    played_with_bots: int = 0
    won_with_bots: int = 0


class Generation(NamedTuple):
    """Its indexes are sorted sets with equal scores, so that a member is its own cursor."""

    name: str

    def _key(self, *parts: str) -> str:
        return GENERATIONS + ":".join((self.name, *parts))

    @property
    def state(self) -> str:
        """A hash of the revision, and of each partition's checkpoint."""
        return self._key("state")

    @property
    def summaries(self) -> str:
        return self._key("summaries")

    @property
    def tallies(self) -> str:
        return self._key("tallies")

    def with_status(self, status: str) -> str:
        return self._key("status", status)

    def games_of(self, player_or_app_id: str, over: bool) -> str:
        return self._key("over" if over else "open", player_or_app_id)

    def lobbies(self, app_id: str | None) -> str:
        return self._key("lobbies", app_id or "")

    def standings(self, app_id: str | None, order: Order) -> str:
        return self._key("standings", order, app_id or "")

    def disputes(self, ruled: bool) -> str:
        return self._key("disputes", "ruled" if ruled else "open")


TIME_DIGITS = 11
MAX_TIME_MS = 16**TIME_DIGITS - 1


def by_time(at_ms: int, name: str = "") -> str:
    return f"{min(at_ms, MAX_TIME_MS):0{TIME_DIGITS}x}{name}"


def current_generation(store: Store) -> Generation | None:
    name = store.call("GET", CURRENT)
    return Generation(name.decode()) if name else None


def read_summaries(store: Store, generation: Generation, game_ids: list[str]) -> dict[str, Summary]:
    found = store.call("HMGET", generation.summaries, *game_ids) if game_ids else []
    return {key: summary_from(orjson.loads(each)) for key, each in zip(game_ids, found, strict=True) if each}


def read_tallies(store: Store, generation: Generation, player_ids: list[str]) -> dict[str, Tally]:
    found = store.call("HMGET", generation.tallies, *player_ids) if player_ids else []
    return {
        key: Tally(*orjson.loads(each or "[]")[: len(Tally._fields)])
        for key, each in zip(player_ids, found, strict=True)
    }
