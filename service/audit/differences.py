"""Compares a recorded event with the one that the rules give, and puts the difference in words."""

from ninelives.events import game as ev
from ninelives.events.base import Event
from ninelives.events.canonical import canonical
from ninelives.events.chain import Entry, Json
from ninelives.events.codec import encode
from ninelives.service.audit.faults import quoted

_WORDS = {
    (ev.GameCreated.TYPE, "seed_commitment"): "the server's seed is not the one that it committed to",
    (ev.GameStarted.TYPE, "first_seat"): "the first player is not the one the seed gives",
    (ev.HandDealt.TYPE, "cards"): "the hand is not the one the seed gives",
    (ev.PileDealt.TYPE, "cards"): "the draw pile is not the one the seed gives",
    (ev.PileShuffled.TYPE, "cards"): "the Shuffle's order is not the one the seed gives",
    (ev.CardStolen.TYPE, "card"): "the stolen card is not the one the seed gives",
    (ev.CardGiven.TYPE, "card"): "the card given at the deadline is not the one the seed gives",
    (ev.KittenPlaced.TYPE, "position"): "the Kitten's place at the deadline is not the one the seed gives",
    (ev.CardDrawn.TYPE, "card"): "the card drawn is not the top card of the draw pile",
    (ev.FutureSeen.TYPE, "cards"): "the cards shown are not the top of the draw pile",
}


def difference(entry: Entry, event: Event) -> str | None:
    """Says how the entry differs from the event, if it does. Its time is not compared here."""
    if entry["type"] != event.TYPE:
        return f"it is {entry['type']}, where the rules call for {event.TYPE}"
    if entry["v"] != event.v:
        return f"it is version {entry['v']} of {event.TYPE}, and the game's rules write version {event.v}"
    data, hidden = encode(event)
    secret = entry["secret"]
    # As bytes, because in Python true equals 1.
    due = canonical((data, hidden and (hidden, event.seen_by)))
    if due == canonical((entry["data"], secret and (secret["data"], secret["seen_by"]))):
        return None
    if reason := _field_difference(event.TYPE, entry["data"], data, "public"):
        return reason
    if secret is None:
        return "it has no secret, where the rules give it one"
    if hidden is None:
        return "it has a secret, where the rules give it none"
    return _field_difference(event.TYPE, secret["data"], hidden, "secret") or (
        f"its secret is shown to seats {quoted(secret['seen_by'])}, "
        f"where the rules show it to {quoted(event.seen_by)}"
    )


def _field_difference(kind: str, found: Json, due: Json, part: str) -> str | None:
    for name, value in due.items():
        if name not in found:
            return f"its {part} data has no `{name}`"
        if canonical(found[name]) == canonical(value):
            continue
        if (kind, name) == (ev.TurnOpened.TYPE, "seat"):
            return f"it gives the turn to seat {quoted(found[name])}, and the turn is seat {value}'s"
        words = f"its `{name}` is {quoted(found[name])}, where the rules give {quoted(value)}"
        return _WORDS.get((kind, name), words)
    extra = next((name for name in found if name not in due), None)
    return None if extra is None else f"its {part} data has the extra field {quoted(extra)}"
