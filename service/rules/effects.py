"""What a play does once it has outlasted its Nope windows."""

from collections.abc import Callable
from typing import NamedTuple

from ninelives.events import game as ev
from ninelives.events.cards import Cards
from ninelives.projections.state import PromptKind
from ninelives.service.rules import turns
from ninelives.service.rules.chance import Purpose
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.timing import deadline_for

CARDS_FORESEEN = 3


class Effect(NamedTuple):
    """Of a card that is played alone. It must leave a prompt open."""

    apply: Callable[[Draft], None]
    takes_target: bool = False


def shuffle(draft: Draft) -> None:
    pile = draft.chance(Purpose.SHUFFLE).shuffled(draft.state.draw_pile)
    draft.emit(ev.PileShuffled(draft.play.seat, pile))
    turns.go_on(draft)


def see_the_future(draft: Draft) -> None:
    top = draft.state.draw_pile[:CARDS_FORESEEN]
    draft.emit(ev.FutureSeen(draft.play.seat, len(top), top))
    turns.go_on(draft)


def favor(draft: Draft) -> None:
    seat, target, hand = _sides(draft)
    if hand:
        draft.emit(ev.FavorAsked(seat, target, deadline_for(draft, PromptKind.FAVOR, target)))
    else:
        draft.emit(ev.PlayFizzled(seat, target))
        turns.go_on(draft)


def pair(draft: Draft) -> None:
    seat, target, hand = _sides(draft)
    if hand:
        draft.emit(ev.CardStolen(seat, target, draft.chance(Purpose.STEAL).pick(hand)))
    else:
        draft.emit(ev.PlayFizzled(seat, target))
    turns.go_on(draft)


def triple(draft: Draft) -> None:
    (seat, target, hand), named = _sides(draft), draft.play.named
    assert named
    draft.emit(ev.CardDemanded(seat, target, named, hit=named in hand))
    turns.go_on(draft)


def _sides(draft: Draft) -> tuple[int, int, Cards]:
    """Who played, against whom, and what the target holds now."""
    seat, target = draft.play.seat, draft.play.target
    assert target is not None
    return seat, target, draft.state.players[target].hand
