"""Plays, their Nope windows, and what they do."""

from ninelives.events import game as ev
from ninelives.events.cards import Card, Cards
from ninelives.projections.state import PromptKind
from ninelives.service.rules import turns
from ninelives.service.rules.chance import Purpose
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.timing import deadline_for, record_answer

CARDS_FORESEEN = 3


def play(draft: Draft, cards: Cards, target: int | None, named: Card | None) -> None:
    seat = draft.turn.seat
    record_answer(draft, ev.CardsPlayed(seat, draft.prompt.id, ev.By.PLAYER, cards, target, named))
    _open_window(draft, laid_by=seat)


def nope(draft: Draft, seat: int) -> None:
    record_answer(draft, ev.NopePlayed(seat, draft.prompt.id, ev.By.PLAYER))
    _open_window(draft, laid_by=seat)


def allow(draft: Draft, seat: int) -> None:
    record_answer(draft, ev.PlayAllowed(seat, draft.prompt.id, ev.By.PLAYER))
    close_window_if_settled(draft)


def give(draft: Draft, card: Card, by: ev.By) -> None:
    (giver,) = draft.prompt.waiting_for
    record_answer(draft, ev.CardGiven(giver, draft.prompt.id, by, draft.turn.seat, card))
    turns.go_on(draft)


def close_window_if_settled(draft: Draft) -> None:
    if draft.state.terms.options.early_close and not draft.prompt.waiting_for:
        close_window(draft, ev.By.PLAYER)


def close_window(draft: Draft, by: ev.By) -> None:
    nopes = draft.play.nopes
    cancelled = nopes % 2 == 1
    draft.emit(ev.NopeWindowClosed(draft.prompt.id, by, nopes, cancelled))
    if cancelled:
        turns.go_on(draft)
    elif draft.play.target is None:
        _resolve_alone(draft)
    else:
        _resolve_against(draft, draft.play.target)


def _open_window(draft: Draft, laid_by: int) -> None:
    """The window never depends on who holds a Nope."""
    state = draft.state
    options = state.terms.options
    present = [seat for seat in state.living if seat != laid_by and not state.players[seat].away]
    draft.emit(
        ev.NopeWindowOpened(tuple(present) if options.early_close else (), draft.at_ms + options.nope_ms)
    )
    close_window_if_settled(draft)


def _resolve_alone(draft: Draft) -> None:
    seat, (card,), pile = draft.play.seat, draft.play.cards, draft.state.draw_pile
    if card is Card.ATTACK:
        turns.attack(draft)
    elif card is Card.SKIP:
        turns.end_one_turn(draft)
    elif card is Card.SHUFFLE:
        draft.emit(ev.PileShuffled(seat, draft.chance(Purpose.SHUFFLE).shuffled(pile)))
        turns.go_on(draft)
    else:
        top = pile[:CARDS_FORESEEN]
        draft.emit(ev.FutureSeen(seat, len(top), top))
        turns.go_on(draft)


def _resolve_against(draft: Draft, target: int) -> None:
    seat, cards, _, named, _ = draft.play
    hand = draft.state.players[target].hand
    if named is not None:
        draft.emit(ev.CardDemanded(seat, target, named, hit=named in hand))
    elif not hand:
        draft.emit(ev.PlayFizzled(seat, target))
    elif len(cards) == 2:
        draft.emit(ev.CardStolen(seat, target, draft.chance(Purpose.STEAL).pick(hand)))
    else:
        draft.emit(ev.FavorAsked(seat, target, deadline_for(draft, PromptKind.FAVOR, target)))
        return
    turns.go_on(draft)
