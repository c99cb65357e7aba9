"""`@Operation`: a route's one declaration, which admits and validates requests and generates openapi.yaml.

Refusals come in the order that docs/api.md lists.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

import orjson
from flask import Response, g, make_response, request
from marshmallow import Schema

from ninelives.service.accounts.accounts import Role
from ninelives.service.api import callers, parsing
from ninelives.service.api.current import current_services
from ninelives.service.api.schemas.requests import Nothing
from ninelives.service.overload.admission import Priority
from ninelives.service.refusals import Code, Refusal

JSON = "application/json"
REPLAYED = "Idempotent-Replayed"
View = Callable[..., Any]


@dataclass(frozen=True)
class Operation:
    """The view's name is the operation id, and its docstring is the description."""

    reply: type[Schema] | None
    status: int = 200
    media_type: str = JSON
    # The view gets what these load as its arguments `body` and `query`.
    body: type[Schema] | None = None
    query: type[Schema] | None = None
    # Who may call it at all. None is anyone, with no token. On a game's routes, the game decides too.
    roles: Collection[Role] | None = tuple(Role)
    errors: Sequence[Code] = ()
    # Takes an Idempotency-Key.
    creates: bool = False
    # Takes a stream ticket in place of a token.
    ticket: bool = False
    # With `roles=None`: the view signs in a caller who does send a token.
    token_optional: bool = False
    # Open to a suspended player.
    if_suspended: bool = False
    # Called to refuse a request before its body is looked at.
    limit: Callable[[], None] | None = None
    request_headers: Mapping[str, str] = field(default_factory=dict)
    reply_headers: Mapping[str, str] = field(default_factory=dict)
    # Other successes: the status, what it means, and whether it has the usual body.
    also: Sequence[tuple[int, str, bool]] = ()
    documented: bool = True
    # Its rank under load. None is never made to wait.
    priority: Priority | None = Priority.ORDINARY

    def __call__(self, view: View) -> View:
        @wraps(view)
        def checked(**path: str) -> Response:
            services, game_id, environ = current_services(), path.get("game_id"), request.environ
            has_body = environ["REQUEST_METHOD"] not in ("GET", "HEAD")
            raw = parsing.read_body() if has_body else b""
            # Stamped once the body is in, so that nobody buys time by sending the headers early.
            unread_ms = environ.get("ninelives.unread_ms") if self.priority is Priority.ANSWER else None
            waited_ms = unread_ms() if unread_ms else 0
            # An open route has no deadline to meet, and must answer even if Redis's clock was never reached.
            if self.roles:
                g.received_ms = services.clock.now_ms() - waited_ms
            if self.priority is None:
                return self._reply(view(**path, **self._arguments(game_id, has_body, raw)))
            g.turn = turn = services.admission.enter(self.priority, game_id, waited_ms / 1_000)
            try:
                return self._reply(view(**path, **self._arguments(game_id, has_body, raw)))
            finally:
                services.admission.leave(turn)

        vars(checked)["operation"] = self
        return checked

    def _reply(self, result: Any) -> Response:
        # A view that gives a bare JSON value, or nothing, has its usual status.
        if isinstance(result, dict):
            response = Response(orjson.dumps(result), self.status, content_type=JSON)
        else:
            response = make_response((b"", self.status) if result is None else result)
        if self.creates and g.reservation.replayed:
            response.headers[REPLAYED] = "true"
        return response

    def _arguments(self, game_id: str | None, has_body: bool, raw: bytes | None) -> dict[str, Any]:
        arguments = {}
        if self.limit:
            self.limit()
        # On a route that is not for players at all, that is the refusal.
        if_suspended = self.if_suspended or Role.PLAYER not in (self.roles or ())
        role = callers.sign_in(game_id, self.ticket, if_suspended).account.role if self.roles else None
        body = parsing.body_of(self.body or Nothing, raw) if has_body else {}
        if self.body:
            arguments["body"] = body
        if self.query:
            arguments["query"] = parsing.validated(self.query, parsing.parse_query())
        if self.creates:
            g.reservation = callers.reservation_for(body)
        if self.roles and role not in self.roles:
            raise Refusal(Code.FORBIDDEN, f"This is for the role {' or '.join(sorted(self.roles))}.")
        return arguments


def operation_of(view: View) -> Operation | None:
    """None for a route that an extension has added."""
    return getattr(view, "operation", None)
