"""Lay out a game in a line, act, expect.

    table = Table("attack skip", "nope", pile="tacocat kitten")
    table.resolve(0, "attack")
    assert table.turn == (1, 2, True)

Cards are written as words, with `kitten` and `future` for the two long names. Every move goes through
`decide`, and the log is sealed as the server would seal it.
"""

import random
from contextlib import contextmanager

import pytest

from ninelives.events import game as ev
from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.cards import Card
from ninelives.events.chain import EMPTY
from ninelives.events.sealing import seal
from ninelives.events.terms import Entrant, Options
from ninelives.projections.view import public_view, view
from ninelives.projections.visibility import Viewer, shown_entries
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.lobby import create
from ninelives.service.rules.offers import offered_actions
from ninelives.service.rules.turns import open_turn

START_MS = 1_798_166_400_000
QUIET_PILE = "beard_cat " * 20 + "kitten"
_SHORT = {"kitten": Card.EXPLODING_KITTEN, "future": Card.SEE_THE_FUTURE}
_WORDS = {card: word for word, card in _SHORT.items()}


def cards(words):
    return tuple(_SHORT.get(word) or Card(word) for word in words.split())


def words(some_cards):
    return " ".join(_WORDS.get(card, card) for card in some_cards)


def view_of(state, seat):
    """The API's View for a seat, or with None for a spectator."""
    return view(public_view(state, {}, voided=False), state, Viewer(seat), offered_actions, state.at_ms)


@contextmanager
def refused(code=Code.ILLEGAL_ACTION, saying=None):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.code is code
    assert saying is None or caught.value.detail == saying


class Game:
    """A game from its lobby on, with players `p0`, `p1`... Time stands still until `wait` or `time_out`."""

    def __init__(self, players=2, seed=0, game_id="game", **terms):
        self.now_ms = START_MS
        self.timed = []
        entrants = tuple(Entrant(f"p{seat}") for seat in range(players))
        self._keep(create(game_id, f"{seed:064x}", do.Create(entrants, **terms), self.now_ms))

    def _keep(self, draft):
        self.state = draft.state
        self.timed += draft.events
        self.last = [event for _, event in draft.events]
        return self.last

    # When

    def send(self, command):
        """Gives the events that the command appended, which also stay in `last`."""
        return self._keep(decide(self.state, command, self.now_ms, self.now_ms))

    def answer(self, seat, kind, **fields):
        return self.send(do.Act(seat, Answer(Action(ActionType(kind), self.prompt.id, **fields))))

    def play(self, seat, played, target=None, named=None):
        """Lay cards, and leave their Nope window open."""
        return self.answer(seat, "play", cards=cards(played), target=target, named=named and cards(named)[0])

    def resolve(self, seat, played, target=None, named=None):
        """Lay cards that nobody Nopes."""
        self.play(seat, played, target, named)
        return self.close_window()

    def close_window(self):
        assert self.prompt.kind == "nope"
        return self.time_out()

    def draw(self, seat):
        return self.answer(seat, "draw")

    def nope(self, seat):
        return self.answer(seat, "nope")

    def allow(self, seat):
        return self.answer(seat, "allow")

    def give(self, seat, card):
        return self.answer(seat, "give", card=cards(card)[0])

    def place(self, seat, position):
        return self.answer(seat, "place_kitten", position=position)

    def concede(self, seat):
        return self.send(do.Concede(seat))

    def wait(self, ms):
        self.now_ms += ms

    def time_out(self):
        self.now_ms = self.state.deadline_ms
        return self.send(do.Expire())

    # Then

    def hand(self, seat):
        return words(self.state.players[seat].hand)

    @property
    def pile(self):
        return words(self.state.draw_pile)

    @property
    def discards(self):
        return words(self.state.discard_pile)

    @property
    def turn(self):
        """(seat, turns left, under attack)"""
        return self.state.turn

    @property
    def prompt(self):
        return self.state.prompt

    @property
    def asking(self):
        """The open prompt's kind, then the seats that it waits for."""
        return (self.prompt.kind, *self.prompt.waiting_for)

    @property
    def ms_left(self):
        return self.state.deadline_ms - self.now_ms

    def view(self, seat):
        return view_of(self.state, seat)

    def offered(self, seat):
        """The seat's actions in words: the cards of a play, or else the type."""
        bodies = [offer["body"] for offer in self.view(seat)["you"]["actions"]]
        return [words(body["cards"]) if "cards" in body else body["type"] for body in bodies]

    def known(self, seat):
        return {each["position"]: words([each["card"]]) for each in self.view(seat)["you"]["known_cards"]}

    @property
    def log(self):
        return seal(self.state.id, EMPTY, self.timed, random.Random(0).randbytes)

    def shown(self, seat, kind):
        """The latest event of that class, as a seat (or with None, a spectator) is shown it."""
        entries = shown_entries(self.log, Viewer(seat), self.state.over)
        return next(entry for entry in reversed(entries) if entry["type"] == kind.TYPE)

    def who_sees(self, kind):
        """Who is shown the secret of the latest event of that class. None stands for spectators."""
        return [seat for seat in (*range(len(self.state.players)), None) if self.shown(seat, kind)["secret"]]


class Table(Game):
    """A running game with these hands and this pile, top card first. It is seat 0's turn."""

    def __init__(self, *hands, pile=QUIET_PILE, seed=0, rules_version=None, **options):
        super().__init__(len(hands), seed, options=Options(**options), rules_version=rules_version)
        deal = Draft(self.state, self.now_ms, self.now_ms)
        deal.emit(ev.GameStarted(first_seat=0, first_seat_named=True, automatic=False))
        for seat, hand in enumerate(map(cards, hands)):
            deal.emit(ev.HandDealt(seat, len(hand), tuple(sorted(hand))))
        deal.emit(ev.PileDealt(len(cards(pile)), cards(pile)))
        open_turn(deal, 0)
        self._keep(deal)
