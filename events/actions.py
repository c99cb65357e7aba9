"""A seat's answer to a prompt."""

from dataclasses import dataclass
from enum import StrEnum

from ninelives.events.cards import Card, Cards


class ActionType(StrEnum):
    PLAY = "play"
    DRAW = "draw"
    NOPE = "nope"
    ALLOW = "allow"
    GIVE = "give"
    PLACE_KITTEN = "place_kitten"


@dataclass(frozen=True, slots=True)
class Action:
    type: ActionType
    prompt: int
    cards: Cards | None = None
    target: int | None = None
    named: Card | None = None
    card: Card | None = None
    position: int | None = None
