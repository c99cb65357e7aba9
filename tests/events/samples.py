"""One example of every version of every event type, and the list of published shapes.

After adding a type or a version, run `python -m tests.events.samples`. It only ever adds to the list.
"""

import json
from dataclasses import is_dataclass, replace
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import get_args, get_origin

from ninelives.events.base import stored_fields
from ninelives.events.chain import EMPTY
from ninelives.events.codec import ANNEX, GAME
from ninelives.events.game import GameCreated
from ninelives.events.sealing import seal
from ninelives.events.shapes import SHAPES

PUBLISHED = Path(__file__).with_name("published.jsonl")
CODECS = {"game": GAME, "annex": ANNEX}


def sealed(event):
    """The event as it comes back from storage."""
    return json.loads(json.dumps(seal("game", EMPTY, [(1_798_166_400_000, event)], bytes)[0]))


def shape(hint):
    if isinstance(hint, UnionType):
        return {"null or": shape(get_args(hint)[0])}
    if get_origin(hint) is tuple:
        return [shape(get_args(hint)[0])]
    if is_dataclass(hint):
        return {field.name: shape(field.type) for field in stored_fields(hint)}
    return "|".join(sorted(hint)) if issubclass(hint, Enum) else hint.__name__


def example(hint, n=0):
    """Numbers differ from field to field, so that `seen_by` shows which fields it came from."""
    if isinstance(hint, UnionType):
        return example(get_args(hint)[0], n)
    if get_origin(hint) is tuple:
        return (example(get_args(hint)[0], n),)
    if is_dataclass(hint):
        return hint(**{field.name: example(field.type, at) for at, field in enumerate(stored_fields(hint))})
    return min(hint) if issubclass(hint, Enum) else {int: n, bool: True, str: "ab"}[hint]


def sample(chain, kind, rules_version):
    """The type as that rule set writes it. Its shape is cut down to the fields that are then stored."""
    event = SHAPES[rules_version].written(example(kind))
    if kind is GameCreated:
        event = replace(event, rules_version=rules_version)
    entry = sealed(event)
    stored = entry["data"] | (entry["secret"]["data"] if entry["secret"] else {})
    return {
        "chain": chain,
        "type": kind.TYPE,
        "v": event.v,
        "shape": _cut(shape(kind), stored),
        "entry": entry,
    }


def _cut(whole, stored):
    if not isinstance(stored, dict):
        return whole
    return {name: _cut(part, stored[name]) for name, part in whole.items() if name in stored}


def current():
    samples = [
        sample(chain, kind, rules_version)
        for rules_version, shapes in SHAPES.items()
        for chain, codec in CODECS.items()
        for name, kind in codec.types.items()
        if name in shapes.versions
    ]
    return list({name_of(each): each for each in samples}.values())


def published():
    return [json.loads(line) for line in PUBLISHED.read_text().splitlines()]


def name_of(sample):
    return f"{sample['chain']}/{sample['type']}/{sample['v']}"


if __name__ == "__main__":
    with PUBLISHED.open("a") as out:
        listed = set(map(name_of, published()))
        out.writelines(json.dumps(sample) + "\n" for sample in current() if name_of(sample) not in listed)
