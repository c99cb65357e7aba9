"""`@Operation`: a route's one declaration, which admits and validates requests and generates openapi.yaml.

Refusals come in the order that docs/api.md lists.
"""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

import orjson
from flask import Response, g, make_response, request
from marshmallow import Schema

from ninelives.service.accounts.accounts import Role
from ninelives.service.accounts.rates import Stored
from ninelives.service.api import admitting, callers, parsing
from ninelives.service.api.current import current_services
from ninelives.service.api.schemas.requests import Nothing
from ninelives.service.games.games import Game
from ninelives.service.overload.admission import Priority, Slot
from ninelives.service.refusals import Code, Refusal
from ninelives.service.wiring import Services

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
    # The rate that it counts against, if it is a POST, PUT or PATCH other than an answer.
    stores: Stored = Stored.CHANGES
    # Called to refuse a request before its body is looked at.
    limit: Callable[[], None] | None = None
    request_headers: Mapping[str, str] = field(default_factory=dict)
    reply_headers: Mapping[str, str] = field(default_factory=dict)
    # Other successes: the status, what it means, and whether it has the usual body.
    also: Sequence[tuple[int, str, bool]] = ()
    documented: bool = True
    # Its rank under load. None waits only if its caller is past their share.
    priority: Priority | None = Priority.ORDINARY

    def __call__(self, view: View) -> View:
        @wraps(view)
        def checked(**path: str) -> Response:
            services, game_id = current_services(), path.get("game_id")
            has_body = request.environ["REQUEST_METHOD"] not in ("GET", "HEAD")
            raw = parsing.read_body() if has_body else b""
            # Stamped once the body is in, so that nobody buys time by sending the headers early.
            slot = g.slot = self._slot(services, game_id)
            before = services.games.cached(game_id) if game_id else None
            slot.seated = admitting.is_seated(slot.share, before) if game_id else False
            services.admission.enter(slot)
            after = None
            try:
                reply = self._reply(view(**path, **self._arguments(game_id, has_body, raw)))
                after = services.games.cached(slot.game_id)
                return reply
            finally:
                services.admission.leave(slot)
                if self.priority is Priority.ANSWER:
                    slot.share.note_answer(moved=_version(after) > _version(before))

        vars(checked)["operation"] = self
        return checked

    def _slot(self, services: Services, game_id: str | None) -> Slot:
        unread_ms = admitting.unread_ms()
        arrived_s = time.monotonic() - unread_ms / 1_000
        if not self.roles:
            # It has no deadline to meet, and must answer even if Redis's clock was never reached.
            kind = "probes" if self.priority is None else "requests" if self.documented else "files"
            return Slot(self.priority, admitting.share_of_anyone(kind), arrived_s)
        g.received_ms = services.clock.now_ms() - (unread_ms if self.priority is Priority.ANSWER else 0)
        share = admitting.share_of_token(callers.credential(self.ticket))
        return Slot(self.priority, share, arrived_s, game_id or "", received_ms=g.received_ms)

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
        body = parsing.validated(self.body or Nothing, parsing.parse_json(raw)) if has_body else {}
        if self.body:
            arguments["body"] = body
        if self.query:
            arguments["query"] = parsing.validated(self.query, parsing.parse_query())
        if self.creates:
            g.reservation = callers.reservation_for(body)
        if self.roles and role not in self.roles:
            raise Refusal(Code.FORBIDDEN, f"This is for the role {' or '.join(sorted(self.roles))}.")
        # An answer must never be lost to a rate, nor a deletion. Both are bounded by what was made before.
        if self.roles and has_body and self.priority is not Priority.ANSWER and request.method != "DELETE":
            current_services().rates.spend_on_storing(self.stores, g.who, callers.address())
        return arguments


def _version(game: Game | None) -> int:
    return game.state.version if game else 0


def operation_of(view: View) -> Operation | None:
    """Gives a view's declaration, or None for a route that an extension has added."""
    return getattr(view, "operation", None)
