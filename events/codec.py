"""Typed events to their stored JSON and back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from operator import attrgetter
from types import UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin

from ninelives.events.annex import AnnexEvent
from ninelives.events.base import Event
from ninelives.events.chain import Entry, Json
from ninelives.events.game import GameEvent

E = TypeVar("E", bound=Event)
Convert = Callable[[Any], Any]
# Takes the fields of one version of a type, public and secret together, and gives those of the next.
Upcaster = Callable[[Json], Json]


class Undecodable(ValueError):
    """An entry is not an event that this release knows."""


def encode(event: Event) -> tuple[Json, Json | None]:
    """The event's public data, and its secret data if it has any."""
    data = plain(event)
    return data, {name: data.pop(name) for name in event.SECRET} or None


def plain(value: Any) -> Json:
    """A dataclass as JSON values. Far faster than `dataclasses.asdict`, and it unwraps enums."""
    return {
        name: write(getattr(value, name)) if write else getattr(value, name)
        for name, write in _writers(value.__class__)
    }


class Codec(Generic[E]):
    """Reads the events of one chain."""

    def __init__(self, types: Iterable[type[E]], upcasters: Mapping[tuple[str, int], Upcaster]) -> None:
        self.types = {kind.TYPE: kind for kind in types}
        self._readers = {name: _reader(kind) for name, kind in self.types.items()}
        self._upcasters = upcasters

    def decode(self, entry: Entry) -> E:
        name, v, secret = entry["type"], entry["v"], entry["secret"]
        values = entry["data"] | secret["data"] if secret else entry["data"]
        while upcast := self._upcasters.get((name, v)):
            values, v = upcast(values), v + 1
        if name not in self.types or v != self.types[name].V:
            raise Undecodable(f"{name!r} v{entry['v']} is not an event type of this release")
        try:
            event: E = self._readers[name](values)
        except KeyError as missing:
            raise Undecodable(f"{name} has no field {missing}") from None
        except (TypeError, ValueError) as error:
            raise Undecodable(f"{name} is malformed: {error}") from None
        return event


@cache
def _writers(kind: Any) -> list[tuple[str, Convert | None]]:
    return [(field.name, _writer(field.type)) for field in fields(kind)]


def _writer(hint: Any) -> Convert | None:
    """None where a value is JSON as it stands."""
    if isinstance(hint, UnionType):
        inner = _writer(get_args(hint)[0])
        return inner and (lambda value: None if value is None else inner(value))
    if get_origin(hint) is tuple:
        item = _writer(get_args(hint)[0])
        return (lambda values: list(map(item, values))) if item else list
    if is_dataclass(hint):
        return plain
    return attrgetter("_value_") if issubclass(hint, Enum) else None


def _reader(hint: Any) -> Convert:
    if isinstance(hint, UnionType):
        inner = _reader(get_args(hint)[0])
        return lambda value: None if value is None else inner(value)
    if get_origin(hint) is tuple:
        item, as_list = _reader(get_args(hint)[0]), _exactly(list)
        return lambda values: tuple(map(item, as_list(values)))
    if isinstance(hint, type) and is_dataclass(hint):
        readers = [(field.name, _reader(field.type)) for field in fields(hint)]
        return lambda values: hint(*[read(values[name]) for name, read in readers])
    if issubclass(hint, Enum):
        members = {member.value: member for member in hint}
        return lambda value: members.get(value) or hint(value)
    return _exactly(hint)


def _exactly(kind: type) -> Convert:
    def read(value: Any) -> Any:
        if type(value) is not kind:
            raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
        return value

    return read


GAME: Codec[GameEvent] = Codec(get_args(GameEvent), upcasters={})
ANNEX: Codec[AnnexEvent] = Codec(get_args(AnnexEvent), upcasters={})
