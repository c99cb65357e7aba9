"""How a route is declared. The same declaration serves requests and generates openapi.yaml."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from marshmallow import Schema

from ninelives.service.accounts.accounts import Account, Caller, Role
from ninelives.service.games.followers import Followers
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code
from ninelives.service.wiring import Services

Environ = dict[str, Any]
JSON = "application/json"


@dataclass(slots=True)
class Call:
    """A request that has been admitted and validated."""

    services: Services
    hub: Followers
    environ: Environ
    request_id: str
    received_ms: int
    caller: Caller | None
    bearer: str
    body: dict[str, Any]
    query: dict[str, Any]
    reservation: Reservation

    @property
    def who(self) -> Account:
        assert self.caller
        return self.caller.account


class Reply(NamedTuple):
    """For a handler that has more to say than a JSON value and its route's usual status."""

    body: bytes | Iterable[bytes] | Mapping[str, Any] | None = None
    status: int | None = None
    headers: Sequence[tuple[str, str]] = ()
    media_type: str | None = None


Handler = Callable[..., Mapping[str, Any] | Reply | None]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Route:
    """Its handler's name is the operation id, and the handler's docstring is the description."""

    method: str
    path: str
    tag: str
    handler: Handler
    reply: type[Schema] | None
    status: int = 200
    media_type: str = JSON
    body: type[Schema] | None = None
    query: type[Schema] | None = None
    # Who may call it at all. None is anyone, with no token. On a game's routes, the game decides too.
    roles: Collection[Role] | None = tuple(Role)
    errors: Sequence[Code] = ()
    # Takes an Idempotency-Key.
    creates: bool = False
    # Takes a stream ticket in place of a token.
    ticket: bool = False
    # Called, when rate limits apply, to refuse a request before its body is looked at.
    limit: Callable[[Services, Environ], None] | None = None
    request_headers: Mapping[str, str] = field(default_factory=dict)
    reply_headers: Mapping[str, str] = field(default_factory=dict)
    # Other successes: the status, what it means, and whether it has the usual body.
    also: Sequence[tuple[int, str, bool]] = ()
    documented: bool = True


class Routes(list[Route]):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self._tag = tag

    def __call__(
        self, method: str, path: str, reply: type[Schema] | None, **options: Any
    ) -> Callable[[H], H]:
        def declare(handler: H) -> H:
            self.append(Route(method, path, self._tag, handler, reply, **options))
            return handler

        return declare
