"""What every event type declares: its stored name, its version, and its secret."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class Event:
    """A published TYPE and V never change shape. A new shape is a new V, with an upcaster in the codec."""

    TYPE: ClassVar[str]
    V: ClassVar[int] = 1
    # The fields that are sealed in `secret`. The others make up the public `data`.
    SECRET: ClassVar[tuple[str, ...]] = ()

    @property
    def seen_by(self) -> tuple[int, ...]:
        """The seats that are shown the secret: none, unless the event says otherwise."""
        return ()


@dataclass(frozen=True, slots=True)
class SeatEvent(Event):
    """Something that one seat did or was dealt. Its secret, if it has one, is that seat's."""

    seat: int

    @property
    def seen_by(self) -> tuple[int, ...]:
        return (self.seat,)
