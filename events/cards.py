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
COPIES = dict.fromkeys(Card, 4) | {Card.DEFUSE: 6, Card.SEE_THE_FUTURE: 5, Card.NOPE: 5}
DECK: Cards = tuple(sorted(card for card, copies in COPIES.items() for _ in range(copies)))
