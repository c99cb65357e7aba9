"""Records, annexes, and what staff do to a game."""

from collections.abc import Iterator

import orjson

from ninelives.events.chain import Json
from ninelives.events.record import Record
from ninelives.events.store.errors import Damaged
from ninelives.projections.state import Status
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.service.accounts.accounts import STAFF
from ninelives.service.api import manners, problems
from ninelives.service.api.routes.shapes import filter_of
from ninelives.service.api.routing import Call, Reply, Routes
from ninelives.service.api.schemas import evidence, queries
from ninelives.service.api.schemas.games import Update
from ninelives.service.refusals import Code

route = Routes("audit")


@route("GET", "/v1/games/{game_id}/record", evidence.Record)
def get_record(call: Call, game_id: str) -> Record:
    """Get the whole of a game that is over, with every secret. For its players, its app and staff."""
    return call.services.reading.read_record(call.who, game_id)


@route("GET", "/v1/games/{game_id}/verdict", evidence.Verdict)
def get_verdict(call: Call, game_id: str) -> Json:
    """Have the server verify the record. To rely on nobody, run `ninelives verify` on it instead."""
    return call.services.reading.read_verdict(call.who, game_id)


@route("GET", "/v1/games/{game_id}/annex", evidence.Annex, errors=[Code.LIMIT_REACHED])
def get_annex(call: Call, game_id: str) -> Json:
    """Show what happened around a game: refused actions, staff reads, disputes and rulings."""
    return call.services.reading.read_annex(call.who, game_id)


@route("GET", "/v1/records", None, media_type="application/x-ndjson", query=queries.RecordsQuery, roles=STAFF)
def export_records(call: Call) -> Reply:
    """Stream the Records of finished games, one a line, latest first.

    A line that is a Problem names a game that could not be given or, as the last line, says why the
    stream stopped short.
    """
    wanted = filter_of(call)
    call.services.projector.catch_up()
    lines = _lines(call, wanted if "status" in call.query else wanted._replace(statuses=[Status.FINISHED]))
    if manners.takes_gzip(call.environ):
        return Reply(manners.gzipped_stream(lines), headers=[("Content-Encoding", "gzip")])
    return Reply(lines)


def _lines(call: Call, wanted: GameFilter) -> Iterator[bytes]:
    try:
        for each in call.services.listing.records(wanted):
            line = (
                problems.problem(problems.damaged(each), call.request_id)
                if isinstance(each, Damaged)
                else each
            )
            yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
    except Exception as error:
        line = problems.problem(problems.refusal_for(error, call.request_id), call.request_id)
        yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


@route("GET", "/v1/signing-keys", evidence.SigningKeys, roles=None)
def list_signing_keys(call: Call) -> Json:
    """List the public keys that have signed receipts here."""
    current = call.services.signer and call.services.signer.key_id
    keys = sorted(call.services.keyring.public_keys().items(), key=lambda each: (each[0] != current, each))
    return {
        "keys": [{"key_id": key_id, "public_key": key, "current": key_id == current} for key_id, key in keys]
    }


@route("POST", "/v1/games/{game_id}/pause", Update, errors=[Code.NOT_PLAYING])
def pause_game(call: Call, game_id: str) -> Json:
    """Stop a running game's clock, for 24 hours at most. For staff."""
    return call.services.updates.update_for(
        call.who, call.services.playing.set_paused(call.who, game_id, True, call.received_ms)
    )


@route("POST", "/v1/games/{game_id}/resume", Update, errors=[Code.NOT_PLAYING])
def resume_game(call: Call, game_id: str) -> Json:
    """Resume a paused game. The open prompt gets back the time that it had left. For staff."""
    return call.services.updates.update_for(
        call.who, call.services.playing.set_paused(call.who, game_id, False, call.received_ms)
    )


@route("POST", "/v1/games/{game_id}/cancel", Update, errors=[Code.NOT_PLAYING])
def cancel_game(call: Call, game_id: str) -> Json:
    """End a lobby or a running game with no winner. For the game's app, or an operator."""
    return call.services.updates.update_for(
        call.who, call.services.playing.cancel(call.who, game_id, call.received_ms)
    )
