"""Blocks, reports, suspensions and locked names."""

from functools import partial

from flask import Blueprint, g

from ninelives.events.chain import Json
from ninelives.projections.stored.generation import by_time
from ninelives.projections.stored.model import Page, next_cursor
from ninelives.service.accounts.accounts import PLAYERS, STAFF, Account, Role
from ninelives.service.accounts.names import names_of
from ninelives.service.accounts.rates import Stored
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import paging_of
from ninelives.service.api.schemas import moderation, queries, requests
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.moderation import ModeratedPlayer, Report
from ninelives.service.refusals import Code, invalid
from ninelives.service.webhooks.news import Item
from ninelives.service.webhooks.webhooks import Topic

bp = Blueprint("moderation", __name__)
for_reviewers = partial(Operation, roles=[*STAFF, Role.APP])
for_moderators = partial(Operation, ModeratedPlayer, roles=[Role.OPERATOR, Role.APP])


def _player(player_id: str) -> Account:
    return services.players.known_to(g.who, player_id)


@bp.put("/v1/me/blocks/<player_id>")
@Operation(None, status=204, roles=PLAYERS, errors=[Code.LIMIT_REACHED])
def block_player(player_id: str) -> None:
    """Block a player, so that neither of us can sit down with the other.

    In a lobby that we share, they are removed if I am its host, and otherwise I leave.
    """
    if _player(player_id).id == g.who.id:
        raise invalid("/player_id", "Must be another player.")
    services.blocks.block(g.who.id, player_id, g.received_ms)
    services.waits.after_block(g.who.id, player_id)


@bp.delete("/v1/me/blocks/<player_id>")
@Operation(None, status=204, roles=PLAYERS)
def unblock_player(player_id: str) -> None:
    """Unblock a player. It succeeds whether or not they were blocked."""
    services.blocks.unblock(g.who.id, player_id)


@bp.get("/v1/me/blocks")
@Operation(page_of(moderation.Block), query=queries.PageQuery, roles=PLAYERS)
def list_my_blocks(query: Json) -> Json:
    """List the players whom I have blocked, oldest first."""
    paging, blocked = paging_of(query), services.blocks.held(g.who.id)
    placed = {by_time(at_ms, player_id): player_id for player_id, at_ms in blocked.items()}
    rest = sorted(place for place in placed if place > (paging.cursor or ""))
    player_ids = [placed[place] for place in rest[: paging.limit]]
    names = names_of(services.accounts, player_ids)
    items = [{"player_id": each, "name": names[each], "blocked_ms": blocked[each]} for each in player_ids]
    return Page(items, next_cursor(rest, paging))._asdict()


@bp.post("/v1/reports")
@Operation(
    Report,
    status=201,
    body=requests.NewReport,
    stores=Stored.COMPLAINTS,
    roles=PLAYERS,
    creates=True,
    errors=[Code.NOT_FOUND, Code.LIMIT_REACHED, Code.GAME_DAMAGED],
)
def report_player(body: Json) -> Json:
    """Report a player to staff and to our app."""
    report = services.reports.file(
        g.who, body["player_id"], body.get("game_id"), body["reason"], g.reservation
    )
    if report.app_id:
        data = {"report_id": report.id, "player_id": report.player_id, "game_id": report.game_id}
        services.outbox.send(report.app_id, [Item(report.id, Topic.REPORT_OPENED, report.created_ms, data)])
    # A replay must not show the reporter what moderators have written since.
    return services.reports.shown(report) | {"closing": None}


@bp.get("/v1/reports")
@for_reviewers(page_of(Report), query=queries.ReportsQuery)
def list_reports(query: Json) -> Json:
    """List reports, oldest first. Staff get all, and an app or a confined key that app's."""
    return services.reports.queue(g.who, query["status"] == "closed", paging_of(query))._asdict()


@bp.post("/v1/reports/<report_id>/close")
@for_reviewers(Report, body=requests.ReportClosing, errors=[Code.ALREADY_RULED])
def close_report(report_id: str, body: Json) -> Json:
    """Take a report off the queue. Sending the same again succeeds."""
    return services.reports.shown(
        services.reports.close(g.who, report_id, body.get("outcome"), body.get("note"))
    )


@bp.get("/v1/suspensions")
@for_reviewers(page_of(moderation.SuspendedPlayer), query=queries.PageQuery)
def list_suspensions(query: Json) -> Json:
    """List who is suspended now, latest first. Staff get all, and an app or a confined key that app's."""
    return services.suspended_players.page(g.who.app_id, paging_of(query))._asdict()


@bp.get("/v1/players/<player_id>/moderation")
@for_reviewers(ModeratedPlayer)
def get_player_moderation(player_id: str) -> Json:
    """Show whether a player is suspended, and what each moderator has done to them."""
    return services.moderation.shown(_player(player_id).id)


@bp.patch("/v1/players/<player_id>")
@for_moderators(body=requests.Renaming)
def rename_player(player_id: str, body: Json) -> Json:
    """Change a player's name, lock it, or unlock it."""
    name, locked = body.get("name"), body.get("name_locked")
    services.moderation.rename(g.who, _player(player_id), name, locked, body.get("reason"))
    return services.moderation.shown(player_id)


@bp.post("/v1/players/<player_id>/suspend")
@for_moderators(body=requests.NewSuspension)
def suspend_player(player_id: str, body: Json) -> Json:
    """Suspend a player, in place of any suspension that they have.

    They leave their lobbies, tournaments and the rankings, and forfeit their running games. Every route but
    `DELETE /v1/me` answers them with `suspended`.
    """
    services.suspensions.suspend(g.who, _player(player_id), body.get("reason"), body.get("until_ms"))
    return services.moderation.shown(player_id)


@bp.post("/v1/players/<player_id>/reinstate")
@for_moderators(body=requests.Reinstatement)
def reinstate_player(player_id: str, body: Json) -> Json:
    """End a player's suspension. They are ranked again, with the results that they had."""
    services.suspensions.reinstate(g.who, _player(player_id), body.get("reason"))
    return services.moderation.shown(player_id)
