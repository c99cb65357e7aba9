"""Playing and following a game."""

from contextlib import nullcontext

from flask import Blueprint, g
from flask.typing import ResponseReturnValue

from ninelives.events.actions import Action, Answer, Signed
from ninelives.events.canonical import digest
from ninelives.events.chain import Json
from ninelives.service.api.admitting import heavy_read, reading_after
from ninelives.service.api.current import services
from ninelives.service.api.following import GameStream, wait_for_news
from ninelives.service.api.operations import REPLAYED, Operation
from ninelives.service.api.routes.conversions import resumed, unless_held, update_for
from ninelives.service.api.schemas import queries, requests
from ninelives.service.api.schemas.games import Ticket, Update, View
from ninelives.service.games import reading
from ninelives.service.games.access import viewer_of
from ninelives.service.overload.admission import Priority
from ninelives.service.refusals import Code

bp = Blueprint("play", __name__)


def _cards_asked(query: Json) -> reading.CardsAsked:
    return reading.CardsAsked(query.get("seat"), "reveal" in query)


def _take_signature(body: Json) -> Signed | None:
    return Signed(**body.pop("signed")) if "signed" in body else None


def _answer_in(body: Json) -> Answer:
    body["cards"] = tuple(body.get("cards", ())) or None
    think_ms, signed = body.pop("think_ms", None), _take_signature(body)
    return Answer(Action(**body), think_ms, signed)


@bp.post("/v1/games/<game_id>/actions")
@Operation(
    Update,
    body=requests.Action,
    errors=[Code.TOO_LATE, Code.STALE_PROMPT, Code.NOT_PLAYING, Code.ILLEGAL_ACTION],
    reply_headers={REPLAYED: "`true` if this answer was already in the log."},
    priority=Priority.ANSWER,
)
def act(game_id: str, body: Json) -> ResponseReturnValue:
    """Answer a prompt.

    The reply holds every event after the prompt's id. Sending the same answer again, however much later,
    appends nothing and succeeds.
    """
    answer = _answer_in(body)
    action, known = answer.action, services.games.cached(game_id)
    is_past = known and (known.state.prompt is None or action.prompt < known.state.prompt.id)
    with reading_after(known, action.prompt) if known and is_past else nullcontext():
        update, replayed = services.playing.act(g.who, game_id, answer, g.received_ms)
    return (update, {REPLAYED: "true"}) if replayed else update


@bp.post("/v1/games/<game_id>/concede")
@Operation(Update, body=requests.Concession, errors=[Code.NOT_PLAYING], priority=Priority.ANSWER)
def concede(game_id: str, body: Json) -> Json:
    """Give up, and be eliminated."""
    return update_for(services.playing.concede(g.who, game_id, g.received_ms, _take_signature(body)))


@bp.post("/v1/games/<game_id>/back")
@Operation(Update, errors=[Code.NOT_PLAYING, Code.LIMIT_REACHED], priority=Priority.ANSWER)
def come_back(game_id: str) -> Json:
    """Stop being away."""
    return update_for(services.playing.come_back(g.who, game_id, g.received_ms))


@bp.get("/v1/games/<game_id>")
@Operation(
    View,
    query=queries.ViewQuery,
    errors=[Code.HISTORY_CHANGED, Code.LIMIT_REACHED],
    request_headers={"If-None-Match": "The `ETag` of the view that the client has."},
    reply_headers={"ETag": "Weak: it leaves out `server_time_ms`."},
    also=[(304, "The view has not changed.", False)],
    priority=Priority.FOLLOWING,
)
def get_view(game_id: str, query: Json) -> ResponseReturnValue:
    """Show a game, now or at a past event.

    When staff see cards of a running game, the read is noted in its annex.
    """
    with heavy_read() if "at" in query else nullcontext():
        view = services.reading.read_view(g.who, game_id, _cards_asked(query), query.get("at"))
    tag = digest({**view, "server_time_ms": None})[:32]
    return unless_held(tag, (view, {"Cache-Control": "private, no-cache"}))


@bp.get("/v1/games/<game_id>/events")
@Operation(
    Update,
    query=queries.EventsQuery,
    errors=[Code.HISTORY_CHANGED, Code.LIMIT_REACHED],
    priority=Priority.FOLLOWING,
)
def get_events(game_id: str, query: Json) -> Json:
    """Get the events after a cursor, waiting for one if asked to.

    A game that is over is answered at once, since nothing more can come.
    """
    after, after_hash = query["after"], query.get("after_hash")
    game = services.games.read(game_id)
    if query["wait_ms"] and after == game.state.version and not game.state.over:
        services.reading.check_reader(g.who, game, _cards_asked(query), after, after_hash)
        game, after_hash = wait_for_news(game, query["wait_ms"]), game.receipt["hash"]
    with reading_after(game, after):
        update = services.reading.read_events(g.who, game, _cards_asked(query), after, after_hash)
    if query["wait_ms"] and not game.state.over:
        # On a slow link there may be news at every poll, so that none of them waits.
        services.hub.polled(g.who, game_id)
    return update


@bp.get("/v1/games/<game_id>/stream")
@Operation(
    Update,
    media_type="text/event-stream",
    query=queries.StreamQuery,
    ticket=True,
    errors=[Code.HISTORY_CHANGED],
    request_headers={"Last-Event-ID": "Overrides `after` and `after_hash`."},
    also=[(204, "The game is over and the client has every event. Do not reconnect.", False)],
    priority=Priority.FOLLOWING,
)
def stream_game(game_id: str, query: Json) -> ResponseReturnValue:
    """Follow a game as server-sent events.

    Each `update` event has the view's version as its `id` and an Update as its `data`. The first comes at
    once, and a comment every 15 s shows that the line is alive. The stream ends after the game does. A
    `problem` event, with a Problem as its `data`, says why it ends early. After any other end, reconnect.
    If asked for, a `presence` event has a Presence as its `data`.
    """
    cursor = resumed(query, queries.Cursor)
    game = services.games.read(game_id)
    with reading_after(game, cursor["after"]):
        services.reading.check_reader(
            g.who, game, reading.CardsAsked(), cursor["after"], cursor.get("after_hash")
        )
        if game.state.over and cursor["after"] == game.state.version:
            return b"", 204
        return GameStream(game, cursor["after"], query).response()


@bp.post("/v1/games/<game_id>/tickets")
@Operation(Ticket, status=201, priority=Priority.FOLLOWING)
def create_stream_ticket(game_id: str) -> Json:
    """Get a ticket that opens this game's stream for the next minute, with no header."""
    viewer_of(g.who, services.games.get(game_id).state)
    return services.tickets.issue_ticket(g.caller, game_id)
