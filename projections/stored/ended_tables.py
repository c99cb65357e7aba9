"""Tournaments' games that have ended or been voided, until their tournament has taken the result.

Like an inbox it is no part of a generation. A rebuild names every such game again, which does no harm.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ninelives.projections.stored.generation import Generation
from ninelives.projections.stored.model import Change, ReadModel, Write

_ENDED = "nl:{views}:ended-tables"


class EndedTables(ReadModel):
    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterator[Write]:
        for game_id, old, new, _ in changes:
            if new is not old and new.tournament_id and new.over:
                # A voiding is a member of its own, so that it outlasts the removal of the ending.
                yield ["SADD", _ENDED, f"{new.tournament_id} {game_id} {int(new.voided)}"]

    def waiting(self, most: int) -> dict[str, set[str]]:
        """By tournament. Each item is a game's id, and then a mark."""
        found = defaultdict(set)
        for member in self._store.call("SRANDMEMBER", _ENDED, most):
            tournament_id, _, item = member.decode(errors="replace").partition(" ")
            found[tournament_id].add(item)
        return found

    def taken(self, tournament_id: str, items: set[str]) -> None:
        self._store.call("SREM", _ENDED, *(f"{tournament_id} {item}" for item in items))
