"""The ways to deal a deck."""

from collections.abc import Callable
from typing import NamedTuple

from ninelives.events.cards import Card, Cards
from ninelives.service.rules.chance import Chance, Purpose

_DEALT_EACH = 7
_SPARE_DEFUSES = 2


class Dealt(NamedTuple):
    hands: list[Cards]
    pile: Cards


Streams = Callable[[Purpose], Chance]
# Takes a sorted deck, the number of seats, and the game's random streams.
Dealer = Callable[[Cards, int, Streams], Dealt]


def one_defuse(deck: Cards, seats: int, chance: Streams) -> Dealt:
    """The spare Defuses go in after the deal, so every hand has exactly one."""
    return _deal(_plain(deck), _spare_defuses(deck, seats), seats, chance)


def booklet(deck: Cards, seats: int, chance: Streams) -> Dealt:
    return _deal(tuple(sorted(_plain(deck) + _spare_defuses(deck, seats))), (), seats, chance)


def _deal(dealt_from: Cards, held_back: Cards, seats: int, chance: Streams) -> Dealt:
    cards = chance(Purpose.DEAL).shuffled(dealt_from)
    hands = [
        tuple(sorted((Card.DEFUSE, *cards[seat * _DEALT_EACH : (seat + 1) * _DEALT_EACH])))
        for seat in range(seats)
    ]
    kittens = (Card.EXPLODING_KITTEN,) * (seats - 1)
    return Dealt(hands, chance(Purpose.PILE).shuffled(cards[seats * _DEALT_EACH :] + held_back + kittens))


def _plain(deck: Cards) -> Cards:
    return tuple(card for card in deck if card not in (Card.EXPLODING_KITTEN, Card.DEFUSE))


def _spare_defuses(deck: Cards, seats: int) -> Cards:
    return (Card.DEFUSE,) * min(_SPARE_DEFUSES, deck.count(Card.DEFUSE) - seats)
