"""The one filter for secrets. Every outlet asks it, and it hides whatever it has no reason to show."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from ninelives.events.annex import ActionRefused, DisputeOpened, DisputeRuled
from ninelives.events.cards import Card, Cards
from ninelives.events.chain import Entry
from ninelives.events.game import GameCreated
from ninelives.projections.state import State


class Sight(NamedTuple):
    """Whose eyes a game is seen through. The default is a spectator's."""

    seat: int | None = None
    all_cards: bool = False


SPECTATOR = Sight()
ALL_CARDS = Sight(all_cards=True)


class Own(NamedTuple):
    """What a seat alone is shown."""

    seat: int
    hand: Cards
    known: tuple[tuple[int, Card], ...]
    invite_code: str


class Revealed(NamedTuple):
    hands: tuple[Cards, ...]
    draw_pile: Cards


def shown_entries(entries: Iterable[Entry], sight: Sight, over: bool) -> list[Entry]:
    return [
        entry if entry["secret"] is None or _sees(sight, entry, over) else {**entry, "secret": None}
        for entry in entries
    ]


def shown_own(state: State, sight: Sight) -> Own | None:
    if sight.seat is None:
        return None
    player = state.players[sight.seat]
    return Own(sight.seat, player.hand, player.known, state.invite_code)


def shown_cards(state: State, sight: Sight) -> Revealed | None:
    if not sight.all_cards:
        return None
    return Revealed(tuple(player.hand for player in state.players), state.draw_pile)


def shown_annex(entries: Iterable[Entry], sight: Sight, over: bool) -> list[Entry]:
    """Until the end a seat sees only its own entries, since even that a Nope came late shows a card.

    They come without their place in the chain, whose gaps would count the entries left out.
    """
    if over or sight.all_cards:
        return list(entries)
    shown: list[Entry] = []
    disputes = set()
    for entry in entries:
        own = sight.seat is not None and entry["data"].get("seat") == sight.seat
        if own and entry["type"] == DisputeOpened.TYPE:
            disputes.add(entry["data"]["dispute_id"])
        ruling = entry["type"] == DisputeRuled.TYPE and entry["data"]["dispute_id"] in disputes
        if ruling or (own and entry["type"] in (ActionRefused.TYPE, DisputeOpened.TYPE)):
            shown.append(cast("Entry", {**entry, "seq": None, "hash": None}))
    return shown


def _sees(sight: Sight, entry: Entry, over: bool) -> bool:
    if sight.all_cards:
        # The server's seed foretells every Shuffle and steal, so not even staff have it before the end.
        return over or entry["type"] != GameCreated.TYPE
    return entry["secret"] is not None and sight.seat in entry["secret"]["seen_by"]
