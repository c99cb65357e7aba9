"""Getting to a table."""

from flask import Blueprint, g

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import PLAYERS
from ninelives.service.accounts.rates import Stored
from ninelives.service.api import callers
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import join_of, terms_of, update_for
from ninelives.service.api.schemas import requests
from ninelives.service.api.schemas.games import GameSummary, Update
from ninelives.service.overload.admission import Priority
from ninelives.service.refusals import Code
from ninelives.service.rules.lobby import MAX_PLAYERS, MIN_PLAYERS

bp = Blueprint("lobbies", __name__)
_SEATING = [Code.NOT_IN_LOBBY, Code.GAME_FULL, Code.LIMIT_REACHED]


@bp.post("/v1/games")
@Operation(
    Update,
    status=201,
    body=requests.NewGame,
    stores=Stored.GAMES,
    roles=PLAYERS,
    creates=True,
    errors=[Code.NOT_FOUND, Code.LIMIT_REACHED],
)
def create_game(body: Json) -> Json:
    """Open a lobby, and sit at seat 0 as its host."""
    return update_for(services.lobbies.create(g.who, terms_of(body, MAX_PLAYERS), g.reservation))


@bp.post("/v1/invites/lookup")
@Operation(GameSummary, body=requests.InviteCode, roles=PLAYERS, errors=[Code.NOT_FOUND])
def find_game_by_invite(body: Json) -> Json:
    """Find the game that an invite code is for.

    It changes nothing. It is a POST so that the code stays out of URLs and their logs.
    """
    with callers.guessing_invites(body, read_only=True):
        game = services.lobbies.find_by_invite(g.who, body["invite_code"])
    return services.listing.summary_of(g.who, game)


@bp.post("/v1/quick-match")
@Operation(
    Update,
    body=requests.QuickMatch,
    roles=PLAYERS,
    creates=True,
    stores=Stored.QUICK_MATCHES,
    errors=[Code.LIMIT_REACHED],
)
def quick_match(body: Json) -> Json:
    """Sit with strangers who want a table of this size and these options.

    The game starts once the table is full and every seat has shown life, so follow it. If it is cancelled
    with the reason `requeue`, ask again. Sent again with no `Idempotency-Key`, this gives the table at
    which I wait or play. With a new key, it finds another game beside one that I am playing.
    """
    terms, bots_after_ms = terms_of(body, MIN_PLAYERS), body.get("bots_after_ms")
    game = services.quick_match.ask(g.who, terms, join_of(body), bots_after_ms, g.reservation, g.received_ms)
    return update_for(game)


@bp.post("/v1/games/<game_id>/join")
@Operation(
    Update, body=requests.Invitation, errors=[*_SEATING, Code.ALREADY_SEEDED], priority=Priority.ANSWER
)
def join_game(game_id: str, body: Json) -> Json:
    """Take the next seat. A private game needs its invite code.

    At a table that an app seated, only those players may sit, and they need no code to come back. At a
    tournament's table, this checks the player in.
    """
    with callers.guessing_invites(body):
        game = services.lobbies.join(g.who, game_id, body.get("invite_code"), g.received_ms, join_of(body))
    return update_for(services.matchmaker.advance(game))


@bp.post("/v1/games/<game_id>/seed")
@Operation(Update, body=requests.Seed, errors=[Code.NOT_IN_LOBBY, Code.ALREADY_SEEDED, Code.LIMIT_REACHED])
def add_seed(game_id: str, body: Json) -> Json:
    """Mix a seed of my own into the shuffle, so that the server cannot have chosen the deal."""
    if "seed_hash" in body:
        return update_for(services.lobbies.seal_seed(g.who, game_id, body["seed_hash"], g.received_ms))
    return update_for(services.lobbies.add_seed(g.who, game_id, body["seed"], g.received_ms))


@bp.post("/v1/games/<game_id>/ready")
@Operation(
    Update,
    body=requests.Ready,
    errors=[Code.STALE_PROMPT, Code.ILLEGAL_ACTION, Code.ALREADY_SEEDED],
    priority=Priority.ANSWER,
)
def answer_ready_check(game_id: str, body: Json) -> Json:
    """Reveal my sealed seed, while the view has a `ready_check`. The last to do so deals.

    A device that does not hold the seed answers `without_seed`. That keeps the seat, and the check is held
    again with everyone's next seed.
    """
    game = services.lobbies.reveal(g.who, game_id, body.get("seed"), body["next_seed_hash"], g.received_ms)
    return update_for(game)


@bp.post("/v1/games/<game_id>/leave")
@Operation(None, status=204, errors=[Code.NOT_IN_LOBBY])
def leave_game(game_id: str) -> None:
    """Leave the lobby. It is refused after the start, so that a slow request never concedes a game."""
    services.lobbies.leave(g.who, game_id, g.received_ms)


@bp.delete("/v1/games/<game_id>/players/<player_id>")
@Operation(Update, errors=[Code.NOT_IN_LOBBY])
def remove_player(game_id: str, player_id: str) -> Json:
    """Remove a player or bot from the lobby, for good. For the host, or the game's app."""
    return update_for(services.lobbies.remove(g.who, game_id, player_id, g.received_ms))


@bp.post("/v1/games/<game_id>/bots")
@Operation(Update, status=201, creates=True, errors=_SEATING)
def add_bot(game_id: str) -> Json:
    """Seat a bot. For the host, or the game's app. A game with a bot counts in no standings."""
    return update_for(services.lobbies.add_bot(g.who, game_id, g.reservation, g.received_ms))


@bp.post("/v1/games/<game_id>/start")
@Operation(Update, body=requests.Start, errors=[Code.NOT_IN_LOBBY, Code.NOT_ENOUGH_PLAYERS])
def start_game(game_id: str, body: Json) -> Json:
    """Deal. For the host, or the game's app."""
    return update_for(services.lobbies.start(g.who, game_id, body.get("first_seat"), g.received_ms))


@bp.post("/v1/games/<game_id>/rematch")
@Operation(
    Update, body=requests.Rematch, stores=Stored.GAMES, errors=[Code.NOT_OVER, *_SEATING, Code.ALREADY_SEEDED]
)
def rematch(game_id: str, body: Json) -> Json:
    """Sit down to play this game's players again.

    The first to ask opens a private lobby with the same options and bots, and the others join it by asking
    too. It starts when all are seated, or when its host starts it. The reply is the new game's.
    """
    return update_for(services.rematches.ask(g.who, game_id, join_of(body), g.received_ms))


@bp.get("/v1/games/<game_id>/rematch")
@Operation(GameSummary, errors=[Code.NOT_OVER])
def get_rematch(game_id: str) -> Json:
    """See whether anyone has asked for a rematch.

    It is not found once it has started without me, or if I may not sit at it.
    """
    return services.listing.summary_of(g.who, services.rematches.find(g.who, game_id))


@bp.delete("/v1/games/<game_id>/rematch")
@Operation(None, status=204, errors=[Code.NOT_OVER, Code.NOT_IN_LOBBY])
def withdraw_rematch(game_id: str) -> None:
    """Take back my wish for a rematch. The offer stands for as long as anyone else waits in its lobby."""
    if rematch_id := services.rematches.own_rematch_id(g.who, game_id):
        services.lobbies.leave(g.who, rematch_id, g.received_ms)
