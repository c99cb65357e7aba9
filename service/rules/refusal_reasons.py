"""Words for why an action is not on offer. They decide nothing, and use only what the seat may know."""

from ninelives.events.actions import Action, ActionType, fields_of
from ninelives.events.cards import Cards
from ninelives.projections.state import State
from ninelives.service.rules.offers import offers
from ninelives.service.rules.prompts import CHOICES, PROMPTS, Offer

_RULES = {
    "target": "A Favor, pair or triple names a living opponent",
    "named": "A triple names any card but the Kitten",
    "card": "You give a card that you hold",
    "position": "A Kitten goes from 0 (the top) to the size of the pile (the bottom)",
}


def refusal_reason(state: State, seat: int, action: Action) -> str:
    prompt = state.prompt
    assert prompt
    if not state.players[seat].alive:
        return "You are out of the game."
    if action.type not in (answers := PROMPTS[prompt.kind].steps):
        return f"A {prompt.kind} prompt is answered with {' or '.join(answers)}."
    if action.cards is not None and "cards" not in fields_of(action.type):
        return "This action takes no `cards`."
    for offer in offers(state, seat):
        if (offer.type, offer.cards) == (action.type, action.cards):
            return _wrong_choice(offer, action)
    if action.type is ActionType.NOPE:
        return "You hold no Nope."
    if action.type is ActionType.ALLOW:
        return "Only the seats that a Nope window is waiting for may allow."
    if seat not in prompt.waiting_for:
        return f"This {prompt.kind} prompt is for seat {prompt.waiting_for[0]}."
    if action.type is not ActionType.PLAY:
        return "These `cards` are not among your offers."
    return _wrong_cards(state.players[seat].hand, action.cards or ())


def _wrong_choice(offer: Offer, action: Action) -> str:
    name = next(name for name in CHOICES if getattr(action, name) not in offer.choose.get(name, (None,)))
    if name not in offer.choose:
        return f"This action takes no `{name}`."
    return f"{_RULES[name]}: `{name}` must be one of {', '.join(map(str, offer.choose[name]))}."


def _wrong_cards(hand: Cards, cards: Cards) -> str:
    if len(set(cards)) != 1 or len(cards) > 3:
        return "A play is one card, or two or three cards of the same name."
    if hand.count(cards[0]) < len(cards):
        return f"You hold {hand.count(cards[0])} of {cards[0]}, and this play needs {len(cards)}."
    if len(cards) == 1:
        return f"A {cards[0]} cannot be played alone on your turn."
    return "Without special_combos, the only combination is a pair of cats."
