"""Typed events to their stored JSON and back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass
from enum import StrEnum
from functools import cache
from types import UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin

from ninelives.events.annex import AnnexEvent
from ninelives.events.base import Cast, Event, stored_fields
from ninelives.events.chain import Entry, Json
from ninelives.events.game import GameCreated, GameEvent
from ninelives.events.shapes import SHAPES
from ninelives.events.terms import Options

E = TypeVar("E", bound=Event)
Convert = Callable[[Any], Any]
Upcaster = Cast


class Undecodable(ValueError):
    """An entry is not an event that this release knows."""


class TooNew(Undecodable):
    """Nothing is wrong with the entry, as far as can be told: a later release wrote it."""


def encode(event: Event) -> tuple[Json, Json | None]:
    """The event's public data, and its secret data if it has any, in the version that it is stored in."""
    data, secret = plain(event), event.SECRET
    if isinstance(event, GameCreated) and (shapes := SHAPES.get(event.rules_version)):
        data["options"] = {name: data["options"][name] for name in shapes.options}
    if event.v < event.V:
        for change in reversed(event.CHANGES[event.v - 1 :]):
            data, secret = change.down(data), secret if change.secret is None else change.secret
    return data, {name: data.pop(name) for name in secret} or None


def plain(value: Any) -> Json:
    """A dataclass as JSON values. Far faster than `dataclasses.asdict`, and it unwraps enums."""
    return {
        name: write(getattr(value, name)) if write else getattr(value, name)
        for name, write in _writers(value.__class__)
    }


class Codec(Generic[E]):
    """Reads the events of one chain."""

    def __init__(
        self, types: Iterable[type[E]], upcasters: Mapping[tuple[str, int], Upcaster] | None = None
    ) -> None:
        """`upcasters` are for versions that are only read, of types that declare no CHANGES."""
        self.types = {kind.TYPE: kind for kind in types}
        self._upcasters = upcasters or {}

    def decode(self, entry: Entry) -> E:
        """In the newest shape of its type. Raises TooNew, or Undecodable if the entry is malformed."""
        try:
            return self._decode(entry)
        except Undecodable:
            raise
        except KeyError as missing:
            raise Undecodable(f"{entry.get('type')} has no field {missing}") from None
        except (TypeError, ValueError) as error:
            raise Undecodable(f"{entry.get('type')} is malformed: {error}") from None

    def _decode(self, entry: Entry) -> E:
        name, v, secret = entry["type"], entry["v"], entry["secret"]
        kind = self.types.get(name)
        if kind is None or not 1 <= v <= kind.V:
            unknown = TooNew if type(name) is str and v >= 1 else Undecodable
            raise unknown(f"{name!r} v{v} is not an event type of this release")
        values = entry["data"] | secret["data"] if secret else entry["data"]
        if name == GameCreated.TYPE:
            _require_known_rules(values)
        for earlier in range(v, kind.V):
            upcast = kind.CHANGES[earlier - 1].up if kind.CHANGES else self._upcasters.get((name, earlier))
            if upcast is None:
                raise Undecodable(f"{name!r} v{v} is not an event type of this release")
            values = upcast(values)
        event: E = kind(**_read_fields(kind, values), v=v)
        return event


def _require_known_rules(created: Json) -> None:
    rules, random = created["rules_version"], created["random_version"]
    for name, found, newest in (
        ("rules_version", rules, max(SHAPES)),
        ("random_version", random, max(shapes.random_version for shapes in SHAPES.values())),
    ):
        if type(found) is int and not 1 <= found <= newest:
            unknown = TooNew if found > newest else Undecodable
            raise unknown(f"its {name} is {found}, and this release knows none after {newest}")


@cache
def _writers(kind: Any) -> list[tuple[str, Convert | None]]:
    return [(field.name, _writer(field.type)) for field in stored_fields(kind)]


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
    return str if issubclass(hint, StrEnum) else None


@cache
def _readers(kind: Any) -> list[tuple[str, Convert]]:
    return [(field.name, _reader(field.type)) for field in stored_fields(kind)]


def _read_fields(kind: Any, values: Json) -> Json:
    return {name: read(values[name]) for name, read in _readers(kind)}


def _reader(hint: Any) -> Convert:
    if isinstance(hint, UnionType):
        inner = _reader(get_args(hint)[0])
        return lambda value: None if value is None else inner(value)
    if get_origin(hint) is tuple:
        item, as_list = _reader(get_args(hint)[0]), _exactly(list)
        return lambda values: tuple(map(item, as_list(values)))
    if issubclass(hint, Options):
        # A game stores only the options of its own rule set.
        defaults = plain(hint())
        return lambda values: hint(**_read_fields(hint, defaults | values))
    if isinstance(hint, type) and is_dataclass(hint):
        return lambda values: hint(**_read_fields(hint, values))
    if issubclass(hint, StrEnum):
        members = {member.value: member for member in hint}
        return lambda value: members.get(value) or hint(value)
    return _exactly(hint)


def _exactly(kind: type) -> Convert:
    def read(value: Any) -> Any:
        if type(value) is not kind:
            raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
        return value

    return read


GAME: Codec[GameEvent] = Codec(get_args(GameEvent))
ANNEX: Codec[AnnexEvent] = Codec(get_args(AnnexEvent))
