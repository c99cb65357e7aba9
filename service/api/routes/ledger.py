"""The ledger as c2sp.org/tlog-tiles serves a log, and each game's proof."""

import hashlib

from flask import Blueprint, Response, g

from ninelives.events.chain import Json
from ninelives.service.api.admitting import heavy_read, release_slot
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import unless_held
from ninelives.service.api.schemas.audit import Bundle, Ledger, Proofs
from ninelives.service.games.access import require_over, viewer_of
from ninelives.service.ledger.formats.tiles import tile_at
from ninelives.service.refusals import Code, Refusal

bp = Blueprint("ledger", __name__)
_BYTES = "application/octet-stream"


@bp.get("/v1/ledger")
@Operation(Ledger, roles=None)
def get_ledger() -> Json:
    """Describe the ledger: a signed log of every game's creation, deal, ending and later annex heads."""
    return services.ledger.status()


@bp.get("/v1/ledger/checkpoint")
@Operation(None, media_type="text/plain", roles=None)
def get_checkpoint() -> Response:
    """Get the ledger's latest checkpoint. Keep it: every later one must carry on from it."""
    return Response(str(services.ledger.checkpoint()), content_type="text/plain; charset=utf-8")


@bp.get("/v1/ledger/tile/<path:name>")
@Operation(
    None,
    media_type=_BYTES,
    roles=None,
    request_headers={"If-None-Match": "The `ETag` of the tile that the client has."},
    also=[(304, "It has not changed.", False)],
)
def get_tile(name: str) -> Response:
    """Get a tile of hashes, such as `0/x001/234`, or a bundle of entries, such as `entries/000.p/7`."""
    tile = tile_at(f"tile/{name}")
    if tile is None or (content := services.ledger.tile(tile)) is None:
        raise Refusal(Code.NOT_FOUND, "The ledger's latest checkpoint has no such tile.")
    # Not immutable: after `ninelives ledger restart` this URL is another ledger's.
    reply = Response(content, content_type=_BYTES, headers={"Cache-Control": "public, no-cache"})
    return unless_held(hashlib.sha256(content).hexdigest()[:32], reply)


@bp.get("/v1/games/<game_id>/proof")
@Operation(Proofs, errors=[Code.NOT_OVER])
def get_proof(game_id: str) -> Json:
    """Prove that a game's ending, and the latest head of its annex, are in the ledger.

    For anyone who may see the game. It waits a moment for what has only just happened.
    """
    state = services.games.get(game_id).state
    viewer_of(g.who, state)
    if not state.over:
        raise Refusal(Code.NOT_OVER, "The game has no ending to prove yet.")
    if proofs := _proofs(game_id):
        return proofs
    raise Refusal(Code.UNAVAILABLE, "The game's ending is not in the ledger yet. See /v1/ledger.")


@bp.get("/v1/games/<game_id>/bundle")
@Operation(Bundle)
def get_bundle(game_id: str) -> Json:
    """Get a game's record, its proof and my receipts, as one file. For its players, its app and staff."""
    state = services.games.get(game_id).state
    require_over(g.who, state)
    proofs = _proofs(game_id)
    # Read last, since the proof may be of an annex that grew during the wait.
    with heavy_read():
        record = services.reading.read_record(g.who, game_id)
    viewer = viewer_of(g.who, state)
    return {
        **record,
        "proof": proofs,
        "receipts": services.annexes.own_receipts(game_id, record["annex"], viewer),
    }


def _proofs(game_id: str) -> Json | None:
    annex_length = len(services.log.annex(game_id)[0]["events"])
    release_slot()
    return services.ledger.proofs(game_id, annex_length)
