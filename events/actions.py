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


# The fields that each type of action needs, and those that it may have besides.
NEEDED_FIELDS = {ActionType.PLAY: {"cards"}, ActionType.GIVE: {"card"}, ActionType.PLACE_KITTEN: {"position"}}
OPTIONAL_FIELDS = {ActionType.PLAY: {"target", "named"}}


def fields_of(kind: ActionType) -> set[str]:
    return NEEDED_FIELDS.get(kind, set()) | OPTIONAL_FIELDS.get(kind, set())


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


@dataclass(frozen=True, slots=True)
class Answer:
    """An action and what was sent with it. Two answers with the same action are repeats of each other."""

    action: Action
    think_ms: int | None = None
    signed: Signed | None = None
