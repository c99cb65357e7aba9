"""The events of a game's log. They record outcomes, so that folding them needs no rules."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from ninelives.events.actions import ActionType, Signed
from ninelives.events.base import Event, SeatEvent, added
from ninelives.events.cards import Card, Cards
from ninelives.events.terms import Entrant, Options, Visibility


class By(StrEnum):
    PLAYER = "player"
    DEADLINE = "deadline"


class CancelReason(StrEnum):
    EMPTY = "empty"
    IDLE = "idle"
    APP = "app"
    OPERATOR = "operator"
    NOT_READY = "not_ready"
    NO_OPPONENT = "no_opponent"
    TOURNAMENT = "tournament"
    REQUEUE = "requeue"


class OpensPrompt:
    """Marks an event that opens a prompt, whose id is the event's `seq`. It has a `deadline_ms`."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Answered(SeatEvent):
    """A seat's answer to a prompt, or the server's in its place. `think_ms` is the client's word."""

    V, CHANGES = 2, (added(think_ms=None),)
    # The action that leads to it. The event has that action's fields, under the same names.
    ACTION: ClassVar[ActionType]
    prompt: int
    by: By
    think_ms: int | None = field(default=None, kw_only=True)


@dataclass(frozen=True, slots=True)
class GameCreated(Event):
    """A lobby was opened, with `players` seated. The secret is shown to nobody until the game is over.

    `seed_hash` is the first player's sealed seed. `options` holds those that its rule set has.
    """

    TYPE = "game_created"
    V, CHANGES = 2, (added(seed_hash=None),)
    SECRET = ("server_seed",)
    rules_version: int
    random_version: int
    seed_commitment: str
    visibility: Visibility
    max_players: int
    options: Options
    players: tuple[Entrant, ...]
    app_id: str | None
    hosted_by_app: bool
    auto_start: bool
    rematch_of: str | None
    lobby_idle_ms: int
    server_seed: str
    seed_hash: str | None = None


@dataclass(frozen=True, slots=True)
class StakesSet(Event):
    """What the game counts for. Only a game that counts for something has one, right after its creation.

    The last four are set at a tournament's table, whose players have `check_in_ms` to check in.
    """

    TYPE = "stakes_set"
    rated: bool
    label: str | None
    tournament_id: str | None
    round: int | None
    organiser_id: str | None
    check_in_ms: int | None


NO_STAKES = StakesSet(False, None, None, None, None, None)


@dataclass(frozen=True, slots=True)
class PlayerCheckedIn(SeatEvent):
    """A player came to their tournament's table, or showed life after a roll call.

    They brought a seed or a sealed one unless these are null. A seed that they had sealed before stands.
    """

    TYPE = "player_checked_in"
    player_id: str
    seed: str | None
    seed_hash: str | None


@dataclass(frozen=True, slots=True)
class CheckInClosed(Event):
    """These seats did not check in. Their players are unseated, and the later seats move down."""

    TYPE = "check_in_closed"
    seats: tuple[int, ...]
    player_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RollCalled(Event):
    """The service looked for life at a full quick-match table. The seats that showed none must check in."""

    TYPE = "roll_called"
    waiting_for: tuple[int, ...]
    deadline_ms: int


@dataclass(frozen=True, slots=True)
class BotsRequested(SeatEvent):
    """A quick matcher will play bots `after_ms` after they sat down. Null takes that back."""

    TYPE = "bots_requested"
    player_id: str
    after_ms: int | None


@dataclass(frozen=True, slots=True)
class PlayerJoined(SeatEvent):
    """A player or bot took the next seat, and mixed `seed` into the shuffle unless it is null."""

    TYPE = "player_joined"
    V, CHANGES = 2, (added(seed_hash=None),)
    player_id: str
    bot: bool
    quick_match: bool
    seed: str | None
    seed_hash: str | None = None


@dataclass(frozen=True, slots=True)
class SeedAdded(SeatEvent):
    """A player mixed a seed into the shuffle. It stays in, even if they leave."""

    TYPE = "seed_added"
    player_id: str
    seed: str


@dataclass(frozen=True, slots=True)
class PlayerLeft(SeatEvent):
    """A player left the lobby, and the later seats moved down by one."""

    TYPE = "player_left"
    player_id: str


@dataclass(frozen=True, slots=True)
class PlayerRemoved(SeatEvent):
    """The host removed a player for good, and the later seats moved down by one."""

    TYPE = "player_removed"
    player_id: str


@dataclass(frozen=True, slots=True)
class SeedSealed(SeatEvent):
    """A player committed to a seed, in place of any that they had sealed. It leaves with them."""

    TYPE = "seed_sealed"
    player_id: str
    seed_hash: str


@dataclass(frozen=True, slots=True)
class ReadyCheckOpened(Event):
    """Seats, seeds and a named first seat are frozen until the sealed seeds are revealed."""

    TYPE = "ready_check_opened"
    waiting_for: tuple[int, ...]
    deadline_ms: int
    first_seat: int | None
    automatic: bool


