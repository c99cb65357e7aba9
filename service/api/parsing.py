"""Reading a request's body and query, taken as people send them."""

import codecs
from collections.abc import Iterator
from functools import cache
from typing import Any

import orjson
from flask import request
from marshmallow import Schema, ValidationError

from ninelives.service.refusals import Code, Refusal, invalid

MAX_BODY_BYTES = 16 * 1024
MAX_ERRORS = 20


def read_body() -> bytes | None:
    """None if it is too large."""
    length = request.content_length or 0
    if length > MAX_BODY_BYTES:
        return None
    try:
        body: bytes | None = request.stream.read(length or MAX_BODY_BYTES + 1)
    except Exception:
        body = None
    # A body that never came must not pass for an empty one, which many routes accept.
    if body is None or len(body) < length:
        raise Refusal(Code.MALFORMED_REQUEST, "The body could not be read to its end.")
    return body if len(body) <= MAX_BODY_BYTES else None


def parse_json(body: bytes | None) -> Any:
    """Whatever the content type says, since curl's default says that it is a form."""
    if body is None:
        raise Refusal(Code.TOO_LARGE, f"A body may be {MAX_BODY_BYTES} bytes at most.")
    try:
        if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            body = body.decode("utf-16").encode()
        body = body.removeprefix(codecs.BOM_UTF8)
        return orjson.loads(body) if body.strip() else {}
    except orjson.JSONDecodeError as error:
        raise Refusal(Code.MALFORMED_JSON, f"The body is not JSON: {error}.") from None
    except UnicodeError:
        raise Refusal(Code.MALFORMED_JSON, "The body is not text.") from None


def parse_query() -> dict[str, str]:
    query: dict[str, str] = {}
    for name, value in request.args.items(multi=True):
        if query.setdefault(name, value) != value:
            raise invalid(_pointer("", name), "Must be given once.")
    return query


def validated(schema: type[Schema], value: Any) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = _instance(schema).load(value)
    except ValidationError as error:
        errors = list(_flattened("", error.messages))[:MAX_ERRORS]
        detail = " ".join(f"{each['pointer'] or 'The body'}: {each['detail']}" for each in errors[:3])
        raise Refusal(Code.INVALID_REQUEST, detail, errors=errors) from None
    return loaded


@cache
def _instance(schema: type[Schema]) -> Schema:
    return schema()


def _flattened(pointer: str, messages: Any) -> Iterator[dict[str, str]]:
    if isinstance(messages, dict):
        for name, inner in messages.items():
            yield from _flattened(pointer if name == "_schema" else _pointer(pointer, name), inner)
    else:
        yield from ({"pointer": pointer, "detail": message} for message in messages)


def _pointer(parent: str, name: object) -> str:
    return f"{parent}/{str(name).replace('~', '~0').replace('/', '~1')}"


def takes_gzip() -> bool:
    return request.accept_encodings.quality("gzip") > 0
