"""The events of one decision, and the state they lead to, as the rules write them."""

from dataclasses import replace

from ninelives.events.game import Answered, GameEvent, MoveSigned
from ninelives.projections.reducer import evolve
from ninelives.projections.state import Play, Prompt, State, Turn
from ninelives.service.rules.chance import Chance, Purpose


class Draft:
    """Collects the events of one decision, and applies each to the state.

    The first event bears the time its request arrived, which is what a deadline judges. Its consequences
    bear the time of the decision, so that a slow request never shortens the next prompt.
    """

    __slots__ = ("events", "now_ms", "received_ms", "signature", "state", "think_ms")

    def __init__(self, state: State, received_ms: int, now_ms: int) -> None:
        self.state = state
        self.received_ms = max(received_ms, state.at_ms)
        self.now_ms = max(now_ms, self.received_ms)
        self.events: list[tuple[int, GameEvent]] = []
        # What came with the action that is being decided.
        self.think_ms: int | None = None
        self.signature: MoveSigned | None = None

    def emit(self, event: GameEvent) -> None:
        if self.think_ms is not None and isinstance(event, Answered):
            event = replace(event, think_ms=self.think_ms)
        event = self.state.shapes.written(event)
        self.events.append((at_ms := self.at_ms, event))
        self.state = evolve(self.state, event, at_ms)
        # A move is the first event of its append, and its signature the second.
        if self.signature and len(self.events) == 1:
            self.emit(self.signature)

    @property
    def at_ms(self) -> int:
        """The time of the next event."""
        return self.now_ms if self.events else self.received_ms

    def chance(self, purpose: Purpose) -> Chance:
        state = self.state
        seeds = [seed for _, seed in state.seeds]
        return Chance(state.terms.server_seed, state.id, seeds, purpose, state.chances)

    @property
    def turn(self) -> Turn:
        assert self.state.turn
        return self.state.turn

    @property
    def play(self) -> Play:
        assert self.state.play
        return self.state.play

    @property
    def prompt(self) -> Prompt:
        assert self.state.prompt
        return self.state.prompt
