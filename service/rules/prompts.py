"""The kinds of prompt. Each is one value: its offers, their steps, its timeout and the bot's choice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ninelives.events.actions import Action, ActionType
from ninelives.events.cards import CATS, Card, Cards
from ninelives.events.chain import Json
from ninelives.projections.state import PromptKind, State
from ninelives.service.rules import plays, strategy, turns
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.rule_sets import rules_of

CHOICES = ("target", "named", "card", "position")


class Offer(NamedTuple):
    type: ActionType
    cards: Cards | None
    # The values that each of the action's other fields may take. Fields not named here stay unset.
    choose: dict[str, Sequence[Any]]

    def admits(self, action: Action) -> bool:
        return (
            action.type is self.type
            and action.cards == self.cards
            and all(getattr(action, name) in self.choose.get(name, (None,)) for name in CHOICES)
        )


class PromptRules(NamedTuple):
    # What a seat that the prompt waits for may send.
    offers: Callable[[State, int], list[Offer]]
    # What a seat's action does, once it has been found among the offers.
    steps: Mapping[ActionType, Callable[[Draft, int, Action], None]]
    # What the server does at the deadline.
    time_out: Callable[[Draft], None]
    bot: Callable[[Json, strategy.Pick], Action | None]
    # Whether seats that it does not wait for have offers too.
    open_to_all: bool = False
    # What follows when a seat goes out during another's turn.
    seat_gone: Callable[[Draft, int], None] = lambda draft, seat: None


def _turn_offers(state: State, seat: int) -> list[Offer]:
    hand, special = state.players[seat].hand, state.terms.options.special_combos
    opponents = tuple([other for other in state.living if other != seat])
    rules, found = rules_of(state), []
    for card in dict.fromkeys(hand):
        copies = hand.count(card)
        if effect := rules.effects.get(card):
            found.append(
                Offer(ActionType.PLAY, (card,), {"target": opponents} if effect.takes_target else {})
            )
        if copies >= 2 and (special or card in CATS):
            found.append(Offer(ActionType.PLAY, (card,) * 2, {"target": opponents}))
        if copies >= 3 and special:
            found.append(Offer(ActionType.PLAY, (card,) * 3, {"target": opponents, "named": rules.nameable}))
    return [*found, Offer(ActionType.DRAW, None, {})]


def _nope_offers(state: State, seat: int) -> list[Offer]:
    assert state.prompt
    found = []
    if Card.NOPE in state.players[seat].hand and seat not in state.prompt.allowed:
        found.append(Offer(ActionType.NOPE, None, {}))
    if seat in state.prompt.waiting_for:
        found.append(Offer(ActionType.ALLOW, None, {}))
    return found


def _gift_offers(state: State, seat: int) -> list[Offer]:
    return [Offer(ActionType.GIVE, None, {"card": tuple(dict.fromkeys(state.players[seat].hand))})]


def _position_offers(state: State, seat: int) -> list[Offer]:
    return [Offer(ActionType.PLACE_KITTEN, None, {"position": tuple(range(len(state.draw_pile) + 1))})]


PROMPTS = {
    PromptKind.TURN: PromptRules(
        offers=_turn_offers,
        steps={ActionType.PLAY: plays.play, ActionType.DRAW: turns.draw},
        time_out=turns.draw_at_deadline,
        bot=strategy.take_turn,
    ),
    PromptKind.NOPE: PromptRules(
        offers=_nope_offers,
        steps={ActionType.NOPE: plays.nope, ActionType.ALLOW: plays.allow},
        time_out=plays.close_window_at_deadline,
        bot=strategy.nope_or_allow,
        open_to_all=True,
        seat_gone=lambda draft, seat: plays.close_window_if_settled(draft),
    ),
    PromptKind.FAVOR: PromptRules(
        offers=_gift_offers,
        steps={ActionType.GIVE: plays.give},
        time_out=plays.give_at_random,
        bot=strategy.give_least_missed,
        seat_gone=plays.drop_favor_if_owed,
    ),
    PromptKind.PLACE_KITTEN: PromptRules(
        offers=_position_offers,
        steps={ActionType.PLACE_KITTEN: turns.place_kitten},
        time_out=turns.place_kitten_at_random,
        bot=strategy.place_for_next_player,
    ),
}
