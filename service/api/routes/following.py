"""A player's own stream, who is connected, and games to watch."""

from flask import Blueprint, Response, g

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import PLAYERS
from ninelives.service.api.current import services
from ninelives.service.api.following import PlayerStream
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import paging_of, resumed
from ninelives.service.api.schemas import queries
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.following import Presence
from ninelives.service.api.schemas.games import GameSummary, Ticket
from ninelives.service.games.access import viewer_of
from ninelives.service.overload.admission import Priority

bp = Blueprint("following", __name__)


@bp.get("/v1/me/stream")
@Operation(
    GameSummary,
    media_type="text/event-stream",
    query=queries.PlayerStreamQuery,
    roles=PLAYERS,
    ticket=True,
    request_headers={"Last-Event-ID": "Overrides `after`."},
    priority=Priority.FOLLOWING,
)
def stream_my_games(query: Json) -> Response:
    """Follow all my games, and get notices, as server-sent events.

    A `game` event has a GameSummary as its `data`: first one for each open game, and then one whenever I am
    seated or unseated, the cards are dealt, I must act, or the game ends. A `notice` event has a Notice. A
    `problem` event says why the stream ends. After any other end, reconnect with the last `id`.
    """
    after = resumed(query, queries.PlayerStreamQuery).get("after")
    return PlayerStream(after, query).response()


@bp.post("/v1/me/tickets")
@Operation(Ticket, status=201, roles=PLAYERS, priority=Priority.FOLLOWING)
def create_my_stream_ticket() -> Json:
    """Get a ticket that opens my own stream for the next minute, with no header."""
    return services.tickets.issue_ticket(g.caller, None)


@bp.get("/v1/games/<game_id>/presence")
@Operation(Presence)
def get_presence(game_id: str) -> Json:
    """See which seats are connected, on any web process. It is not in the log, and proves nothing."""
    state = services.games.get(game_id).state
    viewer_of(g.who, state)
    return {"connected": services.presence.connected_seats(state)}


@bp.get("/v1/watch")
@Operation(page_of(GameSummary), query=queries.PageQuery)
def list_games_to_watch(query: Json) -> Json:
    """List the public games that are being played, newest first."""
    return services.listing.to_watch(g.who, paging_of(query))._asdict()
