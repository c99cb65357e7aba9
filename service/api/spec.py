"""The OpenAPI document, generated from an application's operations and their marshmallow schemas."""

import inspect
import re
from collections.abc import Collection
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import orjson
from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from flask import Flask
from marshmallow import Schema

from ninelives.events.chain import Json
from ninelives.events.codec import ANNEX, GAME
from ninelives.service.accounts.accounts import Role
from ninelives.service.api import examples, problems
from ninelives.service.api.callers import MAX_IDEMPOTENCY_KEY_CHARS
from ninelives.service.api.operations import JSON, REPLAYED, Operation, View, operation_of
from ninelives.service.api.schemas.common import Problem
from ninelives.service.api.schemas.events import data_schema, secret_schema
from ninelives.service.api.schemas.following import Notice
from ninelives.service.api.schemas.reply_fields import Reply
from ninelives.service.api.schemas.webhooks import MESSAGES
from ninelives.service.refusals import Code
from ninelives.service.webhooks.webhooks import Topic

_ABOUT = """\
An unofficial Exploding Kittens server. Two ideas carry the API:

1. Every decision is a prompt, and every action names the prompt that it answers. A seat answers a prompt
   once at most, so any action can safely be sent again.
2. Everything that reports a change returns an Update: the events after a cursor, and the view they lead to.

A client needs no rules: `view.you.actions` lists what it may do. Later releases add fields, enum values and
event types, so ignore those that you do not know. Times and durations are milliseconds. In a request, a
null or an empty list is the same as leaving the field out.

Every error is a Problem with one of these codes. Where several fit, the first is given.

| Status | `code` | When |
| --- | --- | --- |
"""
_TAGS = {
    "players": "Signing up, and one's own name and tokens.",
    "lobbies": "Getting to a table.",
    "play": "Acting in a game, and following it.",
    "following": "A player's own stream, presence, and games to watch.",
    "lists": "Lobbies, games, histories and standings.",
    "audit": "Records, and what staff may do to a game.",
    "disputes": "Complaints, their evidence and their rulings.",
    "apps": "For an app's own back end, with an `app` key.",
    "webhooks": "What the server sends to an app. These are not routes to call.",
    "catalogue": "The words of the game.",
    "ledger": "The signed log of all games, and proofs from it.",
    "tournaments": "Tournaments: entering, rounds and standings.",
    "ratings": "Ratings, and how each player came by theirs.",
    "moderation": "Blocks, reports, suspensions and locked names.",
    "operations": "Health, metrics and this document.",
}
_UNDECLARED: Json = {JSON: {"type": "object"}}
# OpenAPI 3.1 cannot describe a stream. By convention, its schema is that of each event.
# By the route's reply: that schema's name, what its `id` is, and the data of each kind of event.
_STREAMS = {
    "Update": (
        "StreamEvent",
        "On an update: the view's version.",
        {"update": "Update", "problem": "Problem", "presence": "Presence"},
    ),
    "GameSummary": (
        "PlayerStreamEvent",
        "The cursor to reconnect with.",
        {"game": "GameSummary", "notice": "Notice", "problem": "Problem"},
    ),
}
_WEBHOOK_HEADERS = {
    "webhook-id": "The same on every attempt at one message.",
    "webhook-timestamp": "The time of this attempt, in seconds.",
    "webhook-signature": "Made with the webhook's secret.",
}


@dataclass(frozen=True, kw_only=True)
class Route(Operation):
    """An operation, and where the application serves it."""

    method: str
    path: str
    tag: str
    view: View


def routes_of(app: Flask) -> list[Route]:
    found = []
    for rule in app.url_map.iter_rules():
        if operation := operation_of(view := app.view_functions[rule.endpoint]):
            (method,) = set(rule.methods or ()) - {"HEAD"}
            path, blueprint = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), rule.endpoint.partition(".")[0]
            tag = blueprint if blueprint in _TAGS else "operations"
            found.append(Route(**vars(operation), method=method, path=path, tag=tag, view=view))
    return found


