"""Turns, draws and Kittens."""

from ninelives.events import game as ev
from ninelives.events.actions import Action
from ninelives.events.cards import Card
from ninelives.projections.state import PromptKind, State
from ninelives.service.rules.chance import Purpose
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.timing import deadline_for, record_answer


def open_turn(draft: Draft, seat: int, turns_left: int = 1, under_attack: bool = False) -> None:
    draft.emit(ev.TurnOpened(seat, turns_left, under_attack, deadline_for(draft, PromptKind.TURN, seat)))


def go_on(draft: Draft) -> None:
    """Asks the same player again, for the same turns and with a fresh clock."""
    open_turn(draft, *draft.turn)


def end_one_turn(draft: Draft) -> None:
    seat, turns_left, under_attack = draft.turn
    if turns_left > 1:
        open_turn(draft, seat, turns_left - 1, under_attack)
    else:
        open_turn(draft, next_seat(draft.state, seat))


def attack(draft: Draft) -> None:
    seat, turns_left, under_attack = draft.turn
    passed_on = turns_left if under_attack else 0
    open_turn(draft, next_seat(draft.state, seat), passed_on + 2, under_attack=True)


def draw(draft: Draft, seat: int, action: Action) -> None:
    _draw(draft, ev.By.PLAYER)


def draw_at_deadline(draft: Draft) -> None:
    _draw(draft, ev.By.DEADLINE)


def _draw(draft: Draft, by: ev.By) -> None:
    seat, card = draft.turn.seat, draft.state.draw_pile[0]
    record_answer(draft, ev.CardDrawn(seat, draft.prompt.id, by, card))
    hand = draft.state.players[seat].hand
    if card is not Card.EXPLODING_KITTEN:
        end_one_turn(draft)
    elif Card.DEFUSE in hand:
        draft.emit(ev.KittenDefused(seat, deadline_for(draft, PromptKind.PLACE_KITTEN, seat)))
    else:
        draft.emit(ev.PlayerExploded(seat, (*hand, card)))
        go_on_without(draft, seat)


def place_kitten(draft: Draft, seat: int, action: Action) -> None:
    assert action.position is not None
    _place_kitten(draft, action.position, ev.By.PLAYER)


def place_kitten_at_random(draft: Draft) -> None:
    position = draft.chance(Purpose.PLACEMENT).below(len(draft.state.draw_pile) + 1)
    _place_kitten(draft, position, ev.By.DEADLINE)


def _place_kitten(draft: Draft, position: int, by: ev.By) -> None:
    record_answer(draft, ev.KittenPlaced(draft.turn.seat, draft.prompt.id, by, position))
    end_one_turn(draft)


def go_on_without(draft: Draft, seat: int) -> None:
    """The last player alive wins. Otherwise the turns that `seat` owed vanish."""
    living = draft.state.living
    if len(living) == 1:
        draft.emit(ev.GameFinished(winner=living[0]))
    else:
        open_turn(draft, next_seat(draft.state, seat))


def next_seat(state: State, seat: int) -> int:
    living = state.living
    return next((other for other in living if other > seat), living[0])
