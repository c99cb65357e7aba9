"""Disputes."""

from flask import Blueprint, g

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import STAFF
from ninelives.service.api.admitting import heavy_read
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.shapes import one_page, paging_of
from ninelives.service.api.schemas import queries, requests
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.evidence import Dispute, DisputeReport
from ninelives.service.refusals import Code

bp = Blueprint("disputes", __name__)


@bp.post("/v1/games/<game_id>/disputes")
@Operation(
    Dispute, status=201, body=requests.NewDispute, creates=True, errors=[Code.NOT_PLAYING, Code.LIMIT_REACHED]
)
def open_dispute(game_id: str, body: Json) -> Json:
    """Dispute an event of my game, during it or afterwards.

    From rules version 2, a referee may open one too. It has no complainant.
    """
    return services.disputes.open_dispute(g.who, game_id, body["seq"], body["reason"], g.reservation)


@bp.get("/v1/games/<game_id>/disputes")
@Operation(page_of(Dispute), query=queries.GameDisputesQuery)
def list_game_disputes(game_id: str, query: Json) -> Json:
    """List a game's disputes. Until it is over, a player sees only their own."""
    return one_page(_asked_for(services.disputes.disputes_of(g.who, game_id), query))


@bp.get("/v1/games/<game_id>/disputes/<dispute_id>")
@Operation(DisputeReport, errors=[Code.LIMIT_REACHED])
@heavy_read()
def get_dispute_report(game_id: str, dispute_id: str) -> Json:
    """Gather the evidence on a dispute."""
    return services.evidence.report(g.who, game_id, dispute_id)


@bp.post("/v1/games/<game_id>/disputes/<dispute_id>/ruling")
@Operation(Dispute, body=requests.NewRuling, errors=[Code.NOT_OVER, Code.ALREADY_RULED])
def rule_on_dispute(game_id: str, dispute_id: str, body: Json) -> Json:
    """Rule on a dispute, once and for all. For referees. Sending the same ruling again succeeds.

    A dispute that was ruled on during play takes one more ruling after the end, to
    void the result. The reply is then a new dispute, which carries it on.
    """
    outcome, note, void = body["outcome"], body["note"], body.get("void", False)
    return services.disputes.rule(g.who, game_id, dispute_id, outcome, note, void)


@bp.get("/v1/disputes")
@Operation(page_of(Dispute), query=queries.AllDisputesQuery, roles=STAFF)
def list_disputes(query: Json) -> Json:
    """List the disputes of every game, oldest first. A key that is confined to an app gets that app's."""
    ruled = query["status"] == "ruled"
    page = services.disputes.list_disputes(g.who, g.who.app_id, ruled, paging_of(query))
    return page._replace(items=_asked_for(page.items, query))._asdict()


def _asked_for(disputes: list[Json], query: Json) -> list[Json]:
    """A client of 1.0 counts on every dispute having a complainant."""
    return [each for each in disputes if query.get("with_staff") or each["seat"] is not None]
