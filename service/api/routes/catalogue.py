"""The words of the game, for clients to show or translate."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ninelives.events.canonical import digest
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import unless_held
from ninelives.service.api.schemas.catalogue import Catalogue
from ninelives.service.overload.admission import Priority
from ninelives.service.rules.catalogue import catalogue

bp = Blueprint("catalogue", __name__)


@bp.get("/v1/catalogue")
@Operation(
    Catalogue,
    roles=None,
    request_headers={"If-None-Match": "The `ETag` of the catalogue that the client has."},
    also=[(304, "It has not changed.", False)],
    priority=Priority.FOLLOWING,
)
def get_catalogue() -> ResponseReturnValue:
    """Get each card's name and text, a sentence for each event, and a player's wording for each error."""
    words = catalogue()
    return unless_held(digest(words)[:32], (words, {"Cache-Control": "no-cache"}))
