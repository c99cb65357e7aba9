"""Ratings. They lag the games by about a second."""

from flask import Blueprint, g

from ninelives.events.chain import Json
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import paging_of
from ninelives.service.api.schemas import people, queries
from ninelives.service.api.schemas.common import page_of
from ninelives.service.refusals import Code

bp = Blueprint("ratings", __name__)


@bp.get("/v1/ratings")
@Operation(page_of(people.Rating), query=queries.PageQuery)
def list_ratings(query: Json) -> Json:
    """Rank the players by rating. Each app has its own ratings, as do the open sign-ups."""
    return services.ratings.ranked(g.who, paging_of(query))._asdict()


@bp.get("/v1/players/<player_id>/rating")
@Operation(people.Rating)
def get_player_rating(player_id: str) -> Json:
    """Show a player's rating and rank."""
    return services.ratings.rating_of(g.who, player_id)


@bp.get("/v1/players/<player_id>/rating/history")
@Operation(page_of(people.RatedGame), query=queries.PageQuery, errors=[Code.FORBIDDEN])
def list_player_rating_history(player_id: str, query: Json) -> Json:
    """List a player's rated games and what each changed, latest first. For them, their app and staff."""
    return services.ratings.history(g.who, player_id, paging_of(query))._asdict()
