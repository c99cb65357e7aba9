"""What each rule set stores: its options, and the version of each event type. Its rules are elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from ninelives.events.base import Event

E = TypeVar("E", bound=Event)


@dataclass(frozen=True, slots=True)
class Shapes:
    # In the order of the fields of Options. A game has the default of any other option.
    options: tuple[str, ...]
    # Every type that it writes, in either chain.
    versions: Mapping[str, int]
    random_version: int = 1

    def written(self, event: E) -> E:
        """The event in the version that this rule set stores."""
        v = self.versions[event.TYPE]
        return event if event.v == v else replace(event, v=v)


_ANSWERS = "cards_played nope_played play_allowed card_given card_drawn kitten_placed"
_TYPES_1 = f"""
    game_created player_joined seed_added player_left player_removed game_started hand_dealt pile_dealt
    {_ANSWERS} turn_opened nope_window_opened nope_window_closed pile_shuffled future_seen favor_asked
    card_stolen card_demanded play_fizzled kitten_defused player_exploded player_conceded player_went_away
    player_returned prompt_extended game_paused game_resumed game_finished game_cancelled
    action_refused secrets_read dispute_opened dispute_ruled
"""
_NEW_IN_2 = """
    seed_sealed ready_check_opened seed_revealed ready_check_failed lobby_extended
    stakes_set player_checked_in check_in_closed player_forfeited dispute_opened_by_staff
"""
_CHANGED_IN_2 = f"game_created player_joined player_returned action_refused {_ANSWERS}"
_NEW_IN_3 = "roll_called bots_requested seed_withheld reveal_missed move_signed"

_1 = Shapes(
    ("nope_ms", "turn_ms", "choice_ms", "special_combos", "early_close"), dict.fromkeys(_TYPES_1.split(), 1)
)
_2 = Shapes(
    (*_1.options, "deal", "grace_ms", "ready_check"),
    {**_1.versions, **dict.fromkeys(_NEW_IN_2.split(), 1), **dict.fromkeys(_CHANGED_IN_2.split(), 2)},
)
_3 = Shapes(_2.options, {**_2.versions, **dict.fromkeys(_NEW_IN_3.split(), 1), "action_refused": 3})
# By `rules_version`.
SHAPES = {1: _1, 2: _2, 3: _3}
