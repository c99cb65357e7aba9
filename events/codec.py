"""Typed events to their stored JSON and back."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar, get_args

import msgspec

from ninelives.events.annex import AnnexEvent
from ninelives.events.base import Event
from ninelives.events.chain import Entry, Json
from ninelives.events.game import GameCreated, GameEvent
from ninelives.events.shapes import SHAPES

E = TypeVar("E", bound=Event)


class Undecodable(ValueError):
    """An entry is not an event that this release knows."""


class TooNew(Undecodable):
    """Nothing is wrong with the entry, as far as can be told: a later release wrote it."""


def encode(event: Event) -> tuple[Json, Json | None]:
    """The event's public data, and its secret data if it has any, in the version that it is stored in."""
    data, secret = plain(event), event.SECRET
    del data["v"]
    if isinstance(event, GameCreated) and (shapes := SHAPES.get(event.rules_version)):
        data["options"] = {name: data["options"][name] for name in shapes.options}
    if event.v < event.V:
        for change in reversed(event.CHANGES[event.v - 1 :]):
            data, secret = change.down(data), secret if change.secret is None else change.secret
    return data, {name: data.pop(name) for name in secret} or None


def plain(value: Any) -> Json:
    """A dataclass as the JSON values that it is stored as: lists for tuples, and text for enums."""
    values: Json = msgspec.json.decode(msgspec.json.encode(value))
    return values


class Codec(Generic[E]):
    """Reads the events of one chain."""

    def __init__(self, types: Iterable[type[E]]) -> None:
        self.types = {kind.TYPE: kind for kind in types}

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
        for change in kind.CHANGES[v - 1 :]:
            values = change.up(values)
        return msgspec.convert(values | {"v": v}, kind)


def _require_known_rules(created: Json) -> None:
    rules, random = created["rules_version"], created["random_version"]
    for name, found, newest in (
        ("rules_version", rules, max(SHAPES)),
        ("random_version", random, max(shapes.random_version for shapes in SHAPES.values())),
    ):
        if type(found) is int and not 1 <= found <= newest:
            unknown = TooNew if found > newest else Undecodable
            raise unknown(f"its {name} is {found}, and this release knows none after {newest}")


GAME: Codec[GameEvent] = Codec(get_args(GameEvent))
ANNEX: Codec[AnnexEvent] = Codec(get_args(AnnexEvent))
