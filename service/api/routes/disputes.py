"""Disputes."""

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import STAFF
from ninelives.service.api.routes.shapes import one_page, paging_of
from ninelives.service.api.routing import Call, Routes
from ninelives.service.api.schemas import queries, requests
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.evidence import Dispute, DisputeReport
from ninelives.service.refusals import Code

route = Routes("disputes")


@route(
    "POST",
    "/v1/games/{game_id}/disputes",
    Dispute,
    status=201,
    body=requests.NewDispute,
    creates=True,
    errors=[Code.NOT_PLAYING, Code.LIMIT_REACHED],
)
def open_dispute(call: Call, game_id: str) -> Json:
    """Dispute an event of my game, during it or afterwards."""
    return call.services.disputes.open_dispute(
        call.who, game_id, call.body["seq"], call.body["reason"], call.reservation
    )


@route("GET", "/v1/games/{game_id}/disputes", page_of(Dispute))
def list_game_disputes(call: Call, game_id: str) -> Json:
    """List a game's disputes. Until it is over, a player sees only their own."""
    return one_page(call.services.disputes.disputes_of(call.who, game_id))


@route("GET", "/v1/games/{game_id}/disputes/{dispute_id}", DisputeReport, errors=[Code.LIMIT_REACHED])
def get_dispute_report(call: Call, game_id: str, dispute_id: str) -> Json:
    """Gather the evidence on a dispute."""
    return call.services.evidence.report(call.who, game_id, dispute_id)


@route(
    "POST",
    "/v1/games/{game_id}/disputes/{dispute_id}/ruling",
    Dispute,
    body=requests.NewRuling,
    errors=[Code.NOT_OVER, Code.ALREADY_RULED],
)
def rule_on_dispute(call: Call, game_id: str, dispute_id: str) -> Json:
    """Rule on a dispute, once and for all. For staff. Sending the same ruling again succeeds."""
    outcome, note, void = call.body["outcome"], call.body["note"], call.body.get("void", False)
    return call.services.disputes.rule(call.who, game_id, dispute_id, outcome, note, void)


@route("GET", "/v1/disputes", page_of(Dispute), query=queries.DisputesQuery, roles=STAFF)
def list_disputes(call: Call) -> Json:
    """List the disputes of every game, oldest first."""
    return call.services.disputes.list_disputes(call.query["status"] == "ruled", paging_of(call))._asdict()
