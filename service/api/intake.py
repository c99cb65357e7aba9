"""Reading a request: who sent it, and its body and query, taken as people send them."""

import codecs
import ipaddress
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any
from urllib.parse import parse_qsl

import orjson
from marshmallow import Schema, ValidationError

from ninelives.events.canonical import digest
from ninelives.service.accounts.accounts import Account, Caller
from ninelives.service.api.routing import Environ
from ninelives.service.api.schemas.requests import Action
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.wiring import Services

MAX_BODY_BYTES = 16 * 1024
MAX_IDEMPOTENCY_KEY_CHARS = 255
_MAX_ERRORS = 20
_REMEMBERED_ACTION_BYTES = 200


def read_body(environ: Environ) -> bytes | None:
    """None if it is too large."""
    length = int(environ.get("CONTENT_LENGTH") or 0)
    if length > MAX_BODY_BYTES:
        return None
    try:
        body: bytes | None = environ["wsgi.input"].read(length or MAX_BODY_BYTES + 1)
    except Exception:
        body = None
    # A body that never came must not pass for an empty one, which many routes accept.
    if body is None or len(body) < length:
        raise Refusal(Code.MALFORMED_REQUEST, "The body could not be read to its end.")
    return body if len(body) <= MAX_BODY_BYTES else None


def bearer_of(environ: Environ) -> str:
    scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return str(token).strip() if scheme.lower() == "bearer" else ""


def address_of(environ: Environ, trusted_proxies: int) -> str:
    """Each trusted proxy adds one hop on the right. Anything left of those is the client's own claim."""
    hops = [*environ.get("HTTP_X_FORWARDED_FOR", "").split(","), environ.get("REMOTE_ADDR", "")]
    hops = [hop.strip() for hop in hops if hop.strip()] or [""]
    text = hops[max(len(hops) - 1 - trusted_proxies, 0)]
    # Some proxies add the port.
    host = (
        text[1:].partition("]")[0]
        if text.startswith("[")
        else text.partition(":")[0]
        if text.count(":") == 1
        else text
    )
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    # One IPv6 subscriber has a whole /64.
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def admit(services: Services, environ: Environ, caller: Caller | None) -> Caller:
    limit = services.settings.requests_per_minute
    if caller is None:
        services.rates.spend(
            f"anonymous {address_of(environ, services.settings.trusted_proxies)}", limit, "requests"
        )
        raise Refusal(Code.UNAUTHENTICATED, "Send a valid token, as `Authorization: Bearer TOKEN`.")
    services.rates.spend(caller.token_id, limit, "requests")
    return caller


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


def parse_query(environ: Environ) -> dict[str, str]:
    query: dict[str, str] = {}
    for name, value in parse_qsl(environ.get("QUERY_STRING", ""), keep_blank_values=True):
        if query.setdefault(name, value) != value:
            raise invalid(_pointer("", name), "Must be given once.")
    return query


def validated(schema: type[Schema], value: Any) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = _instance(schema).load(value)
    except ValidationError as error:
        errors = list(_flattened("", error.messages))[:_MAX_ERRORS]
        detail = " ".join(f"{each['pointer'] or 'The body'}: {each['detail']}" for each in errors[:3])
        raise Refusal(Code.INVALID_REQUEST, detail, errors=errors) from None
    return loaded


def body_of(schema: type[Schema], raw: bytes | None) -> dict[str, Any]:
    if schema is Action and raw and len(raw) <= _REMEMBERED_ACTION_BYTES:
        return dict(_action_in(raw))
    return validated(schema, parse_json(raw))


@lru_cache(maxsize=4_096)
def _action_in(raw: bytes) -> dict[str, Any]:
    """Most moves are a draw or an allow for a prompt with a small id, so the same bytes keep coming."""
    return validated(Action, parse_json(raw))


def reservation_of(services: Services, environ: Environ, who: Account, body: dict[str, Any]) -> Reservation:
    key = environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is None:
        return Reservation(services.reservations, None)
    key = key.strip()
    if len(key) >= 2 and key[0] == key[-1] == '"':
        key = key[1:-1].replace('\\"', '"').replace("\\\\", "\\")
    if not 1 <= len(key) <= MAX_IDEMPOTENCY_KEY_CHARS:
        raise invalid("/Idempotency-Key", f"Must be 1 to {MAX_IDEMPOTENCY_KEY_CHARS} characters.")
    return Reservation(services.reservations, f"{who.id} {key}", digest([environ["PATH_INFO"], body]))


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
