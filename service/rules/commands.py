"""What can be asked of a game. Whether the caller may ask it is settled before it gets here."""

from dataclasses import dataclass, field

from ninelives.events.actions import Answer, Signed
from ninelives.events.game import NO_STAKES, CancelReason, StakesSet
from ninelives.events.terms import Entrant, Options, Visibility


@dataclass(frozen=True, slots=True)
class Create:
    players: tuple[Entrant, ...]
    max_players: int = 5
    visibility: Visibility = Visibility.PRIVATE
    options: Options = field(default_factory=Options)
    app_id: str | None = None
    auto_start: bool = False
    rematch_of: str | None = None
    lobby_idle_ms: int = 3_600_000
    hosted_by_app: bool = False
    # None for the newest.
    rules_version: int | None = None
    # The first player's sealed seed.
    seed_hash: str | None = None
    stakes: StakesSet = NO_STAKES


@dataclass(frozen=True, slots=True)
class Join:
    """For a seat that a check-in waits for, this checks the player in."""

    player_id: str
    bot: bool = False
    quick_match: bool = False
    seed: str | None = None
    seed_hash: str | None = None


@dataclass(frozen=True, slots=True)
class AddSeed:
    seat: int
    seed: str


@dataclass(frozen=True, slots=True)
class SealSeed:
    seat: int
    seed_hash: str


@dataclass(frozen=True, slots=True)
class Reveal:
    seat: int
    # None from a device that does not hold it.
    seed: str | None
    next_seed_hash: str | None


@dataclass(frozen=True, slots=True)
class CallRoll:
    """The service has looked for life at a full quick-match table, and found none at these seats."""

    silent: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RequestBots:
    seat: int
    after_ms: int | None


@dataclass(frozen=True, slots=True)
class Requeue:
    """Ends a quick-match table whose players would do better to ask again."""


@dataclass(frozen=True, slots=True)
class Leave:
    seat: int


@dataclass(frozen=True, slots=True)
class Remove:
    seat: int


@dataclass(frozen=True, slots=True)
class Start:
    first_seat: int | None = None


@dataclass(frozen=True, slots=True)
class Act:
    seat: int
    answer: Answer


@dataclass(frozen=True, slots=True)
class Concede:
    seat: int
    signed: Signed | None = None


@dataclass(frozen=True, slots=True)
class Forfeit:
    seat: int
    staff_id: str


@dataclass(frozen=True, slots=True)
class ComeBack:
    seat: int


@dataclass(frozen=True, slots=True)
class Expire:
    """The deadline of the lobby, its check-in or ready check, the prompt or the pause has come."""


@dataclass(frozen=True, slots=True)
class Extend:
    """The deadline has come, but the service was down for too much of the time allowed."""


@dataclass(frozen=True, slots=True)
class Pause:
    staff_id: str


@dataclass(frozen=True, slots=True)
class Resume:
    staff_id: str


@dataclass(frozen=True, slots=True)
class Cancel:
    reason: CancelReason
    staff_id: str


Command = (
    Act
    | Expire
    | Extend
    | Join
    | AddSeed
    | SealSeed
    | Reveal
    | CallRoll
    | RequestBots
    | Requeue
    | Leave
    | Remove
    | Start
    | Concede
    | Forfeit
    | ComeBack
    | Pause
    | Resume
    | Cancel
)
