"""The rule sets, side by side. A game's first event names its own, and a published one never changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from ninelives.events.cards import CATS, DECK, Card, Cards
from ninelives.events.game import MoveSigned, RollCalled
from ninelives.events.shapes import SHAPES, Shapes
from ninelives.events.terms import Deal, Visibility
from ninelives.projections.state import State
from ninelives.service.rules import dealing, effects, turns
from ninelives.service.rules.dealing import Dealer
from ninelives.service.rules.effects import Effect

_NEVER_PLAYED_ALONE = CATS | {Card.EXPLODING_KITTEN, Card.DEFUSE, Card.NOPE}


@dataclass(frozen=True)
class RuleSet:
    version: int
    # Sorted by name.
    deck: Cards
    # The cards that can be played alone.
    effects: Mapping[Card, Effect]
    deals: Mapping[Deal, Dealer]
    min_players: int
    max_players: int
    max_lobby_events: int
    min_prompt_ms: Mapping[Visibility, Mapping[str, int]]
    max_prompt_ms: int
    max_grace_ms: int = 0
    max_failed_checks: int = 0
    # How often one player may seal a seed in one lobby, so that nobody fills its log.
    max_sealings: int = 0
    # Whether a seat that comes back without moving is put on notice.
    back_on_notice: bool = False
    # Whether only an answer that has a `think_ms` gets the grace.
    grace_needs_think_ms: bool = True
    # None where a ready check lasts `choice_ms`, however long that is.
    max_ready_check_ms: int | None = None
    # Whether a deal that follows a ready check is `automatic` only if the check was.
    check_keeps_asker: bool = False
    # Whether a player can be unseated during a ready check, which then fails.
    unseats_in_check: bool = False

    def __post_init__(self) -> None:
        if idle := set(self.deck) - set(self.effects) - _NEVER_PLAYED_ALONE:
            raise ValueError(f"rule set {self.version} has no effect for {', '.join(sorted(idle))}")

    @property
    def shapes(self) -> Shapes:
        return SHAPES[self.version]

    @cached_property
    def nameable(self) -> Cards:
        """What a triple may demand."""
        return tuple(sorted(set(self.deck) - {Card.EXPLODING_KITTEN}))


VERSION_1 = RuleSet(
    version=1,
    deck=DECK,
    effects={
        Card.ATTACK: Effect(turns.attack),
        Card.SKIP: Effect(turns.end_one_turn),
        Card.FAVOR: Effect(effects.favor, takes_target=True),
        Card.SHUFFLE: Effect(effects.shuffle),
        Card.SEE_THE_FUTURE: Effect(effects.see_the_future),
    },
    deals={Deal.ONE_DEFUSE: dealing.one_defuse},
    min_players=2,
    max_players=5,
    max_lobby_events=200,
    min_prompt_ms={
        Visibility.PRIVATE: {"nope_ms": 100, "turn_ms": 100, "choice_ms": 100},
        Visibility.PUBLIC: {"nope_ms": 2_000, "turn_ms": 10_000, "choice_ms": 5_000},
    },
    max_prompt_ms=7 * 24 * 3_600_000,
)
VERSION_2 = replace(
    VERSION_1,
    version=2,
    deals={**VERSION_1.deals, Deal.BOOKLET: dealing.booklet},
    max_grace_ms=2_000,
    max_failed_checks=5,
    max_sealings=20,
    back_on_notice=True,
)
VERSION_3 = replace(
    VERSION_2,
    version=3,
    grace_needs_think_ms=False,
    max_ready_check_ms=60_000,
    check_keeps_asker=True,
    unseats_in_check=True,
)
# Oldest first.
RULE_SETS = {rules.version: rules for rules in (VERSION_1, VERSION_2, VERSION_3)}


def rules_of(state: State) -> RuleSet:
    return RULE_SETS[state.terms.rules_version]


def calls_roll(state: State) -> bool:
    """Whether this is a quick-match table that waits, once full, for the service to find everyone alive."""
    return state.quick_match and RollCalled.TYPE in state.shapes.versions


def keeps_signatures(state: State) -> bool:
    return MoveSigned.TYPE in state.shapes.versions
