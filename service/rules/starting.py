"""From a table that is to start to its deal, by way of a ready check if anyone has sealed a seed."""

from ninelives.events import game as ev
from ninelives.projections.state import ReadyCheck, State, Status
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules import ready, stakes, turns
from ninelives.service.rules.chance import Purpose
from ninelives.service.rules.commands import Reveal
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.rule_sets import calls_roll, rules_of


def require_lobby(state: State, even_frozen: bool = False) -> None:
    if state.status is not Status.LOBBY:
        raise Refusal(
            Code.NOT_IN_LOBBY, f"This is possible only in the lobby, and the game is {state.status}."
        )
    if state.ready_check and not even_frozen:
        raise Refusal(Code.NOT_IN_LOBBY, "Seats and seeds are frozen until the ready check ends.")


def start(draft: Draft, first_seat: int | None) -> None:
    state = draft.state
    if state.started_ms is not None or state.ready_check:
        return
    require_lobby(state)
    stakes.require_hostable(state, "start early")
    if state.stakes.tournament_id or first_seat is not None:
        stakes.require_casual(state, "start early" if first_seat is None else "pick who begins")
    if len(state.players) < (least := rules_of(state).min_players):
        raise Refusal(Code.NOT_ENOUGH_PLAYERS, f"A game needs at least {least} players.")
    if first_seat is not None and first_seat not in range(len(state.players)):
        raise invalid("/first_seat", f"Must be a taken seat, from 0 to {len(state.players) - 1}.")
    check_or_deal(draft, first_seat, automatic=False)


def start_if_full(draft: Draft) -> None:
    if draft.state.auto_start and draft.state.full and not calls_roll(draft.state):
        check_or_deal(draft, None, automatic=True)


def start_if_all_here(draft: Draft) -> None:
    """Starts a tournament's table with whoever is left, once it waits for nobody."""
    state = draft.state
    if not state.stakes.tournament_id or state.check_in or state.over:
        return
    if len(state.players) >= rules_of(state).min_players:
        check_or_deal(draft, None, automatic=True)
    else:
        reason = ev.CancelReason.NO_OPPONENT if state.players else ev.CancelReason.EMPTY
        draft.emit(ev.GameCancelled(reason, staff_id=None))


def check_or_deal(draft: Draft, named_seat: int | None, automatic: bool) -> None:
    if not ready.open_check(draft, named_seat, automatic):
        _deal(draft, named_seat, automatic)


def answer_check(draft: Draft, answer: Reveal) -> None:
    ready.answer(draft, answer)
    check = draft.state.ready_check
    if check and not check.waiting_for and check.withheld:
        _check_again(draft, check, ev.By.PLAYER)
    elif check and not check.waiting_for:
        _deal(draft, check.first_seat, check.automatic or not rules_of(draft.state).check_keeps_asker)


def expire_check(draft: Draft, check: ReadyCheck) -> None:
    if ready.keeps_seats(draft.state):
        _check_again(draft, check, ev.By.DEADLINE)
    else:
        ready.fail_check(draft, check.waiting_for)
        start_if_all_here(draft)


def _check_again(draft: Draft, check: ReadyCheck, by: ev.By) -> None:
    """Goes on with the next seeds. Whoever held a seed back may have seen the others', so none is used."""
    seats = tuple(sorted((*check.waiting_for, *(each.seat for each in check.withheld))))
    draft.emit(ev.RevealMissed(seats, draft.state.ids_at(seats), by))
    check_or_deal(draft, check.first_seat, check.automatic)


def _deal(draft: Draft, named_seat: int | None, automatic: bool) -> None:
    seats = len(draft.state.players)
    first_seat = draft.chance(Purpose.FIRST_SEAT).below(seats) if named_seat is None else named_seat
    draft.emit(ev.GameStarted(first_seat, named_seat is not None, automatic))
    rules = rules_of(draft.state)
    hands, pile = rules.deals[draft.state.terms.options.deal](rules.deck, seats, draft.chance)
    for seat, hand in enumerate(hands):
        draft.emit(ev.HandDealt(seat, len(hand), hand))
    draft.emit(ev.PileDealt(len(pile), pile))
    turns.open_turn(draft, first_seat)
