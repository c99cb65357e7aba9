"""The one filter for secrets. Every outlet asks it, and it hides whatever it has no reason to show."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from ninelives.events.annex import ActionRefused, DisputeOpened, DisputeRuled
from ninelives.events.cards import Card, Cards
from ninelives.events.chain import Entry
from ninelives.events.game import GameCreated
from ninelives.projections.state import State


class Viewer(NamedTuple):
    """Whose cards someone is shown: one seat's, or all. By default none, as for a spectator."""

    seat: int | None = None
    all_cards: bool = False


SPECTATOR = Viewer()
ALL_CARDS = Viewer(all_cards=True)


class Own(NamedTuple):
    """What a seat alone is shown."""

    seat: int
    hand: Cards
    known: tuple[tuple[int, Card], ...]
    invite_code: str


class Revealed(NamedTuple):
    hands: tuple[Cards, ...]
    draw_pile: Cards


def shown_entries(entries: Iterable[Entry], viewer: Viewer, over: bool) -> list[Entry]:
    return [
        entry if entry["secret"] is None or _sees(viewer, entry, over) else {**entry, "secret": None}
        for entry in entries
    ]


def shown_own(state: State, viewer: Viewer) -> Own | None:
    if viewer.seat is None:
        return None
    player = state.players[viewer.seat]
    return Own(viewer.seat, player.hand, player.known, state.invite_code)


def shown_cards(state: State, viewer: Viewer) -> Revealed | None:
    if not viewer.all_cards:
        return None
    return Revealed(tuple(player.hand for player in state.players), state.draw_pile)


def shown_annex(entries: Iterable[Entry], viewer: Viewer, over: bool) -> list[Entry]:
    """Until the end a seat sees only its own entries, since even that a Nope came late shows a card.

    They come without their place in the chain, whose gaps would count the entries left out.
    """
    if over or viewer.all_cards:
        return list(entries)
    shown: list[Entry] = []
    disputes = set()
    for entry in entries:
        own = viewer.seat is not None and entry["data"].get("seat") == viewer.seat
        if own and entry["type"] == DisputeOpened.TYPE:
            disputes.add(entry["data"]["dispute_id"])
        ruling = entry["type"] == DisputeRuled.TYPE and entry["data"]["dispute_id"] in disputes
        if ruling or (own and entry["type"] in (ActionRefused.TYPE, DisputeOpened.TYPE)):
            shown.append(cast("Entry", {**entry, "seq": None, "hash": None}))
    return shown


def _sees(viewer: Viewer, entry: Entry, over: bool) -> bool:
    if viewer.all_cards:
        # The server's seed foretells every Shuffle and steal, so not even staff have it before the end.
        return over or entry["type"] != GameCreated.TYPE
    return entry["secret"] is not None and viewer.seat in entry["secret"]["seen_by"]
