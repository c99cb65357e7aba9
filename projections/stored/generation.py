"""The keys of one generation of the read models. A rebuild fills a new one and then switches to it.

They share one cluster slot, so that a batch and its checkpoints are saved in one step.
"""

from typing import NamedTuple

import orjson

from ninelives.events.store.client import Store
from ninelives.projections.summary import Summary, summary_from

CURRENT = "nl:{views}:current"
BUILDING = "nl:{views}:building"
GENERATIONS = "nl:{views}:g:"
# Raise it when a read model changes what it keeps. A worker then rebuilds a generation that is older.
FORMAT = 2


class Generation(NamedTuple):
    """Its indexes are sorted sets with equal scores, so that a member is its own cursor."""

    name: str

    def key(self, *parts: str) -> str:
        return GENERATIONS + ":".join((self.name, *parts))

    @property
    def state(self) -> str:
        """A hash of the format, the revision and each partition's checkpoint."""
        return self.key("state")

    @property
    def summaries(self) -> str:
        return self.key("summaries")


TIME_DIGITS = 11
MAX_TIME_MS = 16**TIME_DIGITS - 1


def by_time(at_ms: int, name: str = "") -> str:
    return f"{min(at_ms, MAX_TIME_MS):0{TIME_DIGITS}x}{name}"


def current_generation(store: Store) -> Generation | None:
    name = store.call("GET", CURRENT)
    return Generation(name.decode()) if name else None


def is_outdated(store: Store, generation: Generation) -> bool:
    """Whether a generation is of an earlier format. One that a rebuild has just deleted is not."""
    revision, found = store.call("HMGET", generation.state, "revision", "format")
    return revision is not None and int(found or 1) < FORMAT


def read_summaries(store: Store, generation: Generation, game_ids: list[str]) -> dict[str, Summary]:
    found = store.call("HMGET", generation.summaries, *game_ids) if game_ids else []
    return {key: summary_from(orjson.loads(each)) for key, each in zip(game_ids, found, strict=True) if each}
