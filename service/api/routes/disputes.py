"""Disputes."""

from functools import partial

from flask import Blueprint, g

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import STAFF, Role
from ninelives.service.accounts.rates import Stored
from ninelives.service.api.admitting import heavy_read
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import one_page, paging_of
from ninelives.service.api.schemas import queries, requests
from ninelives.service.api.schemas.audit import Dispute, DisputeReport
from ninelives.service.api.schemas.common import page_of
from ninelives.service.refusals import Code
from ninelives.service.webhooks.news import Item
from ninelives.service.webhooks.webhooks import Topic

bp = Blueprint("disputes", __name__)


@bp.post("/v1/games/<game_id>/disputes")
@Operation(
    Dispute,
    status=201,
    body=requests.NewDispute,
    creates=True,
    stores=Stored.COMPLAINTS,
    errors=[Code.NOT_PLAYING, Code.LIMIT_REACHED],
)
def open_dispute(game_id: str, body: Json) -> Json:
    """Dispute an event of my game, during it or afterwards.

    A referee or the game's app may open one too, except in rules version 1.
    It has no complainant.
    """
    dispute = services.disputes.open_dispute(g.who, game_id, body["seq"], body["reason"], g.reservation)
    state = services.games.get(game_id).state
    if (app_id := state.terms.app_id) and app_id == state.stakes.organiser_id:
        data = {"tournament_id": state.stakes.tournament_id, "game_id": game_id, "dispute_id": dispute["id"]}
        item = Item(f"{game_id}_{dispute['id']}", Topic.TOURNAMENT_DISPUTE, dispute["opened_ms"], data)
        services.outbox.send(app_id, [item])
    return dispute


@bp.get("/v1/games/<game_id>/disputes")
@Operation(page_of(Dispute), query=queries.GameDisputesQuery)
def list_game_disputes(game_id: str, query: Json) -> Json:
    """List a game's disputes. Until it is over, a player sees only their own."""
    return one_page(each for each in services.disputes.disputes_of(g.who, game_id) if _is_wanted(query, each))


@bp.get("/v1/games/<game_id>/disputes/<dispute_id>")
@Operation(DisputeReport, errors=[Code.LIMIT_REACHED])
@heavy_read()
def get_dispute_report(game_id: str, dispute_id: str) -> Json:
    """Gather the evidence on a dispute."""
    return services.evidence.report(g.who, game_id, dispute_id)


@bp.post("/v1/games/<game_id>/disputes/<dispute_id>/ruling")
@Operation(Dispute, body=requests.NewRuling, errors=[Code.NOT_OVER, Code.ALREADY_RULED])
def rule_on_dispute(game_id: str, dispute_id: str, body: Json) -> Json:
    """Rule on a dispute, once and for all. For referees and the game's app. A repeat succeeds.

    A dispute that was ruled on during play takes one more ruling after the end, to
    void the result. The reply is then a new dispute, which carries it on.
    """
    outcome, note, void = body["outcome"], body["note"], body.get("void", False)
    return services.disputes.rule(g.who, game_id, dispute_id, outcome, note, void)


@bp.get("/v1/disputes")
@Operation(page_of(Dispute), query=queries.AllDisputesQuery, roles=[*STAFF, Role.APP])
def list_disputes(query: Json) -> Json:
    """List the disputes of every game, oldest first. An app, or a key confined to one, gets that app's."""
    ruled = query["status"] == "ruled"
    wanted = partial(_is_wanted, query)
    return services.disputes.list_disputes(g.who, g.who.app_id, ruled, paging_of(query), wanted)._asdict()


def _is_wanted(query: Json, dispute: Json) -> bool:
    return bool(query["with_staff"]) or dispute["seat"] is not None
