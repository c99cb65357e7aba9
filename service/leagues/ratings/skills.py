"""What one game does to its players' skills."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

MIN_GAMES_ESTABLISHED = 10
# Written out, so that no new default of the library's can change what a rebuild gives.
_MU, _SIGMA = 25.0, 25.0 / 3
_MODEL = PlackettLuce(mu=_MU, sigma=_SIGMA, beta=_SIGMA / 2, kappa=0.0001, tau=_SIGMA / 100)


class Skill(NamedTuple):
    mu: float = _MU
    sigma: float = _SIGMA
    played: int = 0

    @property
    def rating(self) -> int:
        """What the player is very likely to be worth at least, so that a few lucky games do not lead."""
        return round(1_000 + 40 * (self.mu - 3 * self.sigma))

    @property
    def provisional(self) -> bool:
        return self.played < MIN_GAMES_ESTABLISHED


def after_game(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    teams = _MODEL.rate([[_MODEL.rating(each.mu, each.sigma)] for each in skills], ranks=list(places))
    return [Skill(new.mu, new.sigma, old.played + 1) for old, (new,) in zip(skills, teams, strict=True)]
