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


@dataclass(frozen=True, slots=True)
class Signed:
    """A device's signature on a move, made when the game's log ended at event `seq`."""

    seq: int
    public_key: str
    signature: str
