"""Plays, their Nope windows, and the answer to a Favor."""

from ninelives.events import game as ev
from ninelives.events.actions import Action
from ninelives.events.cards import Card
from ninelives.service.rules import effects, turns
from ninelives.service.rules.chance import Purpose
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.rule_sets import rules_of
from ninelives.service.rules.timing import record_answer


def play(draft: Draft, seat: int, action: Action) -> None:
    assert action.cards
    laid = ev.CardsPlayed(seat, action.prompt, ev.By.PLAYER, action.cards, action.target, action.named)
    record_answer(draft, laid)
    _open_window(draft, laid_by=seat)


def nope(draft: Draft, seat: int, action: Action) -> None:
    record_answer(draft, ev.NopePlayed(seat, action.prompt, ev.By.PLAYER))
    _open_window(draft, laid_by=seat)


def allow(draft: Draft, seat: int, action: Action) -> None:
    record_answer(draft, ev.PlayAllowed(seat, action.prompt, ev.By.PLAYER))
    close_window_if_settled(draft)


def give(draft: Draft, seat: int, action: Action) -> None:
    assert action.card
    _give(draft, seat, action.card, ev.By.PLAYER)


def give_at_random(draft: Draft) -> None:
    (seat,) = draft.prompt.waiting_for
    _give(draft, seat, draft.chance(Purpose.GIFT).pick(draft.state.players[seat].hand), ev.By.DEADLINE)


def _give(draft: Draft, seat: int, card: Card, by: ev.By) -> None:
    record_answer(draft, ev.CardGiven(seat, draft.prompt.id, by, draft.turn.seat, card))
    turns.go_on(draft)


def drop_favor_if_owed(draft: Draft, gone: int) -> None:
    if not draft.prompt.waiting_for:
        draft.emit(ev.PlayFizzled(draft.turn.seat, target=gone))
        turns.go_on(draft)


def close_window_at_deadline(draft: Draft) -> None:
    _close_window(draft, ev.By.DEADLINE)


def close_window_if_settled(draft: Draft) -> None:
    if draft.state.terms.options.early_close and not draft.prompt.waiting_for:
        _close_window(draft, ev.By.PLAYER)


def _close_window(draft: Draft, by: ev.By) -> None:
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
    """Opens a Nope window. Who holds a Nope makes no difference to it, or it would give them away."""
    state = draft.state
    options = state.terms.options
    present = [seat for seat in state.living if seat != laid_by and not state.players[seat].away]
    draft.emit(
        ev.NopeWindowOpened(tuple(present) if options.early_close else (), draft.at_ms + options.nope_ms)
    )
    close_window_if_settled(draft)
