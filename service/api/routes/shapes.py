"""Small translations that several resources share."""

from collections.abc import Iterable

from werkzeug.http import parse_etags

from ninelives.events.chain import Json
from ninelives.events.terms import Options
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.projections.stored.model import Page, Paging
from ninelives.service.accounts.accounts import Account, Token
from ninelives.service.api.routing import Call, Reply


def paging_of(call: Call) -> Paging:
    return Paging(call.query.get("cursor"), call.query["limit"])


def filter_of(call: Call) -> GameFilter:
    named = {"statuses": "status", "player_id": "player_id", "since_ms": "since_ms", "until_ms": "until_ms"}
    return GameFilter(**{field: call.query[name] for field, name in named.items() if name in call.query})


def options_of(call: Call) -> Options:
    return Options(**call.body.get("options", {}))


def one_page(items: Iterable[Json]) -> Json:
    return Page(list(items), None)._asdict()


def unless_held(call: Call, tag: str, reply: Reply) -> Reply:
    """The reply with its weak ETag, or a 304 if the client has it already."""
    headers = [("ETag", f'W/"{tag}"'), *reply.headers]
    if parse_etags(call.environ.get("HTTP_IF_NONE_MATCH")).contains_weak(tag):
        return Reply(status=304, headers=headers)
    return reply._replace(headers=headers)


def shown_account(account: Account) -> Json:
    return {
        name: getattr(account, name)
        for name in ("id", "name", "role", "created_ms", "app_id", "external_id", "live")
    }


def shown_token(call: Call, token: Token) -> Json:
    current = call.caller is not None and token.id == call.caller.token_id
    return {"id": token.id, "name": token.name, "created_ms": token.created_ms, "current": current}
