"""Plays and their Nope windows."""

from ninelives.events import game as ev
from ninelives.events.cards import Card, Cards
from ninelives.service.rules import effects, turns
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.rule_sets import rules_of
from ninelives.service.rules.timing import record_answer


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
    elif len(cards := draft.play.cards) == 1:
        rules_of(draft.state).effects[cards[0]].apply(draft)
    elif len(cards) == 2:
        effects.pair(draft)
    else:
        effects.triple(draft)


def _open_window(draft: Draft, laid_by: int) -> None:
    """The window never depends on who holds a Nope."""
    state = draft.state
    options = state.terms.options
    present = [seat for seat in state.living if seat != laid_by and not state.players[seat].away]
    draft.emit(
        ev.NopeWindowOpened(tuple(present) if options.early_close else (), draft.at_ms + options.nope_ms)
    )
    close_window_if_settled(draft)