@dataclass(frozen=True, slots=True)
class SeedRevealed(SeatEvent):
    """A player answered the ready check. If it fails, `next_seed_hash` becomes their sealed seed."""

    TYPE = "seed_revealed"
    player_id: str
    seed: str
    next_seed_hash: str


@dataclass(frozen=True, slots=True)
class SeedWithheld(SeatEvent):
    """A player answered the ready check from a device that lacks their seed.

    `next_seed_hash` becomes their sealed seed. It is null if they have withheld one here before.
    """

    TYPE = "seed_withheld"
    player_id: str
    next_seed_hash: str | None


@dataclass(frozen=True, slots=True)
class RevealMissed(Event):
    """The ready check ended without these seats' seeds. They stay seated, and no seed of it is used."""

    TYPE = "reveal_missed"
    seats: tuple[int, ...]
    player_ids: tuple[str, ...]
    by: By


@dataclass(frozen=True, slots=True)
class ReadyCheckFailed(Event):
    """These seats did not answer in time. Their players are unseated, and the later seats move down.

    With no seats, the check ended because a player was unseated during it.
    """

    TYPE = "ready_check_failed"
    seats: tuple[int, ...]
    player_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class LobbyExtended(Event):
    """The service was down, so the check-in, the ready check or the idle lobby has its whole time again."""

    TYPE = "lobby_extended"
    missed_deadline_ms: int
    deadline_ms: int


@dataclass(frozen=True, slots=True)
class GameStarted(Event):
    """Seats are final, and the deal follows. `automatic` means that nobody asked for it."""

    TYPE = "game_started"
    first_seat: int
    first_seat_named: bool
    automatic: bool


@dataclass(frozen=True, slots=True)
class HandDealt(SeatEvent):
    """A seat got its opening hand."""

    TYPE = "hand_dealt"
    SECRET = ("cards",)
    count: int
    cards: Cards


@dataclass(frozen=True, slots=True)
class PileDealt(Event):
    """The draw pile was laid, top card first."""

    TYPE = "pile_dealt"
    SECRET = ("cards",)
    count: int
    cards: Cards


@dataclass(frozen=True, slots=True)
class TurnOpened(SeatEvent, OpensPrompt):
    """Opens a `turn` prompt: at the start of a turn, and again after each play."""

    TYPE = "turn_opened"
    turns_left: int
    under_attack: bool
    deadline_ms: int


@dataclass(frozen=True, slots=True)
class CardsPlayed(Answered):
    """A card or a combination was laid. It has no effect until its Nope window closes."""

    TYPE, ACTION = "cards_played", ActionType.PLAY
    cards: Cards
    target: int | None
    named: Card | None


@dataclass(frozen=True, slots=True)
class NopeWindowOpened(Event, OpensPrompt):
    """Opens a `nope` prompt on the card last laid."""

    TYPE = "nope_window_opened"
    waiting_for: tuple[int, ...]
    deadline_ms: int


@dataclass(frozen=True, slots=True)
class NopePlayed(Answered):
    """A seat laid a Nope."""

    TYPE, ACTION = "nope_played", ActionType.NOPE


@dataclass(frozen=True, slots=True)
class PlayAllowed(Answered):
    """A seat will not Nope in this window."""

    TYPE, ACTION = "play_allowed", ActionType.ALLOW


@dataclass(frozen=True, slots=True)
class NopeWindowClosed(Event):
    """The last window of a play closed: by its deadline, or with no player left to wait for."""

    TYPE = "nope_window_closed"
    prompt: int
    by: By
    nopes: int
    cancelled: bool


@dataclass(frozen=True, slots=True)
class PileShuffled(Event):
    """A Shuffle gave the draw pile a new order, top card first."""

    TYPE = "pile_shuffled"
    SECRET = ("cards",)
    seat: int
    cards: Cards


@dataclass(frozen=True, slots=True)
class FutureSeen(SeatEvent):
    """A seat saw the top cards of the draw pile, top card first."""

    TYPE = "future_seen"
    SECRET = ("cards",)
    count: int
    cards: Cards


@dataclass(frozen=True, slots=True)
class FavorAsked(SeatEvent, OpensPrompt):
    """Opens a `favor` prompt: `target` must give `seat` a card."""

    TYPE = "favor_asked"
    target: int
    deadline_ms: int


@dataclass(frozen=True, slots=True)
class CardGiven(Answered):
    """A seat answered a Favor."""

    TYPE, ACTION = "card_given", ActionType.GIVE
    SECRET = ("card",)
    to: int
    card: Card

    @property
    def seen_by(self) -> tuple[int, ...]:
        return tuple(sorted((self.seat, self.to)))


@dataclass(frozen=True, slots=True)
class CardStolen(SeatEvent):
    """A pair took a random card from `target`."""

    TYPE = "card_stolen"
    SECRET = ("card",)
    target: int
    card: Card

    @property
    def seen_by(self) -> tuple[int, ...]:
        return tuple(sorted((self.seat, self.target)))


