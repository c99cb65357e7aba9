"""openapi.yaml, generated from the routes and their marshmallow schemas. `make openapi` writes it."""

import inspect
import re
import sys
from importlib.metadata import version
from itertools import groupby
from typing import Any

import orjson
import yaml
from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema

from ninelives.events.chain import Json
from ninelives.events.codec import ANNEX, GAME
from ninelives.service.api import examples, problems
from ninelives.service.api.catalogue import ROUTES
from ninelives.service.api.gateway import REPLAYED
from ninelives.service.api.intake import MAX_IDEMPOTENCY_KEY_CHARS
from ninelives.service.api.routing import JSON, Route
from ninelives.service.api.schemas.common import Problem
from ninelives.service.api.schemas.events import data_schema, secret_schema
from ninelives.service.api.schemas.kinds import Reply, Request
from ninelives.service.api.schemas.people import WebhookMessage
from ninelives.service.directory.accounts import Role
from ninelives.service.refusals import Code

_ABOUT = """\
An unofficial Exploding Kittens server. Two ideas carry the API:

1. Every decision is a prompt, and every action names the prompt that it answers. A seat answers a prompt
   once at most, so any action can safely be sent again.
2. Everything that reports a change returns an Update: the events after a cursor, and the view they lead to.

A client needs no rules: `view.you.actions` lists what it may do. Later releases add fields, enum values and
event types, so ignore those that you do not know. Times and durations are milliseconds.

Every error is a Problem with one of these codes. Where several fit, the first is given.

| Status | `code` | When |
| --- | --- | --- |
"""
_TAGS = {
    "players": "Signing up, and one's own name and tokens.",
    "lobbies": "Getting to a table.",
    "play": "Acting in a game, and following it.",
    "lists": "Lobbies, games, histories and standings.",
    "audit": "Records, and what staff may do to a game.",
    "disputes": "Complaints, their evidence and their rulings.",
    "apps": "For an app's own back end, with an `app` key.",
    "operations": "Health, metrics and this document.",
}


def document() -> Json:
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
    for route in ROUTES:
        if route.documented:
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
    message = {"required": True, "content": {JSON: {"schema": _reference(plugin, WebhookMessage)}}}
    found: Json = orjson.loads(orjson.dumps(spec.to_dict()))
    found["webhooks"] = {
        "message": {
            "post": {
                "operationId": "receive_webhook",
                "summary": "What an app's webhook is sent, signed as Standard Webhooks says.",
                "tags": ["apps"],
                "security": [],
                "requestBody": message,
                "responses": {"204": {"description": "Any 2xx acknowledges the message."}},
            }
        }
    }
    _finish_components(found["components"], event_types)
    return found


def as_yaml() -> str:
    notice = "# Generated from the marshmallow schemas by `make openapi`. Do not edit.\n"
    return notice + yaml.safe_dump(
        orjson.loads(orjson.dumps(document())), sort_keys=False, allow_unicode=True, width=110
    )


def _name_of(schema: Any) -> str:
    return str((schema if isinstance(schema, type) else type(schema)).__name__)


def _reference(plugin: MarshmallowPlugin, schema: type[Schema]) -> Json:
    assert plugin.converter
    found: Json = plugin.converter.resolve_nested_schema(schema)  # type: ignore[no-untyped-call]
    return found


def _finish_components(components: Json, event_types: Json) -> None:
    schemas = components["schemas"]
    for kind in (*_subclasses(Request), *_subclasses(Reply)):
        if (found := schemas.get(kind.__name__)) is None:
            continue
        if kind.__doc__:
            found["description"] = inspect.cleandoc(kind.__doc__)
        if issubclass(kind, Reply):
            # Later releases add fields, which must not make a reply invalid.
            found.pop("additionalProperties", None)
    for name, example in examples.of_schemas().items():
        schemas[name]["examples"] = [example]
    schemas["Event"]["x-event-types"] = event_types
    components["schemas"] = dict(sorted(schemas.items()))
    components["examples"] = {code.value: {"value": examples.of_problem(code)} for code in Code}


def _subclasses(kind: type[Any]) -> list[type[Any]]:
    return [each for direct in kind.__subclasses__() for each in (direct, *_subclasses(direct))]


def _operation(route: Route) -> Json:
    summary, _, description = inspect.cleandoc(route.handler.__doc__ or "").partition("\n\n")
    if route.roles and len(route.roles) < len(Role):
        roles = " or ".join(f"`{role}`" for role in sorted(route.roles))
        description = f"{description}\n\nFor the role {roles}.".strip()
    operation: Json = {"operationId": route.handler.__name__, "tags": [route.tag], "summary": summary}
    if description:
        operation["description"] = description
    if route.roles is None or route.ticket:
        operation["security"] = [{"token": []}, {}] if route.ticket else []
    if parameters := _parameters(route):
        operation["parameters"] = parameters
    if route.body:
        required = any(field.required for field in route.body().fields.values())
        operation["requestBody"] = {"required": required, "content": {JSON: {"schema": route.body}}}
    operation["responses"] = _successes(route) | _failures(route)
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
        headers[REPLAYED[0]] = "`true` if this key had been used before."
    shape = route.reply or {"type": "object" if route.media_type == JSON else "string"}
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
    """The errors that a route can give."""
    codes = {Code.MALFORMED_REQUEST, Code.INTERNAL_ERROR, Code.UNAVAILABLE, *route.errors}
    if route.roles or route.limit:
        codes.add(Code.RATE_LIMITED)
    if route.roles:
        codes.add(Code.UNAUTHENTICATED)
    if route.roles and len(route.roles) < len(Role):
        codes.add(Code.FORBIDDEN)
    if route.method != "GET":
        codes |= {Code.TOO_LARGE, Code.MALFORMED_JSON}
    if route.method != "GET" or route.query:
        codes.add(Code.INVALID_REQUEST)
    if "{" in route.path:
        codes.add(Code.NOT_FOUND)
    if "{game_id}" in route.path:
        codes |= {Code.FORBIDDEN, Code.GAME_DAMAGED}
    return codes


def _failures(route: Route) -> Json:
    codes = codes_of(route)
    responses: Json = {}
    ordered = sorted((code for code in Code if code in codes), key=lambda code: problems.KINDS[code].status)
    for status, group in groupby(ordered, key=lambda code: problems.KINDS[code].status):
        names = [code.value for code in group]
        content = {
            "schema": Problem,
            "examples": {name: {"$ref": f"#/components/examples/{name}"} for name in names},
        }
        responses[str(status)] = {
            "description": ", ".join(f"`{name}`" for name in names),
            "content": {problems.MEDIA_TYPE: content},
        }
    return responses


if __name__ == "__main__":
    sys.stdout.write(as_yaml())
