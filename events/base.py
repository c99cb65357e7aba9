"""What every event type declares: its stored name, its versions, and its secret."""

from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, NamedTuple

# Takes the fields of one version of a type, public and secret together, and gives those of another.
Cast = Callable[[dict[str, Any]], dict[str, Any]]


class Change(NamedTuple):
    """From one version of a type to the next, and back for the rule sets that still write the earlier."""

    up: Cast
    down: Cast
    # The earlier version's secret fields, if they were not those of the later.
    secret: tuple[str, ...] | None = None


def added(**defaults: Any) -> Change:
    """A version that only adds fields. Earlier events are read as having these values."""

    def down(new: dict[str, Any]) -> dict[str, Any]:
        old = new.copy()
        for name in defaults:
            del old[name]
        return old

    return Change(lambda old: old | defaults, down)


@dataclass(frozen=True, slots=True)
class Event:
    """A class has the newest shape of its type. A published version never changes: add a Change instead."""

    TYPE: ClassVar[str]
    # The newest version, and the steps that led to it from version 1.
    V: ClassVar[int] = 1
    CHANGES: ClassVar[tuple[Change, ...]] = ()
    # The fields that are sealed in `secret`. The others make up the public `data`.
    SECRET: ClassVar[tuple[str, ...]] = ()

    # The version that this event is stored in, which its game's rule set chooses.
    v: int = field(default=1, kw_only=True, compare=False)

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


def stored_fields(kind: Any) -> list[Field[Any]]:
    """The fields of an event's `data` and secret, or of a dataclass inside them."""
    return [each for each in fields(kind) if each.name != "v" or not issubclass(kind, Event)]
