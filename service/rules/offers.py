"""The legal actions. An action is legal because it is on offer, so the list and the check cannot disagree."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ninelives.events.actions import Action, ActionType
from ninelives.events.cards import CATS, Card, Cards
from ninelives.events.chain import Json
from ninelives.projections.state import PromptKind, State, Status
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


def offers(state: State, seat: int) -> list[Offer]:
    """Everything that this seat may answer to the open prompt."""
    prompt, player = state.prompt, state.players[seat]
    if prompt is None or state.status is not Status.PLAYING or not player.alive:
        return []
    awaited = seat in prompt.waiting_for
    match prompt.kind:
        case PromptKind.NOPE:
            may_nope = Card.NOPE in player.hand and seat not in prompt.allowed
            return [Offer(ActionType.NOPE, None, {})] * may_nope + [
                Offer(ActionType.ALLOW, None, {})
            ] * awaited
        case _ if not awaited:
            return []
        case PromptKind.TURN:
            return [*_plays(state, seat), Offer(ActionType.DRAW, None, {})]
        case PromptKind.FAVOR:
            return [Offer(ActionType.GIVE, None, {"card": tuple(dict.fromkeys(player.hand))})]
        case PromptKind.PLACE_KITTEN:
            positions = tuple(range(len(state.draw_pile) + 1))
            return [Offer(ActionType.PLACE_KITTEN, None, {"position": positions})]


def offered_actions(state: State, seat: int) -> list[Json]:
    """The offers as `you.actions` shows them."""
    shown = []
    for kind, cards, choose in offers(state, seat):
        assert state.prompt
        body: Json = {"type": kind, "prompt": state.prompt.id}
        if cards:
            body["cards"] = cards
        shown.append({"body": body, "choose": choose})
    return shown


def _plays(state: State, seat: int) -> list[Offer]:
    hand, special = state.players[seat].hand, state.terms.options.special_combos
    opponents = tuple([other for other in state.living if other != seat])
    rules, plays = rules_of(state), []
    for card in dict.fromkeys(hand):
        copies = hand.count(card)
        if effect := rules.effects.get(card):
            plays.append(
                Offer(ActionType.PLAY, (card,), {"target": opponents} if effect.takes_target else {})
            )
        if copies >= 2 and (special or card in CATS):
            plays.append(Offer(ActionType.PLAY, (card,) * 2, {"target": opponents}))
        if copies >= 3 and special:
            plays.append(Offer(ActionType.PLAY, (card,) * 3, {"target": opponents, "named": rules.nameable}))
    return plays
