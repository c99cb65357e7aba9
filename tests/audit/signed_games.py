"""Games whose moves are signed as they are made, by devices that share no code with the server."""

import random
from dataclasses import replace

import rfc8785

from ninelives.events.actions import Action, ActionType, Answer, Signed
from ninelives.events.codec import plain
from ninelives.service.rules import commands as do
from tests.support.devices import Device
from tests.support.pure_games import random_action, record_from
from tests.support.table import Game


def changed(move, **fields):
    """A concession with other fields, or a move whose answer has them."""
    if isinstance(move, do.Act):
        return do.Act(move.seat, replace(move.answer, **fields))
    return replace(move, **fields)


class SignedGame(Game):
    def __init__(self, seed=0, players=3):
        super().__init__(players, seed)
        self.devices, self._rng = [Device() for _ in range(players)], random.Random(seed)
        self.send(do.Start(0))

    @property
    def record(self):
        return record_from(self.state.id, self.timed)

    def signed(self, move, device=None, **other):
        """The move with a signature, made on the latest receipt but for any `other` fields."""
        sent = {"type": "concede"}
        if isinstance(move, do.Act):
            fields = plain(move.answer.action) | {"think_ms": move.answer.think_ms}
            sent = {name: value for name, value in fields.items() if value is not None}
        signature = (device or self.devices[move.seat]).signature(self.record["receipt"] | other, sent)
        return changed(move, signed=Signed(**signature))

    def next_move(self):
        seat = self.prompt.waiting_for[0]
        return do.Act(seat, Answer(random_action(self._rng, self.state, seat), think_ms=700))

    def a_draw(self):
        return do.Act(self.state.turn.seat, Answer(Action(ActionType.DRAW, self.prompt.id)))

    def make(self, move):
        """Gives the move's `seq`."""
        seq = self.state.version + 1
        self.send(move)
        return seq

    def play_until(self, wanted):
        """Makes signed moves, and gives the first that is wanted, unmade and unsigned."""
        while not wanted(move := self.next_move()):
            self.make(self.signed(move))
        return move

    def a_later_turn(self, seat=0):
        """Plays on until the seat, which has made three moves by then, has a turn."""

        def is_due(move):
            made = sum(event.TYPE == "move_signed" and event.seat == seat for _, event in self.timed)
            return made >= 3 and move.seat == seat and self.prompt.kind == "turn"

        return self.play_until(is_due)

    def key_claim(self, seat, statement):
        claim = {"kind": "ninelives-key-claim/1", "game_id": "game", "hash": self.record["receipt"]["hash"]}
        claim |= {"public_key": self.devices[seat].public_key, "statement": statement}
        return claim | {"signature": self.devices[seat]._key.sign(rfc8785.dumps(claim)).hex()}

    def ended(self):
        """The record, once all but seat 0 have conceded."""
        for seat in self.state.living[1:]:
            self.make(self.signed(do.Concede(seat)))
        return self.record
