"""Playing and following a game."""

from ninelives.events.actions import Action
from ninelives.events.canonical import digest
from ninelives.events.chain import Json
from ninelives.service.api.following import Stream, wait_for_news
from ninelives.service.api.gateway import REPLAYED
from ninelives.service.api.intake import validated
from ninelives.service.api.routes.shapes import unless_held
from ninelives.service.api.routing import Call, Reply, Routes
from ninelives.service.api.schemas import queries, requests
from ninelives.service.api.schemas.games import Ticket, Update, View
from ninelives.service.games import reading
from ninelives.service.games.access import own_sight
from ninelives.service.refusals import Code, Refusal, invalid

route = Routes("play")


def _cards_asked(call: Call) -> reading.CardsAsked:
    return reading.CardsAsked(call.query.get("seat"), "reveal" in call.query)


@route(
    "POST",
    "/v1/games/{game_id}/actions",
    Update,
    body=requests.Action,
    errors=[Code.TOO_LATE, Code.STALE_PROMPT, Code.NOT_PLAYING, Code.ILLEGAL_ACTION],
    reply_headers={REPLAYED[0]: "`true` if this answer was already in the log."},
)
def act(call: Call, game_id: str) -> Reply:
    """Answer a prompt.

    The reply holds every event after the prompt's id. Sending the same answer again, however much later,
    appends nothing and succeeds.
    """
    if "cards" in call.body:
        call.body["cards"] = tuple(call.body["cards"])
    update, replayed = call.services.playing.act(call.who, game_id, Action(**call.body), call.received_ms)
    return Reply(update, headers=[REPLAYED] * replayed)


@route("POST", "/v1/games/{game_id}/concede", Update, errors=[Code.NOT_PLAYING])
def concede(call: Call, game_id: str) -> Json:
    """Give up, and be eliminated."""
    return call.services.updates.update_for(
        call.who, call.services.playing.concede(call.who, game_id, call.received_ms)
    )


@route("POST", "/v1/games/{game_id}/back", Update, errors=[Code.NOT_PLAYING])
def come_back(call: Call, game_id: str) -> Json:
    """Stop being away."""
    return call.services.updates.update_for(
        call.who, call.services.playing.come_back(call.who, game_id, call.received_ms)
    )


@route(
    "GET",
    "/v1/games/{game_id}",
    View,
    query=queries.ViewQuery,
    errors=[Code.HISTORY_CHANGED, Code.LIMIT_REACHED],
    request_headers={"If-None-Match": "The `ETag` of the view that the client has."},
    reply_headers={"ETag": "Weak: it leaves out `server_time_ms`."},
    also=[(304, "The view has not changed.", False)],
)
def get_view(call: Call, game_id: str) -> Reply:
    """Show a game, now or at a past event.

    When staff see cards of a running game, the read is noted in its annex.
    """
    view = call.services.reading.read_view(call.who, game_id, _cards_asked(call), call.query.get("at"))
    tag = digest({**view, "server_time_ms": None})[:32]
    return unless_held(call, tag, Reply(view, headers=[("Cache-Control", "private, no-cache")]))


@route(
    "GET",
    "/v1/games/{game_id}/events",
    Update,
    query=queries.EventsQuery,
    errors=[Code.HISTORY_CHANGED, Code.LIMIT_REACHED],
)
def get_events(call: Call, game_id: str) -> Json:
    """Get the events after a cursor, waiting for one if asked to.

    A game that is over is answered at once, since nothing more can come.
    """
    services, after, after_hash = call.services, call.query["after"], call.query.get("after_hash")
    game = services.games.read(game_id)
    if call.query["wait_ms"] and after == game.state.version and not game.state.over:
        services.reading.check_reader(call.who, game, _cards_asked(call), after, after_hash)
        game, after_hash = wait_for_news(call, game, call.query["wait_ms"]), game.receipt["hash"]
    return services.reading.read_events(call.who, game, _cards_asked(call), after, after_hash)


@route(
    "GET",
    "/v1/games/{game_id}/stream",
    None,
    media_type="text/event-stream",
    query=queries.StreamQuery,
    ticket=True,
    errors=[Code.HISTORY_CHANGED],
    request_headers={"Last-Event-ID": "Overrides `after` and `after_hash`."},
    also=[(204, "The game is over and the client has every event. Do not reconnect.", False)],
)
def stream_game(call: Call, game_id: str) -> Reply:
    """Follow a game as server-sent events.

    Each `update` event has the view's version as its `id` and an Update as its `data`. The first comes at
    once, and a comment every 15 s shows that the line is alive. The stream ends after the game does. A
    `problem` event, with a Problem as its `data`, says why it ends early. After any other end, reconnect.
    """
    cursor = call.query
    if last_id := call.environ.get("HTTP_LAST_EVENT_ID"):
        try:
            cursor = validated(queries.Cursor, {"after": last_id})
        except Refusal:
            raise invalid("/Last-Event-ID", "Must be the id of an update.") from None
    game = call.services.games.read(game_id)
    call.services.reading.check_reader(
        call.who, game, reading.CardsAsked(), cursor["after"], cursor.get("after_hash")
    )
    if game.state.over and cursor["after"] == game.state.version:
        return Reply(status=204)
    headers = [("Cache-Control", "no-cache, no-store, no-transform"), ("X-Accel-Buffering", "no")]
    return Reply(Stream(call, game, cursor["after"]), headers=headers)


@route("POST", "/v1/games/{game_id}/tickets", Ticket, status=201)
def create_stream_ticket(call: Call, game_id: str) -> Json:
    """Get a ticket that opens this game's stream for the next minute, with no header."""
    assert call.caller
    own_sight(call.who, call.services.games.get(game_id).state)
    return call.services.tickets.issue_ticket(call.caller, game_id)
