"""Lists. They come from stored read models, and lag the games by under a second."""

from flask import Blueprint, g

from ninelives.events.chain import Json
from ninelives.projections.stored.standings import Order
from ninelives.service.accounts.accounts import PLAYERS, STAFF, Role
from ninelives.service.api.admitting import heavy_read
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import filter_of, paging_of
from ninelives.service.api.schemas import people, queries
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.games import GameSummary
from ninelives.service.overload.admission import Priority
from ninelives.service.refusals import Code

bp = Blueprint("lists", __name__)
GAMES = page_of(GameSummary)


@bp.get("/v1/lobbies")
@Operation(GAMES, query=queries.PageQuery)
def list_lobbies(query: Json) -> Json:
    """List the public lobbies with a free seat, newest first."""
    return services.listing.lobbies(g.who, paging_of(query))._asdict()


@bp.get("/v1/me/games")
@Operation(GAMES, query=queries.PageQuery, roles=PLAYERS, priority=Priority.FOLLOWING)
def list_my_games(query: Json) -> Json:
    """List my games that are not over, those waiting on me first."""
    return services.listing.open_games(g.who, paging_of(query))._asdict()


@bp.get("/v1/players/<player_id>/history")
@Operation(GAMES, query=queries.PageQuery)
def list_player_history(player_id: str, query: Json) -> Json:
    """List a player's games that are over, latest first. Private ones show only to those who may see them."""
    return services.listing.history(g.who, player_id, paging_of(query))._asdict()


@bp.get("/v1/players/<player_id>/statistics")
@Operation(people.Statistics)
def get_player_statistics(player_id: str) -> Json:
    """Show a player's statistics."""
    return services.listing.statistics(g.who, player_id)


@bp.get("/v1/standings")
@Operation(page_of(people.Standing), query=queries.StandingsQuery, errors=[Code.LIMIT_REACHED])
def list_standings(query: Json) -> Json:
    """Rank the players. Games with bots and voided games do not count, and each app has its own standings.

    Among open sign-ups only public games count, and only the first five of the same players in a UTC day.
    """
    order, paging = Order(query["order"]), paging_of(query)
    if query.keys().isdisjoint(("label", "since_ms", "until_ms")):
        return services.listing.ranked(g.who, order, paging)._asdict()
    with heavy_read():
        return services.listing.ranked(g.who, order, paging, filter_of(query))._asdict()


@bp.get("/v1/games")
@Operation(GAMES, query=queries.GamesQuery, roles=[*STAFF, Role.APP])
def list_games(query: Json) -> Json:
    """List games by player, status and time, latest first. Staff get every game, and an app its own."""
    return services.listing.games(g.who, filter_of(query), paging_of(query))._asdict()
