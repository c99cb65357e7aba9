"""The terms that a game is created with."""

from dataclasses import dataclass
from enum import StrEnum


class Visibility(StrEnum):
    PRIVATE = "private"
    PUBLIC = "public"


@dataclass(frozen=True, slots=True)
class Options:
    nope_ms: int = 5_000
    turn_ms: int = 60_000
    choice_ms: int = 20_000
    special_combos: bool = True
    early_close: bool = True


@dataclass(frozen=True, slots=True)
class Entrant:
    player_id: str
    bot: bool = False
