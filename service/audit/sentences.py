"""Fills in the catalogue's sentence for an event, from what the visibility filter has left of it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from ninelives.events.chain import Entry, Json
from ninelives.service.rules.catalogue import CARDS
from ninelives.service.rules.templates import TEMPLATES

_PLACEHOLDER = re.compile(r"\{([\w.]+)(?::(\w+))?\}")


def sentence(entry: Entry) -> str:
    """Tells a verified entry of either chain."""
    template = TEMPLATES[entry["type"]]
    fields = entry["data"] | (entry["secret"]["data"] if entry["secret"] else {})
    if "deadline_ms" in fields:
        fields["time_ms"] = fields["deadline_ms"] - entry["at_ms"]

    def filled(placeholder: re.Match[str]) -> str:
        name, form = placeholder.groups()
        if form:
            return FORMATS[form](_field(fields, name))
        for slot, _, when, text in template.variants:
            if slot == name and all(_field(fields, path) == value for path, value in when.items()):
                return _PLACEHOLDER.sub(filled, text)
        return ""

    text = _PLACEHOLDER.sub(filled, template.text)
    return text[0].upper() + text[1:]


def card_name(card: str) -> str:
    return CARDS[card][0] if card in CARDS else card.replace("_", " ").title()


def in_order(cards: Sequence[str]) -> str:
    return ", ".join(map(card_name, cards)) or "no cards"


def grouped(cards: Sequence[str]) -> str:
    groups = [card_name(card) + f" x{copies}" * (copies > 1) for card, copies in Counter(cards).items()]
    return ", ".join(groups) or "no cards"


def seats(numbers: Sequence[int]) -> str:
    return f"seat{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def duration(ms: int) -> str:
    if abs(ms) < 1_000:
        return f"{ms} ms"
    return f"{ms / 1_000:,.3f}".rstrip("0").rstrip(".") + " s"


def play(fields: Json) -> str:
    target = "" if fields["target"] is None else f" against seat {fields['target']}"
    named = f", naming {card_name(fields['named'])}" if fields["named"] else ""
    return grouped(fields["cards"]) + target + named


def _players(ids: Sequence[str]) -> str:
    return f"the player{'s' * (len(ids) > 1)} {', '.join(ids)}"


FORMATS: dict[str, Callable[[Any], str]] = {
    "seat": lambda seat: seats([seat]),
    "seats": seats,
    "player": lambda player_id: _players([player_id]),
    "players": _players,
    "staff": "staff {}".format,
    "card": card_name,
    "cards": in_order,
    "hand": grouped,
    "duration": duration,
    "hex": str,
    "number": str,
    "text": str,
}


def _field(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = len(value) if isinstance(value, list | tuple) else value and value.get(name)
    return value
