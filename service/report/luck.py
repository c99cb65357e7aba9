"""Whether hands, Kittens and first turns fell as chance would have them.

A sound record shows that the deal came from the seeds. It cannot show that nobody tried seeds until the
deal suited them: only many games can.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import chain
from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.cards import Card, Cards
from ninelives.events.terms import Deal
from ninelives.projections.state import State
from ninelives.service.report.groups import Groups
from ninelives.service.report.odds import FALSE_ALARMS, Urn, among, odds_of
from ninelives.service.report.steps import Step

STRONG = frozenset({Card.DEFUSE, Card.ATTACK, Card.SKIP, Card.NOPE})
# Of the seven cards that chance gives a hand.
_VERY_STRONG = 5
_ADDED_AFTER_THE_DEAL = {
    Deal.ONE_DEFUSE: {Card.EXPLODING_KITTEN, Card.DEFUSE},
    Deal.BOOKLET: {Card.EXPLODING_KITTEN},
}
_FIFTHS = ("top", "second", "middle", "fourth", "bottom")
# The measures and scopes that a report shows even when they are as expected.
MAIN_CHECKS = (
    ("strong cards", "all"),
    ("very strong hands", "all"),
    ("strong cards", "seat"),
    *((f"Kittens in the {name} fifth", "all") for name in _FIFTHS),
    ("Kittens on top after a Shuffle", "all"),
    ("Kittens in their path", "seat"),
    ("first turns", "seat"),
)


class Topic(StrEnum):
    HANDS = "hands"
    KITTENS = "kittens"
    FIRST_SEATS = "first_seats"


class Subject(NamedTuple):
    """Whose luck: everyone's, the bots', a seat's or a player's."""

    scope: str
    who: str | int | None = None


_ALL = Subject("all")
# A sample, without its subjects.
_Draw = tuple[Topic, str, Urn, int]


class Sample(NamedTuple):
    topic: Topic
    measure: str
    subjects: tuple[Subject, ...]
    urn: Urn
    hits: int


@dataclass(frozen=True)
class Check:
    topic: Topic
    measure: str
    scope: str
    who: str | int | None
    samples: int
    observed: int
    expected: float
    deviation: float
    # Of a count this far off, either way: alone, and in any of the checks made.
    p: float
    p_adjusted: float
    flagged: bool


def samples_of(steps: Sequence[Step]) -> Iterator[Sample]:
    first_seat = 0
    for _, event, state in steps:
        if isinstance(event, ev.GameStarted):
            first_seat = event.first_seat
            if not event.first_seat_named:
                yield from _first_turns(state, first_seat)
        elif isinstance(event, ev.PileDealt):
            yield from _hands(state)
            yield from _kittens(state, first_seat)
        elif isinstance(event, ev.PileShuffled):
            subjects = (_ALL, *_subjects(state, event.seat))
            urn, hits = _among(event.cards, event.cards[:1], {Card.EXPLODING_KITTEN})
            yield Sample(Topic.KITTENS, "Kittens on top after a Shuffle", subjects, urn, hits)


def _subjects(state: State, seat: int) -> tuple[Subject, ...]:
    player = state.players[seat]
    return Subject("seat", seat), Subject("bots") if player.bot else Subject("player", player.id)


def _among(pool: Cards, taken: Cards, kinds: Iterable[Card]) -> tuple[Urn, int]:
    return Urn(len(pool), sum(map(pool.count, kinds)), len(taken)), sum(map(taken.count, kinds))


def _first_turns(state: State, first_seat: int) -> Iterator[Sample]:
    urn = Urn(len(state.players), 1, 1)
    for seat in range(urn.size):
        yield Sample(Topic.FIRST_SEATS, "first turns", _subjects(state, seat), urn, int(seat == first_seat))


def _hands(state: State) -> Iterator[Sample]:
    hands = [_but_one_defuse(player.hand) for player in state.players]
    dealt = tuple(card for hand in hands for card in hand)
    added_later = _ADDED_AFTER_THE_DEAL[state.terms.options.deal]
    pool = dealt + tuple(card for card in state.draw_pile if card not in added_later)
    measures = {"strong cards": STRONG} | {f"{card} cards": frozenset({card}) for card in sorted(set(pool))}
    for measure, kinds in measures.items():
        yield Sample(Topic.HANDS, measure, (_ALL,), *_among(pool, dealt, kinds))
        for seat, hand in enumerate(hands):
            yield Sample(Topic.HANDS, measure, _subjects(state, seat), *_among(pool, hand, kinds))
    # This one sees a favourite who has a new name and another seat in each game.
    for seat, hand in enumerate(hands):
        urn, hits = _among(pool, hand, STRONG)
        subjects = (_ALL, *_subjects(state, seat))
        yield Sample(Topic.HANDS, "very strong hands", subjects, _very_strong(urn), int(hits >= _VERY_STRONG))


def _but_one_defuse(hand: Cards) -> Cards:
    at = hand.index(Card.DEFUSE)
    return hand[:at] + hand[at + 1 :]


@cache
def _very_strong(hand: Urn) -> Urn:
    """One draw with the chance of such a hand, to the nearest millionth."""
    return Urn(10**6, round(odds_of(_VERY_STRONG, {hand: 1}).at_least * 10**6), 1)


def _kittens(state: State, first_seat: int) -> Iterator[Sample]:
    pile, seats, kitten = state.draw_pile, len(state.players), {Card.EXPLODING_KITTEN}
    for number, name in enumerate(_FIFTHS):
        part = pile[len(pile) * number // 5 : len(pile) * (number + 1) // 5]
        yield Sample(Topic.KITTENS, f"Kittens in the {name} fifth", (_ALL,), *_among(pile, part, kitten))
    for seat in range(seats):
        # What the seat would draw if nobody played a card.
        path, subjects = pile[(seat - first_seat) % seats :: seats], _subjects(state, seat)
        yield Sample(Topic.KITTENS, "Kittens in their path", subjects, *_among(pile, path, kitten))
        yield Sample(
            Topic.KITTENS, "Kittens in their first two draws", subjects, *_among(pile, path[:2], kitten)
        )


class Luck:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._draws = Groups(database, "draws", Subject, list[_Draw])

    def add(self, samples: Iterable[Sample]) -> None:
        """Takes in one game."""
        draws = defaultdict(list)
        for topic, measure, subjects, urn, hits in samples:
            for subject in subjects:
                draws[subject].append((topic, measure, urn, hits))
        for subject, own in draws.items():
            self._draws.add(subject, own)

    def checks(self) -> Iterator[Check]:
        # Players share half of the false alarms, so that a crowd of them cannot drown the few other checks.
        tests: Counter[bool] = Counter()
        for subject, games in self._draws:
            tests[subject.scope == "player"] += len({draw[:2] for draw in chain.from_iterable(games)})
        for subject, games in self._draws:
            yield from _checks_of(subject, chain.from_iterable(games), 2 * tests[subject.scope == "player"])


def _checks_of(subject: Subject, draws: Iterable[_Draw], tests: int) -> Iterator[Check]:
    urns: dict[tuple[Topic, str], Counter[Urn]] = defaultdict(Counter)
    hits: Counter[tuple[Topic, str]] = Counter()
    for topic, measure, urn, count in draws:
        urns[topic, measure][urn] += 1
        hits[topic, measure] += count
    for measured, drawn_from in urns.items():
        odds = odds_of(hits[measured], drawn_from)
        p = among(min(odds.at_most, odds.at_least), 2)
        figures = drawn_from.total(), hits[measured], odds.expected, odds.deviation
        (topic, measure), (scope, who), adjusted = measured, subject, among(p, tests)
        yield Check(topic, measure, scope, who, *figures, p, adjusted, adjusted < FALSE_ALARMS)