def document(app: Flask) -> Json:
    plugin = MarshmallowPlugin(schema_name_resolver=_name_of)
    about = _ABOUT + "".join(
        f"| {kind.status} | `{code}` | {kind.when} |\n" for code, kind in problems.KINDS.items()
    )
    spec = APISpec(
        "Nine Lives",
        version("ninelives"),
        "3.1.0",
        [plugin],
        info={"description": about, "license": {"name": "MIT", "identifier": "MIT"}},
        servers=[{"url": "/"}],
        security=[{"token": []}],
        tags=[{"name": name, "description": words} for name, words in _TAGS.items()],
    )
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for name, cursor, kinds_sent in _STREAMS.values():
        spec.components.schema(name, _stream_event(cursor, kinds_sent))
    spec.components.schema("Notice", schema=Notice)
    routes = [route for route in routes_of(app) if route.documented]
    failures = {
        _failure_name(codes): codes for route in routes for codes in _by_status(codes_of(route)).values()
    }
    for name, codes in sorted(failures.items()):
        spec.components.response(name, _failure(codes))
    for route in routes:
        spec.path(route.path, operations={route.method.lower(): _operation(route)})
    kinds: Json = {**GAME.types, **ANNEX.types}
    event_types = {
        name: {
            part: _reference(plugin, schema)["$ref"]
            for part, schema in (("data", data_schema(kind)), ("secret", secret_schema(kind)))
            if schema
        }
        for name, kind in kinds.items()
    }
    webhooks = {topic.value: {"post": _webhook(plugin, topic)} for topic in Topic}
    found: Json = orjson.loads(orjson.dumps(spec.to_dict()))
    found["webhooks"] = webhooks
    assert plugin.converter
    _finish_components(found["components"], [kind for kind, *_ in plugin.converter.refs], event_types)
    return found


def _stream_event(cursor: str, kinds: dict[str, str]) -> Json:
    return {
        "type": "object",
        "description": "One server-sent event. Read these with a library for that, and not a generated call.",
        "properties": {
            "event": {"type": "string", "x-extensible-enum": list(kinds)},
            "id": {"type": "string", "description": cursor},
            "retry": {"type": "integer", "description": "Milliseconds to wait before reconnecting."},
            "data": {
                "type": "string",
                "contentMediaType": JSON,
                "contentSchema": {
                    "anyOf": [{"$ref": f"#/components/schemas/{name}"} for name in kinds.values()]
                },
            },
        },
        "required": ["event", "data"],
    }


def _name_of(schema: Any) -> str:
    return str((schema if isinstance(schema, type) else type(schema)).__name__)


def _reference(plugin: MarshmallowPlugin, schema: type[Schema]) -> Json:
    assert plugin.converter
    found: Json = plugin.converter.resolve_nested_schema(schema)  # type: ignore[no-untyped-call]
    return found


def _finish_components(components: Json, kinds: list[type[Schema]], event_types: Json) -> None:
    schemas = components["schemas"]
    for kind in kinds:
        found = schemas[kind.__name__]
        if kind.__doc__:
            found["description"] = inspect.cleandoc(kind.__doc__)
        if issubclass(kind, Reply):
            # Later releases add fields, which must not make a reply invalid.
            found.pop("additionalProperties", None)
    for field in (each for schema in schemas.values() for each in schema.get("properties", {}).values()):
        # Both forms allow any value. From the first, Dart's generator makes a map that throws on a null.
        if field.get("additionalProperties") == {}:
            field["patternProperties"] = {"": field.pop("additionalProperties")}
    for name, example in examples.of_schemas().items():
        schemas[name]["examples"] = [example]
    schemas["Event"]["x-event-types"] = event_types
    components["schemas"] = dict(sorted(schemas.items()))
    components["examples"] = {code.value: {"value": examples.of_problem(code)} for code in Code}


def _operation(route: Route) -> Json:
    summary, _, description = inspect.cleandoc(route.view.__doc__ or "").partition("\n\n")
    if route.roles and len(route.roles) < len(Role):
        roles = " or ".join(f"`{role}`" for role in sorted(route.roles))
        description = f"{description}\n\nFor the role {roles}.".strip()
    operation: Json = {"operationId": route.view.__name__, "tags": [route.tag], "summary": summary}
    if description:
        operation["description"] = description
    if route.ticket or route.token_optional:
        operation["security"] = [{"token": []}, {}]
    elif route.roles is None:
        operation["security"] = []
    if parameters := _parameters(route):
        operation["parameters"] = parameters
    if route.body:
        required = bool(route.body().validate({}))
        operation["requestBody"] = {"required": required, "content": {JSON: {"schema": route.body}}}
    operation["responses"] = _successes(route) | {
        str(status): _failure_name(codes) for status, codes in _by_status(codes_of(route)).items()
    }
    return operation


