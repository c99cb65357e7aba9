"""One example of every event type, and the list of published shapes.

After adding a type or a version, run `python -m tests.events.samples`. It only ever adds to the list.
"""

import json
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import get_args, get_origin

from ninelives.events.chain import EMPTY
from ninelives.events.codec import ANNEX, GAME
from ninelives.events.sealing import seal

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
        return {field.name: shape(field.type) for field in fields(hint)}
    return "|".join(sorted(hint)) if issubclass(hint, Enum) else hint.__name__


def example(hint, n=0):
    """Numbers differ from field to field, so that `seen_by` shows which fields it came from."""
    if isinstance(hint, UnionType):
        return example(get_args(hint)[0], n)
    if get_origin(hint) is tuple:
        return (example(get_args(hint)[0], n),)
    if is_dataclass(hint):
        return hint(*[example(field.type, at) for at, field in enumerate(fields(hint))])
    return min(hint) if issubclass(hint, Enum) else {int: n, bool: True, str: "ab"}[hint]


def current():
    return [
        {"chain": chain, "type": name, "v": kind.V, "shape": shape(kind), "entry": sealed(example(kind))}
        for chain, codec in CODECS.items()
        for name, kind in codec.types.items()
    ]


def published():
    return [json.loads(line) for line in PUBLISHED.read_text().splitlines()]


def name_of(sample):
    return f"{sample['chain']}/{sample['type']}/{sample['v']}"


if __name__ == "__main__":
    with PUBLISHED.open("a") as out:
        listed = set(map(name_of, published()))
        out.writelines(json.dumps(sample) + "\n" for sample in current() if name_of(sample) not in listed)
