"""The events of a tournament's chain. docs/leagues.md specifies them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import get_args

from ninelives.events.base import Event, added
from ninelives.events.codec import Codec
from ninelives.events.terms import Options, Visibility

NEWEST_METHOD = 2


@dataclass(frozen=True, slots=True)
class Terms:
    # A player's id, or an app's.
    organiser_id: str
    app_id: str | None
    rounds: int
    table_size: int
    visibility: Visibility
    rated: bool
    label: str | None
    starts_at_ms: int | None
    check_in_ms: int
    break_ms: int
    options: Options


@dataclass(frozen=True, slots=True)
class Table:
    game_id: str
    player_ids: tuple[str, ...]


class By(StrEnum):
    PLAYER = "player"
    ORGANISER = "organiser"
    # For a player who was erased or suspended. The chain is public, so it does not say which.
    SERVICE = "service"


class Ending(StrEnum):
    FINISHED = "finished"
    CANCELLED = "cancelled"
    VOIDED = "voided"
    DAMAGED = "damaged"


class CancelReason(StrEnum):
    ORGANISER = "organiser"
    APP = "app"
    OPERATOR = "operator"
    TOO_FEW_PLAYERS = "too_few_players"
    NO_GAMES_PLAYED = "no_games_played"
    IDLE = "idle"


@dataclass(frozen=True, slots=True)
class TournamentCreated(Event):
    """Begins the chain. The tournament's name is kept beside it, so that it can be erased."""

    TYPE = "tournament_created"
    V = 2
    CHANGES = (added(method=1),)
    SECRET = ("seed",)
    terms: Terms
    seed_commitment: str
    seed: str
    # How it is seated and ranked, for good. Any change to either is a new method.
    method: int


@dataclass(frozen=True, slots=True)
class TournamentAmended(Event):
    """Before the start, its organiser corrected its name or its starting time."""

    TYPE = "tournament_amended"
    starts_at_ms: int | None


@dataclass(frozen=True, slots=True)
class PlayerEntered(Event):
    TYPE = "player_entered"
    player_id: str


@dataclass(frozen=True, slots=True)
class PlayerWithdrew(Event):
    TYPE = "player_withdrew"
    player_id: str
    by: By


@dataclass(frozen=True, slots=True)
class RoundSeated(Event):
    """The tables are settled, and their games are yet to be made. `apart` has the pairs with a block."""

    TYPE = "round_seated"
    SECRET = ("apart",)
    round: int
    tables: tuple[Table, ...]
    apart: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class RoundOpened(Event):
    """Every table has its game."""

    TYPE = "round_opened"
    round: int


@dataclass(frozen=True, slots=True)
class TableEnded(Event):
    """The result of one game. A later one for the same game corrects it."""

    TYPE = "table_ended"
    game_id: str
    ending: Ending
    # In the order of the table's players, and null for one who did not check in. Empty unless it finished.
    places: tuple[int | None, ...]
    # Of the game's last event. Null for a game that is damaged, or was never made.
    game_hash: str | None


@dataclass(frozen=True, slots=True)
class RoundClosed(Event):
    TYPE = "round_closed"
    round: int


@dataclass(frozen=True, slots=True)
class TournamentFinished(Event):
    TYPE = "tournament_finished"


@dataclass(frozen=True, slots=True)
class TournamentCancelled(Event):
    TYPE = "tournament_cancelled"
    reason: CancelReason
    by_id: str | None


TournamentEvent = (
    TournamentCreated
    | TournamentAmended
    | PlayerEntered
    | PlayerWithdrew
    | RoundSeated
    | RoundOpened
    | TableEnded
    | RoundClosed
    | TournamentFinished
    | TournamentCancelled
)
TOURNAMENT: Codec[TournamentEvent] = Codec(get_args(TournamentEvent))
