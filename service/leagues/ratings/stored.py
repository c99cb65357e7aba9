"""The ratings' keys in a generation of the read models.

A pool is an app's players, or the open sign-ups. An ending is a game's last time and then its id, as
`by_time` writes them, so endings sort in the order in which games are rated.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import orjson

from ninelives.events.store.client import Store
from ninelives.projections.stored.daily_cap import DailyCap
from ninelives.projections.stored.generation import Generation
from ninelives.projections.stored.model import Write, moves
from ninelives.service.leagues.ratings.skills import Skill

_BEST = 16**8 // 2


class Result(NamedTuple):
    """What one game did to its players. The lists are by seat."""

    player_ids: list[str]
    places: list[int]
    voided: bool
    counted: bool
    before: list[Skill]
    after: list[Skill]


class StoredRatings(NamedTuple):
    store: Store
    generation: Generation

    @property
    def marks(self) -> str:
        """An index of the endings from which ratings must be worked out again."""
        return self.generation.key("rating-marks")

    @property
    def cap(self) -> DailyCap:
        return DailyCap(self.store, self.generation.key("rating-cap"))

    def endings(self, pool: str | None) -> str:
        return self.generation.key("rated", pool or "")

    def history(self, player_id: str) -> str:
        return self.generation.key("rated-of", player_id)

    def ranks(self, pool: str | None) -> str:
        return self.generation.key("rating-ranks", pool or "")

    def results(self, endings: Iterable[str]) -> dict[str, Result]:
        """Reads the results of those that have been worked out."""
        return {ending: _result_from(packed) for ending, packed in self._read("rating-results", endings)}

    def saving_result(self, ending: str, result: Result | None) -> Write:
        return self._saving("rating-results", ending, result)

    def skills(self, player_ids: list[str]) -> dict[str, Skill]:
        found = {key: Skill(*orjson.loads(packed)) for key, packed in self._read("skills", player_ids)}
        return dict.fromkeys(player_ids, Skill()) | found

    def saving_skill(self, player_id: str, skill: Skill) -> Write:
        return self._saving("skills", player_id, skill if skill.played else None)

    def ranking(self, pool: str | None, player_id: str, old: Skill, new: Skill) -> Iterator[Write]:
        """Moves a player in the ranks. A skill with no games has no rank."""
        before, after = (
            {(self.ranks(pool), f"{record_of(each)}.{player_id}")} if each.played else set()
            for each in (old, new)
        )
        return moves(before, after)

    def _read(self, name: str, fields: Iterable[str]) -> list[tuple[str, bytes]]:
        wanted = list(fields)
        found = self.store.call("HMGET", self.generation.key(name), *wanted) if wanted else []
        return [(field, packed) for field, packed in zip(wanted, found, strict=True) if packed]

    def _saving(self, name: str, field: str, row: Result | Skill | None) -> Write:
        key = self.generation.key(name)
        return ["HSET", key, field, orjson.dumps(row, tuple).decode()] if row else ["HDEL", key, field]


def _result_from(packed: bytes) -> Result:
    *facts, before, after = orjson.loads(packed)
    return Result._make([*facts, *([Skill(*each) for each in skills] for skills in (before, after))])


def record_of(skill: Skill) -> str:
    """Sorts the best first."""
    return f"{_BEST - skill.rating:08x}"
