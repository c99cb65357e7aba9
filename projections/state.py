"""The whole state of a game, secrets included.

These are named tuples rather than frozen dataclasses because every event copies them, and
a tuple is several times faster to copy.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from ninelives.events.cards import Card, Cards
from ninelives.events.game import NO_STAKES, GameCreated, SeedRevealed, SeedWithheld, StakesSet
from ninelives.events.shapes import SHAPES, Shapes
from ninelives.events.terms import Visibility


class Status(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


OVER = frozenset({Status.FINISHED, Status.CANCELLED})


class PromptKind(StrEnum):
    TURN = "turn"
    NOPE = "nope"
    FAVOR = "favor"
    PLACE_KITTEN = "place_kitten"


class Player(NamedTuple):
    id: str
    bot: bool = False
    quick_match: bool = False
    hand: Cards = ()
    alive: bool = True
    conceded: bool = False
    away: bool = False
    timeouts_in_a_row: int = 0
    # (position, card) for what this seat can be sure of in the draw pile, top first.
    known: tuple[tuple[int, Card], ...] = ()
    # 1 for the winner, 2 for the last to go out, and so on. None while they are still in.
    place: int | None = None
    seed_hash: str | None = None
    # Said that they were back, and has not acted since.
    on_notice: bool = False
    forfeited: bool = False
    # In the lobby: when they sat down, and when they last did anything there.
    seated_ms: int = 0
    heard_ms: int = 0
    bots_after_ms: int | None = None


class Turn(NamedTuple):
    seat: int
    turns_left: int
    under_attack: bool


class Play(NamedTuple):
    seat: int
    cards: Cards
    target: int | None
    named: Card | None
    nopes: int = 0


class Prompt(NamedTuple):
    id: int
    kind: PromptKind
    waiting_for: tuple[int, ...]
    deadline_ms: int
    # When its clock last started, and at which event: its opening, a resumption or an extension.
    since_ms: int
    since_seq: int
    allowed: tuple[int, ...] = ()
    # The whole time that it gives, which a pause does not change.
    length_ms: int = 0


class ReadyCheck(NamedTuple):
    waiting_for: tuple[int, ...]
    deadline_ms: int
    since_ms: int
    first_seat: int | None
    automatic: bool
    revealed: tuple[SeedRevealed, ...] = ()
    withheld: tuple[SeedWithheld, ...] = ()


class CheckIn(NamedTuple):
    waiting_for: tuple[int, ...]
    deadline_ms: int
    since_ms: int


class State(NamedTuple):
    id: str
    terms: GameCreated
    invite_code: str
    created_ms: int
    at_ms: int
    players: tuple[Player, ...]
    version: int = 1
    status: Status = Status.LOBBY
    # (player id, seed), in the order in which they were added.
    seeds: tuple[tuple[str, str], ...] = ()
    # The players who left the lobby or were removed from it; and of those, the removed.
    former: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    started_ms: int | None = None
    draw_pile: Cards = ()
    discard_pile: Cards = ()
    # True while the seat whose turn it is holds a Kitten that it drew.
    kitten_out: bool = False
    turn: Turn | None = None
    play: Play | None = None
    prompt: Prompt | None = None
    paused_until_ms: int | None = None
    # How often chance has been used since the deal, which picks the next random stream.
    chances: int = 0
    winner: int | None = None
    ready_check: ReadyCheck | None = None
    failed_checks: int = 0
    # Over all checks: who sealed a seed, once for each time; the hashes that were frozen; and the answers.
    sealings: tuple[str, ...] = ()
    spent_hashes: tuple[str, ...] = ()
    reveals: tuple[SeedRevealed, ...] = ()
    withholdings: tuple[SeedWithheld, ...] = ()
    stakes: StakesSet = NO_STAKES
    # At a tournament's table or after a roll call, while someone who is seated has yet to check in.
    check_in: CheckIn | None = None
    last_join_ms: int = 0

    @property
    def shapes(self) -> Shapes:
        return SHAPES[self.terms.rules_version]

    @property
    def over(self) -> bool:
        return self.status in OVER

    @property
    def living(self) -> tuple[int, ...]:
        return tuple([seat for seat, player in enumerate(self.players) if player.alive])

    @property
    def people(self) -> list[str]:
        """The ids of those who are seated and are not bots."""
        return [player.id for player in self.players if not player.bot]

    @property
    def full(self) -> bool:
        return len(self.players) == self.terms.max_players

    @property
    def quick_match(self) -> bool:
        """Whether quick match opened the table. Nothing else opens a public one that starts by itself."""
        return self.terms.auto_start and self.terms.visibility is Visibility.PUBLIC

    @property
    def assigned(self) -> bool:
        """Whether an app or a tournament chose who sits here."""
        return self.terms.hosted_by_app or bool(self.stakes.tournament_id)

    @property
    def auto_start(self) -> bool:
        """Whether the game starts by itself when full. Stored games have quick matchers at hosts' tables."""
        return self.terms.auto_start or any(player.quick_match for player in self.players)

    @property
    def host(self) -> int | None:
        """The first seat that is not a bot's. A quick match has none, nor has a table that was assigned."""
        if self.assigned or self.quick_match or self.stakes.rated:
            return None
        return next((seat for seat, player in enumerate(self.players) if not player.bot), None)

    @property
    def deadline_ms(self) -> int | None:
        """When the game moves on by itself, after any grace. Only a game that is over has no such time."""
        if self.status is Status.LOBBY:
            waiting = self.ready_check or self.check_in
            return waiting.deadline_ms if waiting else self.at_ms + self.terms.lobby_idle_ms
        if self.status is Status.PAUSED:
            return self.paused_until_ms
        return self.prompt.deadline_ms + self.terms.options.grace_ms if self.prompt else None

    @property
    def since_ms(self) -> int:
        """When the clock that runs to `deadline_ms` last started."""
        running = self.prompt if self.status is Status.PLAYING else self.ready_check or self.check_in
        return running.since_ms if running else self.at_ms

    def seated_by_app(self, player_id: str) -> bool:
        """True even if they have since left."""
        return self.terms.hosted_by_app and any(each.player_id == player_id for each in self.terms.players)

    def seated_by_tournament(self, player_id: str) -> bool:
        """True even if they have since lost the seat."""
        return bool(self.stakes.tournament_id) and any(e.player_id == player_id for e in self.terms.players)

    def in_play(self, player_id: str) -> bool:
        """Whether the game is under way, and the player is still in it."""
        seat = self.seat_of(player_id)
        return self.started_ms is not None and not self.over and seat is not None and self.players[seat].alive

    def ids_at(self, seats: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.players[seat].id for seat in seats)

    def seat_of(self, player_id: str) -> int | None:
        for seat, player in enumerate(self.players):
            if player.id == player_id:
                return seat
        return None


def _speed_up_replace(kind: Any) -> None:
    """The standard `_replace` looks up every field. This sets only the changed ones."""
    places = {name: place for place, name in enumerate(kind._fields)}

    def replace(self: tuple[Any, ...], **changes: Any) -> Any:
        values = list(self)
        for name in changes:
            values[places[name]] = changes[name]
        return tuple.__new__(kind, values)

    kind._replace = replace


for _kind in (Player, Prompt, State):
    _speed_up_replace(_kind)
