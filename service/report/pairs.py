"""Pairs of players who favour each other beyond chance.

Each player is compared with themselves, in like situations against other people. So a style of play,
however odd, is no evidence: only treating one opponent differently is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.actions import ActionType
from ninelives.events.annex import ActionRefused
from ninelives.events.cards import Card
from ninelives.events.chain import Entry
from ninelives.events.codec import ANNEX
from ninelives.projections.state import State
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
    def __init__(self) -> None:
        self._games: Counter[tuple[str, str]] = Counter()
        self._overall: dict[tuple[str, Kindness], _Conduct] = defaultdict(_Conduct)
        self._towards: dict[tuple[str, Kindness], dict[str, _Conduct]] = defaultdict(dict)

    def add(self, people: dict[int, str], choices: Iterable[Choice]) -> None:
        """One game. `people` are by seat, and leave out bots, whom people treat differently."""
        self._games.update(combinations(sorted(people.values()), 2))
        grouped = defaultdict(list)
        for choice in choices:
            if choice.seat in people and choice.other in people:
                grouped[people[choice.seat], choice.kindness, people[choice.other]].append(choice)
        for (by, kindness, to), made in grouped.items():
            self._overall[by, kindness].add_game(made)
            self._towards[by, kindness].setdefault(to, _Conduct()).add_game(made)

    def leads(self) -> tuple[int, list[Lead]]:
        """How many pairs could be tested, and those that stand out, the least likely first."""
        moods = {key: _moodiness(each.values()) for key, each in self._towards.items()}
        tested = {}
        for pair, games in self._games.items():
            if games >= MIN_GAMES_TOGETHER:
                ways = [(by, kindness, to) for by, to in (pair, pair[::-1]) for kindness in Kindness]
                found = (self._evidence(*way, moods.get(way[:2], 1)) for way in ways)
                if evidence := tuple(filter(None, found)):
                    tested[pair] = evidence
        leads = []
        for pair, evidence in tested.items():
            p = combined([each.p for each in evidence])
            if (adjusted := among(p, len(tested))) < FALSE_ALARMS:
                sides = (combined([each.p for each in evidence if each.by == by]) for by in pair)
                leads.append(
                    Lead(pair, self._games[pair], max(sides) < _MUTUAL_CHANCE, p, adjusted, evidence)
                )
        return len(tested), sorted(leads, key=lambda lead: (lead.p, lead.player_ids))

    def _evidence(self, by: str, kindness: Kindness, to: str, moodiness: float) -> Evidence | None:
        """Fisher's exact test, within each situation. None if there is nothing to compare."""
        conduct = self._towards.get((by, kindness), {}).get(to)
        if conduct is None:
            return None
        overall = self._overall[by, kindness]
        urns = Counter(Urn(overall.chances[at], overall.times[at], n) for at, n in conduct.chances.items())
        times, chances = conduct.times.total(), conduct.chances.total()
        odds = odds_of(times, urns)
        if not odds.deviation:
            return None
        others = overall.times.total() - times, overall.chances.total() - chances
        return Evidence(kindness, by, to, times, chances, *others, odds.at_least ** (1 / moodiness))


def _moodiness(conducts: Iterable[_Conduct]) -> float:
    """The design effect: if a player's choices in one game go together, this many count as one."""
    seen, expected = map(sum, zip(*(conduct.spread() for conduct in conducts), strict=True))
    return max(seen / expected, 1.0) if expected else 1.0
