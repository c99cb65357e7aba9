"""Who sent a request: their token or ticket, their address and their Idempotency-Key."""

import ipaddress

from flask import g, request

from ninelives.events.canonical import digest
from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import Account, Caller, Role
from ninelives.service.api.current import current_services
from ninelives.service.api.parsing import parse_query
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code, Refusal, invalid

MAX_IDEMPOTENCY_KEY_CHARS = 255


def sign_in(game_id: str | None = None, takes_ticket: bool = False, if_suspended: bool = False) -> Caller:
    """Counts the request against its token or, with none that is valid, its address."""
    services = current_services()
    token, accounts, limit = bearer(), services.accounts, services.settings.requests_per_minute
    if takes_ticket and not token:
        caller = services.tickets.caller_with_ticket(parse_query().get("ticket", ""), game_id)
    else:
        caller = accounts.authenticate(token)
    services.rates.spend(caller.token_id if caller else f"anonymous {address()}", limit, "requests")
    if caller is None:
        raise Refusal(Code.UNAUTHENTICATED, "Send a valid token, as `Authorization: Bearer TOKEN`.")
    if caller.account.suspension and not if_suspended:
        accounts.require_unsuspended(caller.account)
    g.caller, g.who = caller, caller.account
    # A request is a sign of life to quick match. Moves are left out, since this would double their writes.
    if caller.account.role is Role.PLAYER and not request.path.endswith("/actions"):
        services.followers.connections.saw(caller.account.id)
    return caller


def sign_in_if_sent() -> Account | None:
    if bearer():
        return sign_in().account
    services = current_services()
    services.rates.spend(f"anonymous {address()}", services.settings.requests_per_minute, "requests")
    return None


def bearer() -> str:
    scheme, _, token = request.environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def address() -> str:
    """Each trusted proxy adds one hop on the right. Anything left of those is the client's own claim."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.remote_addr or ""]
    hops = [hop.strip() for hop in hops if hop.strip()] or [""]
    host = hops[max(len(hops) - 1 - current_services().settings.trusted_proxies, 0)]
    # Some proxies add the port.
    if host.startswith("["):
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        found = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(found, ipaddress.IPv4Address):
        return str(found)
    # One IPv6 subscriber has a whole /64.
    return str(found.ipv4_mapped or ipaddress.IPv6Network((int(found), 64), strict=False))


def reservation_for(body: Json) -> Reservation:
    key = request.headers.get("Idempotency-Key")
    if key is None:
        return Reservation(current_services().reservations, None)
    key = key.strip()
    if len(key) >= 2 and key[0] == key[-1] == '"':
        key = key[1:-1].replace('\\"', '"').replace("\\\\", "\\")
    if not 1 <= len(key) <= MAX_IDEMPOTENCY_KEY_CHARS:
        raise invalid("/Idempotency-Key", f"Must be 1 to {MAX_IDEMPOTENCY_KEY_CHARS} characters.")
    return Reservation(current_services().reservations, f"{g.who.id} {key}", digest([request.path, body]))
