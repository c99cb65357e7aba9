"""The replies that a player reads, as openapi.yaml describes them. A later server may add fields."""

from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]
Outcome = Literal["won", "lost", "cancelled", "unseated"]


class Action(TypedDict):
    type: str
    prompt: int
    cards: NotRequired[list[str]]
    target: NotRequired[int]
    named: NotRequired[str]
    card: NotRequired[str]
    position: NotRequired[int]
    think_ms: NotRequired[int]


class Choices(TypedDict, total=False):
    target: list[int]
    named: list[str]
    card: list[str]
    position: list[int]


class Offer(TypedDict):
    body: Action
    choose: Choices


class KnownCard(TypedDict):
    position: int
    card: str


class You(TypedDict):
    seat: int
    hand: list[str]
    known_cards: list[KnownCard]
    actions: list[Offer]


class SeatView(TypedDict):
    seat: int
    player_id: str
    name: str | None
    bot: bool
    place: int | None
    alive: bool
    away: bool
    cards: int


class Turn(TypedDict):
    seat: int
    turns_left: int
    under_attack: bool


class Play(TypedDict):
    seat: int
    cards: list[str]
    target: int | None
    named: str | None
    nopes: int


class Prompt(TypedDict):
    id: int
    kind: str
    waiting_for: list[int]
    since_ms: int
    deadline_ms: int
    play: Play | None


class ReadyCheck(TypedDict):
    waiting_for: list[int]
    deadline_ms: int


class View(TypedDict):
    id: str
    version: int
    status: str
    visibility: str
    max_players: int
    rules_version: int
    options: Json
    auto_start: bool
    quick_match: bool
    rated: bool
    label: str | None
    tournament_id: str | None
    winner: int | None
    voided: bool
    server_time_ms: int
    invite_code: str | None
    seed_commitment: str
    host: int | None
    players: list[SeatView]
    draw_pile: int
    discard_pile: list[str]
    turn: Turn | None
    prompt: Prompt | None
    ready_check: ReadyCheck | None
    check_in: ReadyCheck | None
    you: You | None


class Event(TypedDict):
    seq: int
    type: str
    v: int
    at_ms: int
    data: Json
    secret: Json | None
    sealed: str | None
    hash: str


class Receipt(TypedDict):
    kind: str
    key_id: str
    game_id: str
    seq: int
    hash: str
    signature: str


class Update(TypedDict):
    events: list[Event]
    view: View
    receipt: Receipt


def player_of(view: View) -> str | None:
    """Gives the viewer's player id, if they have a seat."""
    return view["players"][view["you"]["seat"]]["player_id"] if view["you"] else None


def is_over(view: View) -> bool:
    return view["status"] in ("finished", "cancelled")
