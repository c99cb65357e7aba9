"""Tournaments' games that have ended or been voided, until their tournament has taken the result.

Like an inbox it is no part of a generation. A rebuild names every such game again, which does no harm.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ninelives.projections.stored.generation import Generation
from ninelives.projections.stored.model import Change, ReadModel, Write

# A schedule, in which every member is due at once.
ENDED_TABLES = "nl:{views}:tables-ended"


class EndedTables(ReadModel):
    def writes(self, generation: Generation, changes: Sequence[Change]) -> Iterator[Write]:
        for game_id, old, new, _ in changes:
            if new is not old and new.tournament_id and new.over:
                # A voiding is a member of its own, so that it outlasts the removal of the ending.
                yield ["ZADD", ENDED_TABLES, "0", f"{new.tournament_id} {game_id} {int(new.voided)}"]


def by_tournament(members: list[str]) -> dict[str, dict[str, str]]:
    """Groups members of the schedule by their tournament, and gives the game id of each."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for member in members:
        tournament_id, _, rest = member.partition(" ")
        found[tournament_id][member] = rest.partition(" ")[0]
    return found
