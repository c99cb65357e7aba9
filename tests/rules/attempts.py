"""Actions to try on a state, legal and not."""

import json
from dataclasses import replace
from itertools import product

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.cards import Card
from ninelives.service.refusals import Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from tests.support.table import view_of

VALUES = {
    "type": list(ActionType),
    "cards": [None, (), (Card.SKIP, Card.TACOCAT), *[(card,) * n for card in Card for n in (1, 2, 3, 4)]],
    "target": [None, *range(-1, 6)],
    "named": [None, *Card],
    "card": [None, *Card],
    "position": [None, *range(-1, 37)],
}


def on_offer(state, seat):
    """Built as a client builds them, from the JSON alone."""
    actions = []
    for offer in json.loads(json.dumps(view_of(state, seat)["you"]["actions"])):
        for values in product(*offer["choose"].values()):
            sent = offer["body"] | dict(zip(offer["choose"], values, strict=True))
            sent |= {name: Card(sent[name]) for name in ("named", "card") if name in sent}
            sent |= {"cards": tuple(map(Card, sent["cards"]))} if "cards" in sent else {}
            actions.append(Action(**sent | {"type": ActionType(sent["type"])}))
    return actions


def near_misses(rng, state):
    """What is on offer to any seat, each also with one field changed, and every bare type."""
    actions = [action for seat in state.living for action in on_offer(state, seat)]
    actions = rng.sample(actions, min(len(actions), 4)) + [
        Action(kind, state.prompt.id) for kind in ActionType
    ]
    for action in actions:
        yield action
        name = rng.choice(list(VALUES))
        yield replace(action, **{name: rng.choice(VALUES[name])})
    yield replace(actions[0], prompt=state.prompt.id + rng.choice([-1, 1]))


def refusal_of(state, seat, action):
    try:
        decide(state, do.Act(seat, Answer(action, think_ms=0)), state.at_ms, state.at_ms)
    except Refusal as refusal:
        return refusal.code, refusal.detail, refusal.extras
    return None
