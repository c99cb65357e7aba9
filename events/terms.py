"""The terms that a game is created with."""

from dataclasses import dataclass
from enum import StrEnum


class Visibility(StrEnum):
    PRIVATE = "private"
    PUBLIC = "public"


class Deal(StrEnum):
    ONE_DEFUSE = "one_defuse"
    BOOKLET = "booklet"


@dataclass(frozen=True, slots=True)
class Options:
    """A new option goes last. Its default here is how earlier rule sets play, and not a request's default."""

    nope_ms: int = 5_000
    turn_ms: int = 60_000
    choice_ms: int = 20_000
    special_combos: bool = True
    early_close: bool = True
    deal: Deal = Deal.ONE_DEFUSE
    grace_ms: int = 0
    ready_check: bool = False


@dataclass(frozen=True, slots=True)
class Entrant:
    player_id: str
    bot: bool = False
