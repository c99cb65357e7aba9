"""The way from a request to its handler and back. Refusals come in the order that docs/api.md lists."""

import time
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from http import HTTPStatus
from typing import Any, NamedTuple

import orjson

from ninelives.service import metrics
from ninelives.service.accounts.accounts import Caller
from ninelives.service.api import intake, manners, problems
from ninelives.service.api.routing import JSON, Call, Environ, Reply, Route
from ninelives.service.api.schemas.requests import Nothing
from ninelives.service.games.followers import Followers
from ninelives.service.idempotency import Reservation
from ninelives.service.logs import log
from ninelives.service.refusals import Code, Refusal
from ninelives.service.wiring import Services

REPLAYED = ("Idempotent-Replayed", "true")
_STATUS_LINES = {status.value: f"{status.value} {status.phrase}" for status in HTTPStatus}


class Response(NamedTuple):
    """As WSGI takes it."""

    status: str
    headers: list[tuple[str, str]]
    body: Iterable[bytes]


class Gateway:
    def __init__(self, services: Services, hub: Followers) -> None:
        self._ctx = services
        self._hub = hub
        self._unkeyed = Reservation(services.reservations, None)

    def serve(self, route: Route, environ: Environ, path: Mapping[str, str]) -> Response:
        return self._answer(
            route.handler.__name__, environ, lambda request_id: self._handle(route, environ, path, request_id)
        )

    def refuse(self, environ: Environ, refusal: Refusal, needs_token: bool) -> Response:
        """For a request that matched no route."""

        def handle(_: str) -> Reply:
            if environ["REQUEST_METHOD"] == "OPTIONS" and "allow" in refusal.extras:
                return Reply(status=204, headers=[("Allow", refusal.extras["allow"])])
            if needs_token:
                intake.admit(self._ctx, environ, self._ctx.accounts.authenticate(intake.bearer_of(environ)))
            raise refusal

        return self._answer("none", environ, handle)

    def _handle(self, route: Route, environ: Environ, path: Mapping[str, str], request_id: str) -> Reply:
        services = self._ctx
        raw = intake.read_body(environ) if route.method != "GET" else b""
        # Stamped once the body is in, so that nobody buys time by sending the headers early.
        # An open route has no deadline to meet, and must answer even if Redis's clock was never reached.
        received_ms = 0 if route.roles is None else services.clock.now_ms()
        if route.limit:
            route.limit(services, environ)
        bearer = intake.bearer_of(environ)
        caller = (
            None
            if route.roles is None
            else intake.admit(services, environ, self._caller(route, environ, bearer, path))
        )
        body = intake.body_of(route.body or Nothing, raw) if route.method != "GET" else {}
        query = intake.validated(route.query, intake.parse_query(environ)) if route.query else {}
        reservation = self._unkeyed
        if caller and route.roles:
            if route.creates:
                reservation = intake.reservation_of(services, environ, caller.account, body)
            if caller.account.role not in route.roles:
                raise Refusal(Code.FORBIDDEN, f"This is for the role {' or '.join(sorted(route.roles))}.")

        call = Call(
            services, self._hub, environ, request_id, received_ms, caller, bearer, body, query, reservation
        )
        result = route.handler(call, **path)
        body_out, status, headers, media_type = (
            result if isinstance(result, Reply) else (result, None, (), None)
        )
        headers = [*headers, REPLAYED] if reservation.replayed else headers
        return Reply(body_out, status or route.status, headers, media_type or route.media_type)

    def _caller(self, route: Route, environ: Environ, bearer: str, path: Mapping[str, str]) -> Caller | None:
        if route.ticket and not bearer:
            return self._ctx.tickets.caller_with_ticket(
                intake.parse_query(environ).get("ticket", ""), path["game_id"]
            )
        if game := self._ctx.games.cached(path.get("game_id", "")):
            # The reply needs these names, and the caller is likely among them: one read does for all.
            self._ctx.accounts.many([player.id for player in game.state.players if not player.bot])
        return self._ctx.accounts.authenticate(bearer)

    def _answer(self, operation: str, environ: Environ, handle: Callable[[str], Reply]) -> Response:
        started_s, request_id = time.perf_counter(), manners.request_id_of(environ)
        self._hub.requests_in_flight += 1
        try:
            reply = handle(request_id)
        except Exception as error:
            refusal = problems.refusal_for(error, request_id)
            body = problems.problem(refusal, request_id)
            reply = Reply(body, body["status"], problems.headers_of(refusal), problems.MEDIA_TYPE)
        finally:
            self._hub.requests_in_flight -= 1
        response = self._response(environ, reply, request_id)
        seconds = time.perf_counter() - started_s
        _timer(operation, reply.status)(seconds)
        if self._ctx.settings.access_log:
            # No URL: a query can hold a ticket, and a mistyped path anything.
            log.info(
                "request",
                request_id=request_id,
                operation=operation,
                status=reply.status,
                ms=round(seconds * 1_000, 1),
            )
        return response

    def _response(self, environ: Environ, reply: Reply, request_id: str) -> Response:
        origins = self._ctx.settings.cors_origins
        headers = {
            "X-Request-Id": request_id,
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
            "Vary": "Accept-Encoding, Origin" if origins else "Accept-Encoding",
        }
        headers.update(reply.headers)
        if origins:
            headers.update(manners.cors_headers(environ, origins))
        body: Any = orjson.dumps(reply.body) if isinstance(reply.body, dict) else reply.body
        if body is not None:
            headers["Content-Type"] = reply.media_type or JSON
        if isinstance(body, bytes):
            if len(body) >= manners.GZIP_FROM_BYTES and manners.takes_gzip(environ):
                body, headers["Content-Encoding"] = manners.gzipped(body), "gzip"
            headers["Content-Length"] = str(len(body))
            body = [body]
        assert reply.status
        return Response(_STATUS_LINES[reply.status], list(headers.items()), body or [])


@cache
def _timer(operation: str, status: int | None) -> Callable[[float], None]:
    return metrics.REQUESTS.labels(operation, status).observe
