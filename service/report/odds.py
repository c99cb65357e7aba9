"""How likely a count is by chance. Every test of the report comes down to draws from urns."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

# At most this share of honest sets of games gets a finding about its deals, and as many about its pairs.
FALSE_ALARMS = 0.01
# Past this variance the exact sum is slow, and the normal curve is close to it.
_EXACT_VARIANCE = 400
# Smaller chances are dropped from a distribution's ends, so no smaller one is reported.
_LEAST_CHANCE = 1e-18


class Urn(NamedTuple):
    """`drawn` things are taken, and not put back, from `size`, of which `marked` count."""

    size: int
    marked: int
    drawn: int

    @property
    def mean(self) -> float:
        return self.drawn * self.marked / self.size

    @property
    def variance(self) -> float:
        size, marked, drawn = self
        return self.mean * (size - marked) * (size - drawn) / (size * max(size - 1, 1))


class Odds(NamedTuple):
    expected: float
    deviation: float
    at_most: float
    at_least: float


class _Distribution(NamedTuple):
    least: int
    chances: Sequence[float]


def odds_of(count: int, urns: Mapping[Urn, int]) -> Odds:
    """The odds of `count` marked things in all, when each urn is drawn from afresh that many times."""
    mean = sum(urn.mean * times for urn, times in urns.items())
    variance = sum(urn.variance * times for urn, times in urns.items())
    if variance > _EXACT_VARIANCE:
        curve = NormalDist(0, math.sqrt(variance))
        tails = curve.cdf(count + 0.5 - mean), curve.cdf(mean - count + 0.5)
    else:
        total = _Distribution(0, [1.0])
        for urn, times in urns.items():
            total = _sum(total, _repeated(urn, times))
        at = count - total.least
        tails = sum(total.chances[: max(at + 1, 0)]), sum(total.chances[max(at, 0) :])
    at_most, at_least = (min(max(tail, _LEAST_CHANCE), 1.0) for tail in tails)
    return Odds(mean, math.sqrt(variance), at_most, at_least)


def combined(chances: Sequence[float]) -> float:
    """Fisher's method: the chance of independent results that, taken together, are as unlikely as these."""
    surprise = -sum(map(math.log, chances))
    terms = (surprise**power / math.factorial(power) for power in range(len(chances)))
    return min(max(math.exp(-surprise) * sum(terms), _LEAST_CHANCE), 1.0) if chances else 1.0


def among(chance: float, tests: int) -> float:
    """Bonferroni's bound on the chance that any of so many tests gives a result as unlikely."""
    return min(chance * tests, 1.0)


@lru_cache(maxsize=4096)
def _repeated(urn: Urn, times: int) -> _Distribution:
    if times > 1:
        return _sum(_repeated(urn, times // 2), _repeated(urn, times - times // 2))
    size, marked, drawn = urn
    counts = range(max(0, drawn + marked - size), min(marked, drawn) + 1)
    ways = _log_ways(size, drawn)
    chances = [math.exp(_log_ways(marked, n) + _log_ways(size - marked, drawn - n) - ways) for n in counts]
    return _trimmed(counts.start, chances)


def _log_ways(size: int, chosen: int) -> float:
    return math.lgamma(size + 1) - math.lgamma(chosen + 1) - math.lgamma(size - chosen + 1)


def _sum(one: _Distribution, other: _Distribution) -> _Distribution:
    chances = [0.0] * (len(one.chances) + len(other.chances) - 1)
    for start, first in enumerate(one.chances):
        for at, second in enumerate(other.chances, start):
            chances[at] += first * second
    return _trimmed(one.least + other.least, chances)


def _trimmed(least: int, chances: list[float]) -> _Distribution:
    kept = [at for at, chance in enumerate(chances) if chance > _LEAST_CHANCE / 1000]
    return _Distribution(least + kept[0], chances[kept[0] : kept[-1] + 1])
