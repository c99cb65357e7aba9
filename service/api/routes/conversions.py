"""Conversions between requests or replies and the use cases' values, which several resources share."""

from collections.abc import Iterable
from dataclasses import replace

from flask import Response, g, make_response, request
from flask.typing import ResponseReturnValue
from marshmallow import Schema

from ninelives.events.chain import Json
from ninelives.events.game import NO_STAKES
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.projections.stored.model import Page, Paging
from ninelives.service.accounts.accounts import Account, Token
from ninelives.service.api import callers, parsing
from ninelives.service.api.admitting import reading_after
from ninelives.service.api.current import services
from ninelives.service.games.games import Game
from ninelives.service.refusals import Refusal, invalid
from ninelives.service.rules.commands import Create, Join
from ninelives.service.rules.terms import options_for


def paging_of(query: Json) -> Paging:
    return Paging(query.get("cursor"), query["limit"])


def filter_of(query: Json) -> GameFilter:
    named = {"statuses": "status"} | {name: name for name in ("player_id", "since_ms", "until_ms", "label")}
    return GameFilter(**{field: query[name] for field, name in named.items() if name in query})


def terms_of(body: Json, seats: int) -> Create:
    """Reads the terms of a table with nobody at it yet. `seats` is its size unless the body gives one."""
    named = {name: body[name] for name in ("visibility", "seed_hash") if name in body}
    stakes = replace(NO_STAKES, rated=body.get("rated", False), label=body.get("label"))
    version = body.get("rules_version", services.seating.newest_rules)
    options, seats = options_for(body.get("options", {}), version), body.get("max_players", seats)
    return Create((), seats, options=options, rules_version=version, stakes=stakes, **named)


def join_of(body: Json) -> Join:
    return Join(g.who.id, seed=body.get("seed"), seed_hash=body.get("seed_hash"))


def resumed(query: Json, schema: type[Schema]) -> Json:
    """Gives a stream's cursor: the query's, unless a reconnection has sent its last event's id."""
    if not (last_id := request.headers.get("Last-Event-ID")):
        return query
    try:
        return parsing.validated(schema, {"after": last_id})
    except Refusal:
        raise invalid("/Last-Event-ID", "Must be the id of an event of this stream.") from None


def one_page(items: Iterable[Json]) -> Json:
    return Page(list(items), None)._asdict()


def update_for(game: Game) -> Json:
    with reading_after(game, 0, written=True):
        return services.updates.update_for(g.who, game)


def unless_held(tag: str, reply: ResponseReturnValue) -> Response:
    """Gives the reply with its weak ETag, or a 304 if the client has it already."""
    response = make_response(reply)
    response.set_etag(tag, weak=True)
    if request.if_none_match.contains_weak(tag):
        response.status_code, response.data = 304, b""
    return response


def shown_account(account: Account) -> Json:
    return {
        name: getattr(account, name)
        for name in ("id", "name", "role", "created_ms", "app_id", "external_id", "live", "name_locked")
    }


def shown_token(token: Token) -> Json:
    shown = {
        name: getattr(token, name) for name in ("id", "name", "created_ms", "expires_ms", "last_used_ms")
    }
    return {**shown, "current": token.id == g.caller.token_id}


def issued_token(player: Account, body: Json) -> Json:
    players = services.players
    expires_ms = players.expiry(body.get("lifetime_ms"), g.caller)
    token, text = players.issue_token(player, body.get("name"), callers.bearer(), g.reservation, expires_ms)
    return {**shown_token(token), "token": text}