@dataclass(frozen=True, slots=True)
class CardDemanded(SeatEvent):
    """A triple named a card. On a hit, one copy moved from `target`."""

    TYPE = "card_demanded"
    target: int
    named: Card
    hit: bool


@dataclass(frozen=True, slots=True)
class PlayFizzled(SeatEvent):
    """A Favor or pair moved nothing, because `target` had no cards."""

    TYPE = "play_fizzled"
    target: int


@dataclass(frozen=True, slots=True)
class CardDrawn(Answered):
    """A seat drew the top card."""

    TYPE, ACTION = "card_drawn", ActionType.DRAW
    SECRET = ("card",)
    card: Card


@dataclass(frozen=True, slots=True)
class KittenDefused(SeatEvent, OpensPrompt):
    """The card drawn was a Kitten, and a Defuse was spent. Opens a `place_kitten` prompt."""

    TYPE = "kitten_defused"
    deadline_ms: int


@dataclass(frozen=True, slots=True)
class KittenPlaced(Answered):
    """The Kitten went back into the draw pile. Position 0 is the top."""

    TYPE, ACTION = "kitten_placed", ActionType.PLACE_KITTEN
    SECRET = ("position",)
    position: int


@dataclass(frozen=True, slots=True)
class PlayerExploded(SeatEvent):
    """The card drawn was a Kitten, and the seat had no Defuse. `cards` went to the discard pile."""

    TYPE = "player_exploded"
    cards: Cards


@dataclass(frozen=True, slots=True)
class PlayerConceded(SeatEvent):
    """A seat gave up. `cards` went to the discard pile."""

    TYPE = "player_conceded"
    cards: Cards


@dataclass(frozen=True, slots=True)
class PlayerForfeited(SeatEvent):
    """A referee put a seat out of the game. `cards` went to the discard pile."""

    TYPE = "player_forfeited"
    staff_id: str
    cards: Cards


@dataclass(frozen=True, slots=True)
class MoveSigned(SeatEvent):
    """The seat's device signed the event before this one: an answer, or a concession.

    The signature is secret, since trying the few possible actions against it would show which was made.
    """

    TYPE = "move_signed"
    SECRET = ("signed",)
    signed: Signed


@dataclass(frozen=True, slots=True)
class PlayerWentAway(SeatEvent):
    """A seat missed three deadlines in a row."""

    TYPE = "player_went_away"


@dataclass(frozen=True, slots=True)
class PlayerReturned(SeatEvent):
    """A seat is no longer away: it acted, or else it said that it was back.

    A seat `on_notice` is away again at its next timeout, and must then act to return.
    """

    TYPE = "player_returned"
    V, CHANGES = 2, (added(on_notice=False),)
    acted: bool
    on_notice: bool = False


@dataclass(frozen=True, slots=True)
class PromptExtended(Event):
    """The service was down during the open prompt, so it has its whole time again."""

    TYPE = "prompt_extended"
    prompt: int
    missed_deadline_ms: int
    deadline_ms: int


@dataclass(frozen=True, slots=True)
class GamePaused(Event):
    """Staff stopped the clock. The game resumes by itself at `until_ms`."""

    TYPE = "game_paused"
    staff_id: str
    until_ms: int


@dataclass(frozen=True, slots=True)
class GameResumed(Event):
    """The open prompt has the time that it had left. `staff_id` is null if the pause ran out."""

    TYPE = "game_resumed"
    staff_id: str | None
    deadline_ms: int


@dataclass(frozen=True, slots=True)
class GameFinished(Event):
    """One player is left alive."""

    TYPE = "game_finished"
    winner: int


@dataclass(frozen=True, slots=True)
class GameCancelled(Event):
    """The game ended with no winner. `staff_id` is the app's key, operator or organiser that ended it."""

    TYPE = "game_cancelled"
    reason: CancelReason
    staff_id: str | None


GameEvent = (
    GameCreated
    | StakesSet
    | PlayerCheckedIn
    | CheckInClosed
    | RollCalled
    | BotsRequested
    | PlayerJoined
    | SeedAdded
    | PlayerLeft
    | PlayerRemoved
    | SeedSealed
    | ReadyCheckOpened
    | SeedRevealed
    | SeedWithheld
    | RevealMissed
    | ReadyCheckFailed
    | LobbyExtended
    | GameStarted
    | HandDealt
    | PileDealt
    | TurnOpened
    | CardsPlayed
    | NopeWindowOpened
    | NopePlayed
    | PlayAllowed
    | NopeWindowClosed
    | PileShuffled
    | FutureSeen
    | FavorAsked
    | CardGiven
    | CardStolen
    | CardDemanded
    | PlayFizzled
    | CardDrawn
    | KittenDefused
    | KittenPlaced
    | PlayerExploded
    | PlayerConceded
    | PlayerForfeited
    | MoveSigned
    | PlayerWentAway
    | PlayerReturned
    | PromptExtended
    | GamePaused
    | GameResumed
    | GameFinished
    | GameCancelled
)