def _parameters(route: Route) -> list[Json]:
    text = {"type": "string"}
    found: list[Json] = [
        {"in": "path", "name": name, "schema": text} for name in re.findall(r"{(\w+)}", route.path)
    ]
    if route.query:
        found.append({"in": "query", "schema": route.query})
    found += [
        {"in": "header", "name": name, "description": words, "schema": text}
        for name, words in route.request_headers.items()
    ]
    if route.creates:
        words = "Makes a retry safe: for 24 hours, the same caller, key and body get the same result."
        schema = {**text, "minLength": 1, "maxLength": MAX_IDEMPOTENCY_KEY_CHARS}
        found.append({"in": "header", "name": "Idempotency-Key", "description": words, "schema": schema})
    return found


def _successes(route: Route) -> Json:
    headers = dict(route.reply_headers)
    if route.creates:
        headers[REPLAYED] = "`true` if this key had been used before."
    shape = route.reply or _UNDECLARED.get(route.media_type, {"type": "string"})
    if route.media_type == "text/event-stream":
        shape = _STREAMS[_name_of(route.reply)][0]
    responses: Json = {}
    for status, words, has_body in [(route.status, "Success.", route.status != 204), *route.also]:
        response = responses[str(status)] = {"description": words}
        if headers:
            response |= {
                "headers": {
                    name: {"description": each, "schema": {"type": "string"}}
                    for name, each in headers.items()
                }
            }
        if has_body:
            response |= {"content": {route.media_type: {"schema": shape}}}
    return responses


def codes_of(route: Route) -> set[Code]:
    """Lists the errors that a route can give."""
    codes = {Code.MALFORMED_REQUEST, Code.INTERNAL_ERROR, Code.UNAVAILABLE, *route.errors}
    if route.roles or route.limit or route.token_optional:
        codes.add(Code.RATE_LIMITED)
    if route.roles or route.token_optional:
        codes.add(Code.UNAUTHENTICATED)
    if (Role.PLAYER in (route.roles or ()) and not route.if_suspended) or route.token_optional:
        codes.add(Code.SUSPENDED)
    if route.roles and len(route.roles) < len(Role):
        codes.add(Code.FORBIDDEN)
    if route.method != "GET":
        codes |= {Code.TOO_LARGE, Code.MALFORMED_JSON}
    if route.method != "GET" or route.query:
        codes.add(Code.INVALID_REQUEST)
    if "{" in route.path:
        codes.add(Code.NOT_FOUND)
    if "{game_id}" in route.path or "{tournament_id}" in route.path:
        codes |= {Code.FORBIDDEN, Code.GAME_DAMAGED}
    return codes


def _by_status(codes: Collection[Code]) -> dict[int, list[Code]]:
    found: dict[int, list[Code]] = {}
    for code in Code:
        if code in codes:
            found.setdefault(problems.KINDS[code].status, []).append(code)
    return dict(sorted(found.items()))


def _failure_name(codes: list[Code]) -> str:
    return "Or".join(code.title().replace("_", "") for code in codes)


def _failure(codes: list[Code]) -> Json:
    """Describes the response of every route that has just these codes under their status."""
    shown = {code.value: {"$ref": f"#/components/examples/{code}"} for code in codes}
    response: Json = {
        "description": ", ".join(f"`{code}`" for code in codes),
        "content": {problems.MEDIA_TYPE: {"schema": Problem, "examples": shown}},
    }
    if {Code.RATE_LIMITED, Code.UNAVAILABLE} & set(codes):
        wait = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}
        response["headers"] = {"Retry-After": wait}
    return response


def _webhook(plugin: MarshmallowPlugin, topic: Topic) -> Json:
    schema = _reference(plugin, MESSAGES[topic])
    return {
        "operationId": f"receive_{topic.name.lower()}",
        "summary": MESSAGES[topic].__doc__,
        "description": "Sent at least once, in no promised order, and signed as Standard Webhooks says.",
        # Under a tag that routes have too, openapi-generator writes these over that tag's client class.
        "tags": ["webhooks"],
        "security": [],
        "parameters": [
            {
                "in": "header",
                "name": name,
                "description": words,
                "required": True,
                "schema": {"type": "string"},
            }
            for name, words in _WEBHOOK_HEADERS.items()
        ],
        "requestBody": {"required": True, "content": {JSON: {"schema": schema}}},
        "responses": {"204": {"description": "Any 2xx acknowledges the message."}},
    }
