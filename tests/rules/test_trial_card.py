"""A card with a prompt of its own, added from outside the source by the steps of docs/extending.md.

Alter the Future shows its player the top three cards, and lets them choose their order.
"""

import json
import random
from dataclasses import dataclass, replace
from itertools import permutations

import pytest

from ninelives.events import game as ev
from ninelives.events.actions import NEEDED_FIELDS, Action, ActionType, Answer
from ninelives.events.cards import DECK, Card, Cards
from ninelives.events.codec import GAME
from ninelives.events.shapes import SHAPES
from ninelives.projections import reducer
from ninelives.projections.history import time_allowed
from ninelives.projections.state import PromptKind
from ninelives.service.audit.verifier import verify
from ninelives.service.rules import commands as do
from ninelives.service.rules import effects, turns
from ninelives.service.rules.bot import choose
from ninelives.service.rules.prompts import PROMPTS, Offer, PromptRules
from ninelives.service.rules.rule_sets import RULE_SETS, VERSION_3
from ninelives.service.rules.timing import deadline_for, record_answer
from tests.audit.records import KEYS
from tests.support.pure_games import random_command, record_from
from tests.support.table import Game, Table, cards, refused


def new_member(kind, value):
    member = str.__new__(kind, value)
    member._name_, member._value_ = value.upper(), value
    return member


# Step 1: the names.

ALTER = new_member(Card, "alter_the_future")
REORDER, REORDERING = new_member(ActionType, "reorder"), new_member(PromptKind, "reorder")


# Step 2: the events.


@dataclass(frozen=True)
class ReorderAsked(ev.SeatEvent, ev.OpensPrompt):
    TYPE = "reorder_asked"
    deadline_ms: int


@dataclass(frozen=True)
class PileReordered(ev.Answered):
    TYPE, ACTION, SECRET = "pile_reordered", REORDER, ("cards",)
    V, CHANGES = 1, ()
    cards: Cards


# Step 3: the reducer.


def on_reorder_asked(state, event):
    return reducer.with_prompt(state, REORDERING, (event.seat,), event.deadline_ms)


def on_pile_reordered(state, event):
    state, count = reducer.answered(state, event), len(event.cards)
    players = []
    for seat, player in enumerate(state.players):
        top = tuple(enumerate(event.cards)) if seat == event.seat else ()
        players.append(player._replace(known=top + tuple(each for each in player.known if each[0] >= count)))
    pile = event.cards + state.draw_pile[count:]
    return state._replace(players=tuple(players), draw_pile=pile, prompt=None)


# Step 4: the effect and the prompt.


def alter_the_future(draft):
    seat, top = draft.play.seat, draft.state.draw_pile[: effects.CARDS_FORESEEN]
    draft.emit(ev.FutureSeen(seat, len(top), top))
    draft.emit(ReorderAsked(seat, deadline_for(draft, REORDERING, seat)))


def orders(state, seat):
    top = state.draw_pile[: effects.CARDS_FORESEEN]
    return [Offer(REORDER, order, {}) for order in dict.fromkeys(permutations(top))]


def reorder(draft, order, by):
    record_answer(draft, PileReordered(draft.turn.seat, draft.prompt.id, by, order))
    turns.go_on(draft)


def bury_kittens(view, pick):
    offered = [offer["body"]["cards"] for offer in view["you"]["actions"]]
    order = min(offered, key=lambda each: [card == Card.EXPLODING_KITTEN for card in each])
    return Action(REORDER, view["prompt"]["id"], tuple(order))


REORDER_RULES = PromptRules(
    offers=orders,
    steps={REORDER: lambda draft, seat, action: reorder(draft, action.cards, ev.By.PLAYER)},
    time_out=lambda draft: reorder(draft, draft.state.draw_pile[: effects.CARDS_FORESEEN], ev.By.DEADLINE),
    bot=bury_kittens,
)


@pytest.fixture(autouse=True)
def rule_set_4(monkeypatch):
    for kind, member in ((Card, ALTER), (ActionType, REORDER), (PromptKind, REORDERING)):
        monkeypatch.setattr(kind, "_missing_", {member.value: member}.get)
    monkeypatch.setitem(NEEDED_FIELDS, REORDER, {"cards"})
    for kind, step in ((ReorderAsked, on_reorder_asked), (PileReordered, on_pile_reordered)):
        monkeypatch.setitem(GAME.types, kind.TYPE, kind)
        monkeypatch.setitem(reducer.STEPS, kind, step)
    monkeypatch.setitem(PROMPTS, REORDERING, REORDER_RULES)
    # Step 5: the rule set.
    versions = SHAPES[3].versions | {ReorderAsked.TYPE: 1, PileReordered.TYPE: 1}
    monkeypatch.setitem(SHAPES, 4, replace(SHAPES[3], versions=versions))
    deck, effect = tuple(sorted(DECK + (ALTER,) * 4)), {ALTER: effects.Effect(alter_the_future)}
    monkeypatch.setitem(
        RULE_SETS, 4, replace(VERSION_3, version=4, deck=deck, effects=VERSION_3.effects | effect)
    )


@pytest.fixture
def table():
    table = Table("alter_the_future", "", pile="kitten skip attack favor")
    table.resolve(0, "alter_the_future")
    return table


def test_its_player_alone_sees_and_chooses_the_order(table):
    assert (table.asking, len(table.offered(0)), table.offered(1)) == (("reorder", 0), 6, [])
    assert time_allowed(table.prompt.id, table.log).length_ms == table.state.terms.options.choice_ms
    with refused(saying="These `cards` are not among your offers."):
        table.answer(0, "reorder", cards=cards("favor skip attack"))
    table.answer(0, "reorder", cards=cards("attack kitten skip"))
    assert (table.pile, table.asking) == ("attack kitten skip favor", ("turn", 0))
    assert (table.known(0), table.who_sees(PileReordered)) == ({0: "attack", 1: "kitten", 2: "skip"}, [0])


def test_a_timeout_leaves_the_order(table):
    table.time_out()
    assert (table.pile, table.asking) == ("kitten skip attack favor", ("turn", 0))


def test_the_bot_answers_it(table):
    table.send(do.Act(0, Answer(choose(table.view(0), random.randrange))))
    assert table.pile == "skip attack kitten favor"


def test_whole_games_with_it_verify_and_a_forged_order_does_not():
    answered_by = set()
    for seed in range(6):
        game, rng = Game(4, seed), random.Random(seed)
        game.send(do.Start())
        while not game.state.over:
            command = random_command(rng, game.state)
            game.now_ms = (
                game.state.deadline_ms if isinstance(command, do.Expire | do.Extend) else game.now_ms
            )
            game.send(command)
        assert verify(json.loads(json.dumps(record_from("game", game.timed))), KEYS).sound
        for place, (at_ms, event) in enumerate(game.timed):
            if isinstance(event, PileReordered) and event.by not in answered_by:
                answered_by.add(event.by)
                forged = [*game.timed[:place], (at_ms, replace(event, cards=(Card.DEFUSE,) * 3))]
                assert verify(record_from("game", forged), KEYS).seq == place + 1
    assert answered_by == set(ev.By)
