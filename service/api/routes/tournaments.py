"""Tournaments."""

from functools import partial

from flask import Blueprint, Response, g

from ninelives.events.chain import Json
from ninelives.events.terms import Visibility
from ninelives.projections.stored.model import Page
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.accounts.rates import Stored
from ninelives.service.api import callers
from ninelives.service.api.admitting import heavy_read, release_slot
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import one_page, paging_of
from ninelives.service.api.schemas import queries, requests, tournaments
from ninelives.service.api.schemas.audit import Dispute
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.tournaments import Tournament
from ninelives.service.leagues.tournaments.events import Terms
from ninelives.service.leagues.tournaments.repository import Loaded
from ninelives.service.refusals import Code
from ninelives.service.rules.terms import options_for

bp = Blueprint("tournaments", __name__)
LEAST_USUAL_CHECK_IN_MS = 10_000
# A public tournament needs no token.
open_to_all = partial(Operation, roles=None, token_optional=True)


def _shown(loaded: Loaded) -> Json:
    return services.tournament_views.whole(g.who, loaded)


def _read(tournament_id: str) -> tuple[Account | None, Loaded]:
    who = callers.sign_in_if_sent()
    return who, services.tournaments.read(who, tournament_id)


@bp.post("/v1/tournaments")
@Operation(
    Tournament,
    status=201,
    body=requests.NewTournament,
    stores=Stored.TOURNAMENTS,
    roles=[Role.PLAYER, Role.APP],
    creates=True,
    errors=[Code.LIMIT_REACHED],
)
def create_tournament(body: Json) -> Json:
    """Organise a tournament. An organiser who wants to play joins it like anyone else."""
    options = options_for(body.get("options", {}), services.seating.newest_rules)
    terms = Terms(
        organiser_id=g.who.id if g.who.role is Role.PLAYER else g.who.app_id,
        app_id=g.who.app_id,
        rounds=body["rounds"],
        table_size=body["table_size"],
        visibility=body.get("visibility", Visibility.PRIVATE),
        rated=body.get("rated", False),
        label=body.get("label"),
        starts_at_ms=body.get("starts_at_ms"),
        check_in_ms=body.get("check_in_ms", max(options.turn_ms, LEAST_USUAL_CHECK_IN_MS)),
        break_ms=body.get("break_ms", 0),
        options=options,
    )
    return _shown(services.tournaments.create(body["name"], terms, g.reservation))


@bp.get("/v1/tournaments")
@Operation(page_of(tournaments.TournamentSummary), query=queries.TournamentsQuery)
def list_tournaments(query: Json) -> Json:
    """List tournaments, newest first. A player gets the public ones, an app its own, and staff all."""
    page = services.tournaments.listed(g.who, query.get("mine", False), paging_of(query))
    items = [services.tournament_views.summary(g.who, each) for each in page.items]
    return Page(items, page.next_cursor)._asdict()


@bp.get("/v1/tournaments/<tournament_id>")
@open_to_all(Tournament, query=queries.TournamentQuery)
def get_tournament(tournament_id: str, query: Json) -> Json:
    """Show a tournament, its round's tables and its standings. A public one needs no token."""
    return services.tournament_views.whole(*_read(tournament_id), query.get("round"))


@bp.patch("/v1/tournaments/<tournament_id>")
@Operation(Tournament, body=requests.TournamentChange, errors=[Code.NOT_IN_LOBBY, Code.LIMIT_REACHED])
def amend_tournament(tournament_id: str, body: Json) -> Json:
    """Correct a tournament's name or starting time, before its start. For the organiser."""
    name, starts_at_ms = body.get("name"), body.get("starts_at_ms")
    return _shown(services.tournaments.amend(g.who, tournament_id, name, starts_at_ms))


@bp.get("/v1/tournaments/<tournament_id>/rounds")
@open_to_all(page_of(tournaments.TournamentRound))
@heavy_read()
def list_tournament_rounds(tournament_id: str) -> Json:
    """List every round so far, with each table's places, points and ending."""
    _, loaded = _read(tournament_id)
    return one_page(services.tournament_views.rounds(loaded))


@bp.get("/v1/tournaments/<tournament_id>/standings.csv")
@open_to_all(None, media_type="text/csv")
@heavy_read()
def get_tournament_standings_csv(tournament_id: str) -> Response:
    """Get a tournament's standings for a spreadsheet."""
    _, loaded = _read(tournament_id)
    return Response(
        services.tournament_views.csv(loaded),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="standings-{loaded.state.id}.csv"'},
    )


@bp.get("/v1/tournaments/<tournament_id>/record")
@open_to_all(tournaments.TournamentRecord)
@heavy_read()
def get_tournament_record(tournament_id: str) -> Json:
    """Get a tournament's signed chain. Once it is over, this shows the seed behind its seating."""
    return services.tournament_views.record(*_read(tournament_id))


@bp.post("/v1/tournaments/<tournament_id>/join")
@Operation(Tournament, body=requests.Entrant, errors=[Code.NOT_IN_LOBBY, Code.GAME_FULL, Code.LIMIT_REACHED])
def join_tournament(tournament_id: str, body: Json) -> Json:
    """Enter, at any time before the last round is seated. The organising app may enter its players."""
    return _shown(services.tournaments.join(g.who, tournament_id, body.get("player_id")))


@bp.post("/v1/tournaments/<tournament_id>/withdraw")
@Operation(Tournament, body=requests.Entrant, errors=[Code.NOT_PLAYING])
def withdraw_from_tournament(tournament_id: str, body: Json) -> Json:
    """Be seated no more, and keep my points.

    A player whom the organiser names is removed: they forfeit their game, rank last and cannot come back.
    """
    return _shown(services.tournaments.withdraw(g.who, tournament_id, body.get("player_id")))


@bp.post("/v1/tournaments/<tournament_id>/start")
@Operation(Tournament, errors=[Code.NOT_IN_LOBBY, Code.NOT_ENOUGH_PLAYERS])
def start_tournament(tournament_id: str) -> Json:
    """Seat the first round now. The others follow by themselves. For the organiser."""
    release_slot()
    return _shown(services.tournaments.start(g.who, tournament_id))


@bp.post("/v1/tournaments/<tournament_id>/cancel")
@Operation(Tournament, errors=[Code.NOT_PLAYING])
def cancel_tournament(tournament_id: str) -> Json:
    """End a tournament and its running games. For its organiser, its app or an operator."""
    return _shown(services.tournaments.cancel(g.who, tournament_id))


@bp.get("/v1/tournaments/<tournament_id>/disputes")
@Operation(page_of(Dispute), query=queries.DisputesQuery)
def list_tournament_disputes(tournament_id: str, query: Json) -> Json:
    """List the disputes at a tournament's tables, oldest first. For its organiser, its app and staff."""
    own = services.tournaments.require_referee(g.who, tournament_id)
    ruled = query["status"] == "ruled"
    return services.disputes.list_disputes(
        g.who, tournament_id, ruled, paging_of(query), lambda each: each["game_id"] not in own
    )._asdict()
