"""Getting to a table."""

from collections.abc import Iterator
from contextlib import contextmanager

from ninelives.events.chain import Json
from ninelives.events.terms import Visibility
from ninelives.service.accounts.accounts import PLAYERS
from ninelives.service.api.intake import address_of
from ninelives.service.api.routes.shapes import options_of
from ninelives.service.api.routing import Call, Routes
from ninelives.service.api.schemas import requests
from ninelives.service.api.schemas.games import GameSummary, Update
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules.lobby import MAX_PLAYERS, MIN_PLAYERS

route = Routes("lobbies")
_SEATING = [Code.NOT_IN_LOBBY, Code.GAME_FULL, Code.LIMIT_REACHED]


@contextmanager
def _guessing(call: Call, read_only: bool = False) -> Iterator[None]:
    """Only wrong invite codes count. At the limit right ones are refused too, or the limit would tell.

    Guesses sent at once all pass the first check, so an answer that changed nothing is checked again.
    """
    settings, rates = call.services.settings, call.services.rates
    if not call.body.get("invite_code"):
        yield
        return
    counter = f"invite {address_of(call.environ, settings.trusted_proxies)}"
    limit, what = settings.invite_misses_per_minute, "wrong invite codes from one address"
    rates.check(counter, limit, what)
    try:
        yield
    except Refusal as refusal:
        rates.check(counter, limit, what)
        rates.count(counter, int(refusal.code is Code.NOT_FOUND))
        raise
    if read_only:
        rates.check(counter, limit, what)


@route(
    "POST",
    "/v1/games",
    Update,
    status=201,
    body=requests.NewGame,
    roles=PLAYERS,
    creates=True,
    errors=[Code.NOT_FOUND, Code.LIMIT_REACHED],
)
def create_game(call: Call) -> Json:
    """Open a lobby, and sit at seat 0 as its host."""
    seats, visibility = (
        call.body.get("max_players", MAX_PLAYERS),
        call.body.get("visibility", Visibility.PRIVATE),
    )
    game = call.services.lobbies.create(call.who, seats, visibility, options_of(call), call.reservation)
    return call.services.updates.update_for(call.who, game)


@route(
    "POST",
    "/v1/invites/lookup",
    GameSummary,
    body=requests.InviteCode,
    roles=PLAYERS,
    errors=[Code.NOT_FOUND],
)
def find_game_by_invite(call: Call) -> Json:
    """Find the game that an invite code is for.

    It changes nothing. It is a POST so that the code stays out of URLs and their logs.
    """
    with _guessing(call, read_only=True):
        game = call.services.lobbies.find_by_invite(call.who, call.body["invite_code"])
    return call.services.listing.summary_of(call.who, game)


@route(
    "POST",
    "/v1/quick-match",
    Update,
    body=requests.QuickMatch,
    roles=PLAYERS,
    creates=True,
    errors=[Code.LIMIT_REACHED],
)
def quick_match(call: Call) -> Json:
    """Sit in a public lobby of this size and with these options, or open one.

    The game starts when the lobby is full. Send an `Idempotency-Key`: once the game has started, a retry
    without one would find a second table.
    """
    seats = call.body.get("max_players", MIN_PLAYERS)
    game = call.services.matching.quick_match(
        call.who, seats, options_of(call), call.reservation, call.received_ms, call.body.get("seed")
    )
    return call.services.updates.update_for(call.who, game)


@route(
    "POST",
    "/v1/games/{game_id}/join",
    Update,
    body=requests.Invitation,
    errors=[*_SEATING, Code.ALREADY_SEEDED],
)
def join_game(call: Call, game_id: str) -> Json:
    """Take the next seat. A private game needs its invite code.

    At a table that an app seated, only those players may sit, and they need no code to come back.
    """
    with _guessing(call):
        game = call.services.lobbies.join(
            call.who, game_id, call.body.get("invite_code"), call.received_ms, call.body.get("seed")
        )
    return call.services.updates.update_for(call.who, game)


@route(
    "POST",
    "/v1/games/{game_id}/seed",
    Update,
    body=requests.Seed,
    errors=[Code.NOT_IN_LOBBY, Code.ALREADY_SEEDED, Code.LIMIT_REACHED],
)
def add_seed(call: Call, game_id: str) -> Json:
    """Mix a seed of my own into the shuffle, so that the server cannot have chosen the deal."""
    game = call.services.lobbies.add_seed(call.who, game_id, call.body["seed"], call.received_ms)
    return call.services.updates.update_for(call.who, game)


@route("POST", "/v1/games/{game_id}/leave", None, status=204, errors=[Code.NOT_IN_LOBBY])
def leave_game(call: Call, game_id: str) -> None:
    """Leave the lobby. It is refused after the start, so that a slow request never concedes a game."""
    call.services.lobbies.leave(call.who, game_id, call.received_ms)


@route("DELETE", "/v1/games/{game_id}/players/{player_id}", Update, errors=[Code.NOT_IN_LOBBY])
def remove_player(call: Call, game_id: str, player_id: str) -> Json:
    """Remove a player or bot from the lobby, for good. For the host, or the game's app."""
    return call.services.updates.update_for(
        call.who, call.services.lobbies.remove(call.who, game_id, player_id, call.received_ms)
    )


@route("POST", "/v1/games/{game_id}/bots", Update, status=201, creates=True, errors=_SEATING)
def add_bot(call: Call, game_id: str) -> Json:
    """Seat a bot. For the host, or the game's app. A game with a bot counts in no standings."""
    game = call.services.lobbies.add_bot(call.who, game_id, call.reservation, call.received_ms)
    return call.services.updates.update_for(call.who, game)


@route(
    "POST",
    "/v1/games/{game_id}/start",
    Update,
    body=requests.Start,
    errors=[Code.NOT_IN_LOBBY, Code.NOT_ENOUGH_PLAYERS],
)
def start_game(call: Call, game_id: str) -> Json:
    """Deal. For the host, or the game's app."""
    game = call.services.lobbies.start(call.who, game_id, call.body.get("first_seat"), call.received_ms)
    return call.services.updates.update_for(call.who, game)


@route(
    "POST",
    "/v1/games/{game_id}/rematch",
    Update,
    body=requests.Rematch,
    errors=[Code.NOT_OVER, *_SEATING, Code.ALREADY_SEEDED],
)
def rematch(call: Call, game_id: str) -> Json:
    """Sit down to play this game's players again.

    The first to ask opens a private lobby with the same options and bots, and the others join it by asking
    too. It starts when all are seated, or when its host starts it. The reply is the new game's.
    """
    game = call.services.matching.rematch(call.who, game_id, call.received_ms, call.body.get("seed"))
    return call.services.updates.update_for(call.who, game)


@route("GET", "/v1/games/{game_id}/rematch", GameSummary, errors=[Code.NOT_OVER])
def get_rematch(call: Call, game_id: str) -> Json:
    """See whether anyone has asked for a rematch.

    It is not found once it has started without me, or if I was removed from it.
    """
    return call.services.listing.summary_of(call.who, call.services.matching.find_rematch(call.who, game_id))
