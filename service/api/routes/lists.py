"""Lists. They come from stored read models, and lag the games by under a second."""

from ninelives.events.chain import Json
from ninelives.projections.stored.standings import Order
from ninelives.service.accounts.accounts import PLAYERS, STAFF, Role
from ninelives.service.api.routes.shapes import filter_of, paging_of
from ninelives.service.api.routing import Call, Routes
from ninelives.service.api.schemas import people, queries
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.games import GameSummary
from ninelives.service.refusals import Code

route = Routes("lists")
GAMES = page_of(GameSummary)


@route("GET", "/v1/lobbies", GAMES, query=queries.PageQuery)
def list_lobbies(call: Call) -> Json:
    """List the public lobbies with a free seat, newest first."""
    return call.services.listing.lobbies(call.who, paging_of(call))._asdict()


@route("GET", "/v1/me/games", GAMES, query=queries.PageQuery, roles=PLAYERS)
def list_my_games(call: Call) -> Json:
    """List my games that are not over, those waiting on me first."""
    return call.services.listing.open_games(call.who, paging_of(call))._asdict()


@route("GET", "/v1/players/{player_id}/history", GAMES, query=queries.PageQuery, errors=[Code.NOT_FOUND])
def list_player_history(call: Call, player_id: str) -> Json:
    """List a player's games that are over, latest first. Private ones show only to those who may see them."""
    return call.services.listing.history(call.who, player_id, paging_of(call))._asdict()


@route("GET", "/v1/players/{player_id}/statistics", people.Statistics, errors=[Code.NOT_FOUND])
def get_player_statistics(call: Call, player_id: str) -> Json:
    """Show a player's statistics."""
    return call.services.listing.statistics(call.who, player_id)


@route("GET", "/v1/standings", page_of(people.Standing), query=queries.StandingsQuery)
def list_standings(call: Call) -> Json:
    """Rank the players. Games with bots and voided games do not count, and each app has its own standings."""
    return call.services.listing.ranked(call.who, Order(call.query["order"]), paging_of(call))._asdict()


@route("GET", "/v1/games", GAMES, query=queries.GamesQuery, roles=[*STAFF, Role.APP])
def list_games(call: Call) -> Json:
    """List games by player, status and time, latest first. Staff get every game, and an app its own."""
    return call.services.listing.games(call.who, filter_of(call), paging_of(call))._asdict()
