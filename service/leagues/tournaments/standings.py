"""Points and tiebreaks."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ninelives.service.leagues.tournaments.events import Ending
from ninelives.service.leagues.tournaments.seating import lot
from ninelives.service.leagues.tournaments.state import Status, Tournament

# Divisible by every number of opponents from 1 to 4, so that points are whole at each size of table.
WIN_POINTS = 12


class Standing(NamedTuple):
    rank: int
    player_id: str
    points: int
    wins: int
    opponent_points: int
    played: int
    withdrawn: bool
    removed: bool


def points_for(place: int | None, seats: int) -> int:
    """Gives points for the share of the table that the player beat."""
    return 0 if place is None else WIN_POINTS * (seats - place) // (seats - 1)


def standings(state: Tournament) -> list[Standing]:
    """Ranks the players, but for any who withdrew before they were ever seated."""
    counted: list[tuple[Sequence[str], Sequence[int | None]]] = [
        (table.player_ids, result.places)
        for table, result in state.tables()
        if result and result.ending is Ending.FINISHED
    ]
    points, wins, played, opposed = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for player_ids, places in counted:
        for player_id, place in zip(player_ids, places, strict=True):
            points[player_id] += points_for(place, len(places))
            wins[player_id] += place == 1
            played[player_id] += place is not None
    for player_ids, places in counted:
        total = sum(points[each] for each in player_ids)
        for player_id, place in zip(player_ids, places, strict=True):
            if place is not None:
                opposed[player_id] += WIN_POINTS * (total - points[player_id]) // (len(places) - 1)
    listed = {*state.active, *(each for table, _ in state.tables() for each in table.player_ids)}

    def order(each: str) -> tuple[bool, int, int, int, bytes]:
        last = state.method >= 2 and state.is_removed(each)
        return last, -points[each], -wins[each], -opposed[each], lot(state.seed, "rank", each)

    return [
        Standing(
            *(rank, each, points[each], wins[each], opposed[each], played[each]),
            withdrawn=not state.is_active(each),
            removed=state.is_removed(each),
        )
        for rank, each in enumerate(sorted(listed, key=order), 1)
    ]


def winner_of(state: Tournament, ranked: Sequence[Standing]) -> str | None:
    """Gives the leader of a finished tournament, unless they have no points or were removed."""
    won = state.status is Status.FINISHED and ranked and ranked[0].points and not ranked[0].removed
    return ranked[0].player_id if won else None
