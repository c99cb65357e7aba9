"""The events of a game's annex: what happened around the game. `game_seq` is the game's version then."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from ninelives.events.actions import Action, Signed
from ninelives.events.base import Event, SeatEvent, added


class Outcome(StrEnum):
    UPHELD = "upheld"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class ActionRefused(SeatEvent):
    """A seat's action was refused with `code`. `late_by_ms` is set if it missed its prompt's deadline."""

    TYPE = "action_refused"
    V, CHANGES = 3, (added(think_ms=None), added(signed=None)._replace(secret=("action",)))
    SECRET = ("action", "signed")
    game_seq: int
    prompt: int
    code: str
    received_ms: int
    late_by_ms: int | None
    action: Action
    think_ms: int | None = None
    signed: Signed | None = None


@dataclass(frozen=True, slots=True)
class SecretsRead(Event):
    """Staff saw cards of the running game as of `seq`: those of `seat`, or all if it is null."""

    TYPE = "secrets_read"
    game_seq: int
    staff_id: str
    seq: int
    seat: int | None


@dataclass(frozen=True, slots=True)
class DisputeOpened(SeatEvent):
    """A player disputed the game's event `seq`. Their reason is kept outside the chain."""

    TYPE = "dispute_opened"
    game_seq: int
    dispute_id: str
    player_id: str
    seq: int


@dataclass(frozen=True, slots=True)
class DisputeOpenedByStaff(Event):
    """A referee questioned the game's event `seq`. Their reason is kept outside the chain."""

    TYPE = "dispute_opened_by_staff"
    # There is no complainant.
    seat: ClassVar[None] = None
    player_id: ClassVar[None] = None
    game_seq: int
    dispute_id: str
    staff_id: str
    seq: int


@dataclass(frozen=True, slots=True)
class DisputeRuled(Event):
    """Staff ruled on a dispute, and may have voided the result. Their note is kept outside the chain."""

    TYPE = "dispute_ruled"
    game_seq: int
    dispute_id: str
    staff_id: str
    outcome: Outcome
    voided: bool


Opening = DisputeOpened | DisputeOpenedByStaff
AnnexEvent = ActionRefused | SecretsRead | Opening | DisputeRuled
