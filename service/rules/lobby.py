"""The lobby, and the deal that ends it."""

from ninelives.events import game as ev
from ninelives.events.cards import COPIES, DECK, Card
from ninelives.events.seeds import commitment_to
from ninelives.events.terms import Visibility
from ninelives.projections.reducer import begin
from ninelives.projections.state import State, Status
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules import turns
from ninelives.service.rules.chance import RANDOM_VERSION, Purpose
from ninelives.service.rules.commands import Create, Join
from ninelives.service.rules.draft import Draft

RULES_VERSION = 1
MIN_PLAYERS, MAX_PLAYERS = 2, 5
MAX_LOBBY_EVENTS = 200
MAX_PROMPT_MS = 7 * 24 * 3_600_000
MIN_PROMPT_MS = {
    Visibility.PRIVATE: {"nope_ms": 100, "turn_ms": 100, "choice_ms": 100},
    Visibility.PUBLIC: {"nope_ms": 2_000, "turn_ms": 10_000, "choice_ms": 5_000},
}
_DEALT_EACH = 7
_SPARE_DEFUSES = 2
_PLAIN_CARDS = tuple(card for card in DECK if card not in (Card.EXPLODING_KITTEN, Card.DEFUSE))


def create(game_id: str, server_seed: str, command: Create, now_ms: int) -> Draft:
    check_terms(command)
    created = ev.GameCreated(
        rules_version=RULES_VERSION,
        random_version=RANDOM_VERSION,
        seed_commitment=commitment_to(server_seed),
        visibility=command.visibility,
        max_players=command.max_players,
        options=command.options,
        players=command.players,
        app_id=command.app_id,
        hosted_by_app=command.hosted_by_app,
        auto_start=command.auto_start,
        rematch_of=command.rematch_of,
        lobby_idle_ms=command.lobby_idle_ms,
        server_seed=server_seed,
    )
    draft = Draft(begin(game_id, created, now_ms), now_ms, now_ms)
    draft.events.append((now_ms, created))
    _start_if_full(draft)
    return draft


def check_terms(command: Create) -> None:
    if not MIN_PLAYERS <= command.max_players <= MAX_PLAYERS:
        raise invalid("/max_players", f"Must be from {MIN_PLAYERS} to {MAX_PLAYERS}.")
    if (
        not 1
        <= len({each.player_id for each in command.players})
        == len(command.players)
        <= command.max_players
    ):
        raise invalid("/player_ids", f"Must be 1 to {command.max_players} different players.")
    for name, least_ms in MIN_PROMPT_MS[command.visibility].items():
        if not least_ms <= getattr(command.options, name) <= MAX_PROMPT_MS:
            detail = f"Must be from {least_ms} to {MAX_PROMPT_MS} in a {command.visibility} game."
            raise invalid(f"/options/{name}", detail)


def join(draft: Draft, command: Join) -> None:
    state = draft.state
    if state.seat_of(command.player_id) is not None:
        return
    if command.player_id in state.removed:
        raise Refusal(Code.FORBIDDEN, "The host removed you from this game.")
    if state.terms.hosted_by_app and not command.bot and not state.seated_by_app(command.player_id):
        raise Refusal(Code.FORBIDDEN, "This table is only for the players that its app seated.")
    if command.bot and command.seed is not None:
        raise invalid("/seed", "A bot brings no seed.")
    require_lobby(state)
    if len(state.players) == state.terms.max_players:
        raise Refusal(Code.GAME_FULL, f"All {state.terms.max_players} seats are taken.")
    _require_room_in_log(state)
    seed = command.seed
    # Someone who comes back with the seed that they added before does not add it twice.
    if seed is None or (command.player_id, seed) in state.seeds:
        seed = None
    else:
        _require_unseeded(state, command.player_id)
    draft.emit(ev.PlayerJoined(len(state.players), command.player_id, command.bot, command.quick_match, seed))
    _start_if_full(draft)


def add_seed(draft: Draft, seat: int, seed: str) -> None:
    state = draft.state
    player_id = state.players[seat].id
    if (player_id, seed) in state.seeds:
        return
    require_lobby(state)
    _require_unseeded(state, player_id)
    _require_room_in_log(state)
    draft.emit(ev.SeedAdded(seat, player_id, seed))


def unseat(draft: Draft, seat: int, how: type[ev.PlayerLeft | ev.PlayerRemoved]) -> None:
    require_lobby(draft.state)
    draft.emit(how(seat, draft.state.players[seat].id))
    if all(player.bot for player in draft.state.players):
        draft.emit(ev.GameCancelled(ev.CancelReason.EMPTY, staff_id=None))


def start(draft: Draft, first_seat: int | None) -> None:
    state = draft.state
    if state.started_ms is not None:
        return
    require_lobby(state)
    if len(state.players) < MIN_PLAYERS:
        raise Refusal(Code.NOT_ENOUGH_PLAYERS, f"A game needs at least {MIN_PLAYERS} players.")
    if first_seat is not None and first_seat not in range(len(state.players)):
        raise invalid("/first_seat", f"Must be a taken seat, from 0 to {len(state.players) - 1}.")
    _deal(draft, first_seat, automatic=False)


def _start_if_full(draft: Draft) -> None:
    if draft.state.auto_start and len(draft.state.players) == draft.state.terms.max_players:
        _deal(draft, None, automatic=True)


def _deal(draft: Draft, named_seat: int | None, automatic: bool) -> None:
    seats = len(draft.state.players)
    first_seat = draft.chance(Purpose.FIRST_SEAT).below(seats) if named_seat is None else named_seat
    draft.emit(ev.GameStarted(first_seat, named_seat is not None, automatic))
    cards = draft.chance(Purpose.DEAL).shuffled(_PLAIN_CARDS)
    for seat in range(seats):
        hand = tuple(sorted((Card.DEFUSE, *cards[seat * _DEALT_EACH : (seat + 1) * _DEALT_EACH])))
        draft.emit(ev.HandDealt(seat, len(hand), hand))
    defuses = (Card.DEFUSE,) * min(_SPARE_DEFUSES, COPIES[Card.DEFUSE] - seats)
    kittens = (Card.EXPLODING_KITTEN,) * (seats - 1)
    pile = draft.chance(Purpose.PILE).shuffled(cards[seats * _DEALT_EACH :] + defuses + kittens)
    draft.emit(ev.PileDealt(len(pile), pile))
    turns.open_turn(draft, first_seat)


def require_lobby(state: State) -> None:
    if state.status is not Status.LOBBY:
        raise Refusal(
            Code.NOT_IN_LOBBY, f"This is possible only in the lobby, and the game is {state.status}."
        )


def _require_unseeded(state: State, player_id: str) -> None:
    if player_id in dict(state.seeds):
        raise Refusal(Code.ALREADY_SEEDED, "You have added another seed, and each player adds one only.")


def _require_room_in_log(state: State) -> None:
    if state.version >= MAX_LOBBY_EVENTS:
        detail = f"This lobby has had its {MAX_LOBBY_EVENTS} events. It can still be started or left."
        raise Refusal(Code.LIMIT_REACHED, detail)
