"""Pairs of players who favour each other beyond chance.

Each player is compared with themselves, in like situations against other people. So a style of play,
however odd, is no evidence: only treating one opponent differently is.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import product
from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.actions import ActionType
from ninelives.events.annex import ActionRefused
from ninelives.events.cards import Card
from ninelives.events.chain import Entry
from ninelives.events.codec import ANNEX
from ninelives.projections.state import State
from ninelives.service.report.groups import Groups
from ninelives.service.report.odds import FALSE_ALARMS, Urn, among, combined, odds_of
from ninelives.service.report.steps import Step
from ninelives.service.rules.turns import next_seat

# One or two games can show a mood, but not a habit.
MIN_GAMES_TOGETHER = 3
_MUTUAL_CHANCE = 0.05
_SMALL_HAND = 3

Situation = tuple[int | bool | str, ...]


class Kindness(StrEnum):
    GAVE_DEFUSE = "gave_defuse"
    WITHHELD_NOPE = "withheld_nope"
    CONCEDED = "conceded"


class Choice(NamedTuple):
    """A seat could have been kind to another."""

    kindness: Kindness
    seat: int
    other: int
    situation: Situation
    kind: bool


@dataclass(frozen=True)
class Evidence:
    kindness: Kindness
    by: str
    to: str
    times: int
    chances: int
    times_to_others: int
    chances_with_others: int
    p: float


@dataclass(frozen=True)
class Lead:
    player_ids: tuple[str, str]
    games: int
    mutual: bool
    p: float
    p_adjusted: float
    evidence: tuple[Evidence, ...]


def choices_of(steps: Sequence[Step], annex: Sequence[Entry]) -> Iterator[Choice]:
    """Gives each chance that a seat had to be kind. A Nope that was tried and refused was no kindness."""
    refusals = (each for each in map(ANNEX.decode, annex) if isinstance(each, ActionRefused))
    tried = {(each.seat, each.prompt) for each in refusals if each.action.type is ActionType.NOPE}
    undecided: dict[int, Choice] = {}
    laid_by = 0
    for before, event, after in steps:
        match event:
            case ev.CardsPlayed(seat=laid_by):
                pass
            case ev.NopeWindowOpened():
                undecided = {choice.seat: choice for choice in _could_nope(after, laid_by)}
            case ev.NopePlayed(seat=laid_by) if laid_by in undecided:
                # Those whom this Nope beat to it chose nothing.
                yield undecided[laid_by]._replace(kind=False)
            case ev.PlayAllowed(seat=seat) if seat in undecided:
                yield undecided.pop(seat)
            case ev.NopeWindowClosed(prompt=prompt):
                for seat, choice in undecided.items():
                    if after.players[seat].alive:
                        yield choice._replace(kind=(seat, prompt) not in tried)
            case ev.CardGiven(by=ev.By.PLAYER):
                hand = before.players[event.seat].hand
                if 0 < hand.count(Card.DEFUSE) < len(hand):
                    situation = len(hand) <= _SMALL_HAND, before.terms.options.choice_ms
                    kind = event.card is Card.DEFUSE
                    yield Choice(Kindness.GAVE_DEFUSE, event.seat, event.to, situation, kind)
            case ev.PlayerExploded() | ev.PlayerConceded() if len(after.living) == 1:
                table = len(after.players) == 2, after.terms.options.turn_ms
                conceded = isinstance(event, ev.PlayerConceded)
                yield Choice(Kindness.CONCEDED, event.seat, after.living[0], table, conceded)


def _could_nope(state: State, laid_by: int) -> Iterator[Choice]:
    play = state.play
    assert play
    laid = play.cards[0] if len(play.cards) == 1 else len(play.cards)
    hurt = next_seat(state, play.seat) if play.target is None else play.target
    # A short window runs out on people who meant to Nope, so it is compared only with others as short.
    options = state.terms.options
    clock = options.nope_ms, options.grace_ms, options.early_close
    for seat in state.living:
        player = state.players[seat]
        if seat != laid_by and not player.away and Card.NOPE in player.hand:
            situation = laid, play.nopes % 2, seat == play.seat, seat == hurt, len(state.living) == 2
            yield Choice(Kindness.WITHHELD_NOPE, seat, laid_by, (*situation, *clock), kind=True)


@dataclass(slots=True)
class _Conduct:
    """One kindness of one player, towards one opponent or all."""

    chances: Counter[Situation] = field(default_factory=Counter)
    times: Counter[Situation] = field(default_factory=Counter)
    # Sums over games of chances², chances * times and times², from which the spread follows.
    squares: tuple[int, int, int] = (0, 0, 0)

    def add_game(self, choices: Sequence[Choice]) -> None:
        kind = [choice.situation for choice in choices if choice.kind]
        self.chances.update(choice.situation for choice in choices)
        self.times.update(kind)
        chances, times, (first, second, third) = len(choices), len(kind), self.squares
        self.squares = first + chances**2, second + chances * times, third + times**2

    def spread(self) -> tuple[float, float]:
        """How much the games differ from each other, and how much they would by chance."""
        chances, (first, second, third) = self.chances.total(), self.squares
        rate = self.times.total() / chances
        return third - 2 * rate * second + rate**2 * first, rate * (1 - rate) * (chances - first / chances)


class Pairs:
    def __init__(self, database: sqlite3.Connection) -> None:
        # By player: for each of their games, their choices towards each opponent.
        self._games = Groups(database, "choices", str, dict[str, list[Choice]])
        # By pair: their games together, with each piece of evidence.
        self._tested = Groups(database, "evidence", tuple[str, str], tuple[int, Evidence])

    def add(self, people: dict[int, str], choices: Iterable[Choice]) -> None:
        """Takes in one game. `people` are by seat, and leave out bots, whom people treat differently."""
        made = defaultdict(list)
        for choice in choices:
            made[choice.seat, choice.other].append(choice)
        for seat, by in people.items():
            self._games.add(by, {to: made[seat, other] for other, to in people.items() if other != seat})

    def leads(self) -> tuple[int, list[Lead]]:
        """Gives how many pairs could be tested, and those that stand out, the least likely first."""
        for by, games in self._games:
            for together, found in _evidence_on(by, games):
                self._tested.add((min(by, found.to), max(by, found.to)), (together, found))
        tested, leads = len(self._tested), []
        for pair, rows in self._tested:
            (together, *_), evidence = zip(*sorted(rows, key=lambda row: row[1].by), strict=True)
            p = combined([each.p for each in evidence])
            if (adjusted := among(p, tested)) < FALSE_ALARMS:
                sides = (combined([each.p for each in evidence if each.by == by]) for by in pair)
                leads.append(Lead(pair, together, max(sides) < _MUTUAL_CHANCE, p, adjusted, evidence))
        return tested, sorted(leads, key=lambda lead: (lead.p, lead.player_ids))


def _evidence_on(by: str, games: Iterable[dict[str, list[Choice]]]) -> Iterator[tuple[int, Evidence]]:
    """Tests a player's conduct towards each regular opponent, by Fisher's exact test within situations."""
    together: Counter[str] = Counter()
    overall = {kindness: _Conduct() for kindness in Kindness}
    towards = {kindness: defaultdict[str, _Conduct](_Conduct) for kindness in Kindness}
    for game in games:
        together.update(game.keys())
        for (to, choices), kindness in product(game.items(), Kindness):
            if made := [choice for choice in choices if choice.kindness is kindness]:
                overall[kindness].add_game(made)
                towards[kindness][to].add_game(made)
    for kindness, usual in overall.items():
        regulars = {to: each for to, each in towards[kindness].items() if together[to] >= MIN_GAMES_TOGETHER}
        moodiness = _moodiness(towards[kindness].values()) if regulars else 1
        for to, conduct in regulars.items():
            urns = Counter(Urn(usual.chances[at], usual.times[at], n) for at, n in conduct.chances.items())
            times, chances = conduct.times.total(), conduct.chances.total()
            # With no deviation, there is nothing to compare it with.
            if (odds := odds_of(times, urns)).deviation:
                others = usual.times.total() - times, usual.chances.total() - chances
                p = odds.at_least ** (1 / moodiness)
                yield together[to], Evidence(kindness, by, to, times, chances, *others, p)


def _moodiness(conducts: Iterable[_Conduct]) -> float:
    """The design effect: if a player's choices in one game go together, this many count as one."""
    seen, expected = map(sum, zip(*(conduct.spread() for conduct in conducts), strict=True))
    return max(seen / expected, 1.0) if expected else 1.0
