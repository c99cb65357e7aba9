"""Records, annexes, and what staff do to a game."""

import zlib
from collections.abc import Iterator

import orjson
from flask import Blueprint, Response, g, stream_with_context
from flask.typing import ResponseReturnValue

from ninelives.events.chain import Json
from ninelives.events.record import Record, with_public_keys
from ninelives.events.store.errors import Damaged
from ninelives.projections.state import OVER
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.service.accounts.accounts import STAFF
from ninelives.service.api import parsing, problems
from ninelives.service.api.admitting import heavy_read
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import filter_of, update_for
from ninelives.service.api.schemas import audit, queries, requests
from ninelives.service.api.schemas.games import Update
from ninelives.service.overload.admission import Priority
from ninelives.service.refusals import Code

bp = Blueprint("audit", __name__)
_NDJSON = "application/x-ndjson"


@bp.get("/v1/games/<game_id>/record")
@Operation(audit.Record)
@heavy_read()
def get_record(game_id: str) -> Record:
    """Get the whole of a game that is over, with every secret. For its players, its app and staff."""
    return services.reading.read_record(g.who, game_id)


@bp.get("/v1/games/<game_id>/verdict")
@Operation(audit.Verdict)
@heavy_read()
def get_verdict(game_id: str) -> Json:
    """Have the server verify the record. To rely on nobody, run `ninelives verify` on it instead."""
    return services.reading.read_verdict(g.who, game_id)


@bp.get("/v1/games/<game_id>/annex")
@Operation(audit.Annex, errors=[Code.LIMIT_REACHED])
@heavy_read()
def get_annex(game_id: str) -> Json:
    """Show what happened around a game: refused actions, staff reads, disputes and rulings."""
    return services.reading.read_annex(g.who, game_id)


@bp.get("/v1/records")
@Operation(None, media_type=_NDJSON, query=queries.RecordsQuery, roles=STAFF)
def export_records(query: Json) -> ResponseReturnValue:
    """Stream the Records of games that are over, one a line, latest first.

    A line that is a Problem names a game that could not be given or, as the last line, says why the
    stream stopped short.
    """
    wanted = filter_of(query)._replace(app_id=g.who.app_id)
    with heavy_read():
        services.projector.catch_up()
    wanted = wanted if "status" in query else wanted._replace(statuses=tuple(OVER))
    lines = stream_with_context(_lines(wanted))
    if parsing.takes_gzip():
        return Response(_gzipped(lines), content_type=_NDJSON, headers={"Content-Encoding": "gzip"})
    return Response(lines, content_type=_NDJSON)


def _gzipped(chunks: Iterator[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(level=3, wbits=31)
    yield from filter(None, map(packer.compress, chunks))
    yield packer.flush()


def _lines(wanted: GameFilter) -> Iterator[bytes]:
    try:
        records, public_keys = services.listing.records(wanted), services.keyring.public_keys().values()
        while True:
            # A turn for each, and none held while the client reads. Once begun, it is not turned away.
            with heavy_read(patient=True):
                if (each := next(records, None)) is None:
                    return
                line = (
                    problems.problem(problems.damaged(each), g.request_id)
                    if isinstance(each, Damaged)
                    else with_public_keys(each, public_keys)
                )
            yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
    except Exception as error:
        line = problems.problem(problems.refusal_for(error, g.request_id), g.request_id)
        yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


@bp.get("/v1/signing-keys")
@Operation(audit.SigningKeys, roles=None)
def list_signing_keys() -> Json:
    """List the public keys that have signed receipts here."""
    current = services.signer and services.signer.key_id
    keys = sorted(services.keyring.public_keys().items(), key=lambda each: (each[0] != current, each))
    return {
        "keys": [{"key_id": key_id, "public_key": key, "current": key_id == current} for key_id, key in keys]
    }


@bp.post("/v1/games/<game_id>/pause")
@Operation(Update, errors=[Code.NOT_PLAYING], priority=Priority.ANSWER)
def pause_game(game_id: str) -> Json:
    """Stop a running game's clock, for 24 hours at most. For staff, or its tournament's organiser."""
    return update_for(services.playing.set_paused(g.who, game_id, True, g.received_ms))


@bp.post("/v1/games/<game_id>/resume")
@Operation(Update, errors=[Code.NOT_PLAYING])
def resume_game(game_id: str) -> Json:
    """Resume a paused game. The open prompt gets back the time that it had left. For referees."""
    return update_for(services.playing.set_paused(g.who, game_id, False, g.received_ms))


@bp.post("/v1/games/<game_id>/forfeit")
@Operation(Update, body=requests.Forfeit, errors=[Code.NOT_PLAYING])
def forfeit_seat(game_id: str, body: Json) -> Json:
    """Put a seat out of a running game. For staff, the game's app, or its tournament's organiser.

    The log names who did it. A referee's forfeit also ends a pause. Rules version 1 has no forfeit.
    """
    return update_for(services.playing.forfeit(g.who, game_id, body["seat"], g.received_ms))


@bp.post("/v1/games/<game_id>/cancel")
@Operation(Update, errors=[Code.NOT_PLAYING])
def cancel_game(game_id: str) -> Json:
    """End a lobby or a running game with no winner. For the game's app, or an operator."""
    return update_for(services.playing.cancel(g.who, game_id, g.received_ms))
