"""Who sits with whom. docs/leagues.md specifies it, and audits of stored chains depend on every step."""

import hmac
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, combinations, pairwise, permutations

from ninelives.events.canonical import canonical

# One block outweighs all the earlier meetings that two tables can hold.
BLOCK_COST = 1_000
MAX_DRAWS = 10
MAX_TRIALS = 200_000
SEATED_EXACTLY_UP_TO = 12

# For each player, the cost of sitting with each other.
Costs = Mapping[str, Counter[str]]
Tables = list[tuple[str, ...]]


@lru_cache(maxsize=10_000)
def lot(seed: str, *label: object) -> bytes:
    return hmac.digest(bytes.fromhex(seed), canonical(["ninelives-tournament/1", *label]), "sha256")


def table_sizes(players: int, table_size: int) -> list[int]:
    """Divides the players evenly. Nobody sits out: at tables of two, an odd player makes one of three."""
    tables = min(-(-players // table_size), players // 2)
    least, larger = divmod(players, tables)
    return [least + 1] * larger + [least] * (tables - larger)


def costs_of(earlier_tables: Iterable[Sequence[str]], apart: Iterable[Sequence[str]]) -> Costs:
    costs: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for groups, cost in ((earlier_tables, 1), (apart, BLOCK_COST)):
        for group in groups:
            for one, other in permutations(group, 2):
                costs[one][other] += cost
    return costs


def seat_exactly(seed: str, number: int, points: Mapping[str, int], table_size: int, costs: Costs) -> Tables:
    """Tries every seating of the players in `points`, and gives the first with the least cost."""

    @cache
    def best(line: tuple[str, ...], sizes: tuple[int, ...]) -> tuple[int, Tables]:
        choices = []
        for size in dict.fromkeys(sizes):
            sizes_left = sizes[: sizes.index(size)] + sizes[sizes.index(size) + 1 :]
            for others in combinations(line[1:], size - 1):
                table = (line[0], *others)
                cost, tables = best(tuple(each for each in line if each not in table), sizes_left)
                cost += sum(costs[one][other] for one, other in combinations(table, 2))
                choices.append((cost, [table, *tables]))
        return min(choices, key=lambda choice: choice[0], default=(0, []))

    return best(tuple(_lined_up(seed, number, 0, points)), tuple(table_sizes(len(points), table_size)))[1]


def seat_by_swaps(seed: str, number: int, points: Mapping[str, int], table_size: int, costs: Costs) -> Tables:
    """Cuts the players in `points` into tables, from the leaders' down, and swaps them to lower the cost."""
    bounds = pairwise(accumulate(table_sizes(len(points), table_size), initial=0))
    tables = [range(start, end) for start, end in bounds]
    trials_left = MAX_TRIALS
    lines: list[_Line] = []
    # Swaps can end in a dead end, which another draw avoids.
    for draw in range(MAX_DRAWS):
        lines.append(line := _Line(_lined_up(seed, number, draw, points), tables, costs))
        trials_left = line.improve(trials_left)
        if not line.cost() or not trials_left:
            break
    best = min(lines, key=_Line.cost)
    return [tuple(best.order[table.start : table.stop]) for table in tables]


def _lined_up(seed: str, number: int, draw: int, points: Mapping[str, int]) -> list[str]:
    return sorted(points, key=lambda each: (-points[each], lot(seed, "seat", number, draw, each)))


class _Line:
    """The players in a line, which is cut into tables."""

    def __init__(self, order: list[str], tables: list[range], costs: Costs) -> None:
        self.order = order
        self._table_at = [table for table in tables for _ in table]
        self._costs = costs

    def cost(self) -> int:
        return sum(self._cost_at(place, player) for place, player in enumerate(self.order))

    def improve(self, trials_left: int) -> int:
        """Swaps players until no swap lowers the cost. Gives the trials that are left."""
        order, swapped = self.order, True
        while swapped:
            swapped = False
            # From the end, so that of two who have met, it is the lower who moves.
            for place in reversed(range(len(order))):
                cost = self._cost_at(place, order[place])
                for other in self._elsewhere(place) if cost else ():
                    if not trials_left:
                        return 0
                    trials_left -= 1
                    after = self._cost_at(place, order[other]) + self._cost_at(other, order[place])
                    if after < cost + self._cost_at(other, order[other]):
                        order[place], order[other], swapped = order[other], order[place], True
                        break
        return trials_left

    def _cost_at(self, place: int, player: str) -> int:
        """Gives the cost of that player with the others at that place's table."""
        costs = self._costs[player]
        return sum(costs.get(self.order[each], 0) for each in self._table_at[place] if each != place)

    def _elsewhere(self, place: int) -> Iterator[int]:
        """Gives the places at other tables, nearest first, so that scores stay alike."""
        for distance in range(1, len(self.order)):
            for other in (place + distance, place - distance):
                if 0 <= other < len(self.order) and other not in self._table_at[place]:
                    yield other
