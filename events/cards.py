"""The 56 cards."""

from enum import StrEnum


class Card(StrEnum):
    EXPLODING_KITTEN = "exploding_kitten"
    DEFUSE = "defuse"
    ATTACK = "attack"
    SKIP = "skip"
    FAVOR = "favor"
    SHUFFLE = "shuffle"
    SEE_THE_FUTURE = "see_the_future"
    NOPE = "nope"
    TACOCAT = "tacocat"
    CATTERMELON = "cattermelon"
    HAIRY_POTATO_CAT = "hairy_potato_cat"
    BEARD_CAT = "beard_cat"
    RAINBOW_RALPHING_CAT = "rainbow_ralphing_cat"


Cards = tuple[Card, ...]

CATS = frozenset(
    {Card.TACOCAT, Card.CATTERMELON, Card.HAIRY_POTATO_CAT, Card.BEARD_CAT, Card.RAINBOW_RALPHING_CAT}
)
# The deck of rules version 1. A new card goes into the deck of a new rule set, and never in here.
COPIES = {
    Card.EXPLODING_KITTEN: 4,
    Card.DEFUSE: 6,
    Card.ATTACK: 4,
    Card.SKIP: 4,
    Card.FAVOR: 4,
    Card.SHUFFLE: 4,
    Card.SEE_THE_FUTURE: 5,
    Card.NOPE: 5,
    Card.TACOCAT: 4,
    Card.CATTERMELON: 4,
    Card.HAIRY_POTATO_CAT: 4,
    Card.BEARD_CAT: 4,
    Card.RAINBOW_RALPHING_CAT: 4,
}
DECK: Cards = tuple(sorted(card for card, copies in COPIES.items() for _ in range(copies)))
