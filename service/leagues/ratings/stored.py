"""The ratings in Redis. Their keys share one slot, so that a batch and its checkpoint are saved in one step.

A pool is an app's players, or the open sign-ups. Each has a list of its rated games, in the ledger's order.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import orjson

from ninelives.events.store.client import Store, pairs
from ninelives.events.store.write_if import write_if
from ninelives.projections.stored.model import Write, moves
from ninelives.service.leagues.ratings.skills import Skill, after_game

STATE = "nl:{ratings}"
_BEST = 16**8 // 2


class State(NamedTuple):
    """The fields of STATE."""

    revision: str = ""
    # The generation that is being added to, the one that is read, and those that are to be deleted.
    building: str = ""
    shown: str = ""
    stale: str = ""
    # The ledger that `building` follows, and how many of its entries it has taken in.
    source: str = ""
    entered: str = "0"
    # After a voiding: the number of the next result to go through again, and its pool.
    redo: str = ""


class Result(NamedTuple):
    game_id: str
    ended_ms: int
    player_ids: list[str]
    places: list[int]
    # Past the daily bound for this very table.
    repeated: bool
    voided: bool
    before: Sequence[Skill] = ()
    after: Sequence[Skill] = ()

    def given(self, before: Sequence[Skill]) -> "Result":
        after = before if self.repeated or self.voided else after_game(before, self.places)
        return self._replace(before=before, after=after)

    @property
    def packed(self) -> str:
        return orjson.dumps([*self[:-2], *(list(map(tuple, each)) for each in self[-2:])]).decode()


class Held(NamedTuple):
    """A player's skill, and the number of their last result."""

    skill: Skill = Skill()
    last: int = -1


def result_from(packed: bytes) -> Result:
    *facts, before, after = orjson.loads(packed)
    return Result._make([*facts, *([Skill(*each) for each in skills] for skills in (before, after))])


def record_of(skill: Skill) -> str:
    """Sorts the best first."""
    return f"{_BEST - skill.rating:08x}"


class Generation(NamedTuple):
    store: Store
    name: str

    def key(self, *parts: str | None) -> str:
        return ":".join((STATE, self.name, *(part or "" for part in parts)))

    def held(self, player_ids: Iterable[str], part: str = "skills") -> dict[str, Held]:
        """Of those who have any."""
        ids = list(player_ids)
        found = self.store.call("HMGET", self.key(part), *ids) if ids else []
        rows = {player_id: orjson.loads(each) for player_id, each in zip(ids, found, strict=True) if each}
        return {player_id: Held(Skill(*row[:-1]), row[-1]) for player_id, row in rows.items()}

    def holding(self, player_id: str, held: Held, part: str = "skills") -> Write:
        return ["HSET", self.key(part), player_id, orjson.dumps((*held.skill, held.last)).decode()]

    def ranking(
        self, pool: str | None, player_id: str, old: Skill | None, new: Skill | None
    ) -> Iterator[Write]:
        index = self.key("ranks", pool)
        before, after = (
            {(index, f"{record_of(each)}.{player_id}")} if each and each.played else set()
            for each in (old, new)
        )
        return moves(before, after)


def read_state(store: Store) -> State:
    fields = pairs(store.call("HGETALL", STATE))
    return State(**{name: value.decode() for name, value in fields.items() if name in State._fields})


def commit(store: Store, state: State, writes: Iterable[Write] = (), **changes: str) -> bool:
    """False, with nothing written, if anyone has written since `state` was read."""
    changed = [part for pair in (changes | {"revision": os.urandom(8).hex()}).items() for part in pair]
    return write_if(store, STATE, "revision", state.revision, [*writes, ["HSET", STATE, *changed]])
