"""Who sent a request: their token or ticket, their address and their Idempotency-Key."""

import ipaddress
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from flask import g, request

from ninelives.events.canonical import digest
from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import Account, Caller, Role
from ninelives.service.api.current import current_services
from ninelives.service.idempotency import Reservation
from ninelives.service.overload.shares import CROWD, PLAYER
from ninelives.service.refusals import Code, Refusal, invalid

MAX_IDEMPOTENCY_KEY_CHARS = 255
# An address may send as many wrong invite codes as this many players.
MAX_GUESSERS_AT_AN_ADDRESS = 10
# Enough for the hops of every trusted proxy.
_FORWARDED_CHARS = 600


def sign_in(game_id: str | None = None, takes_ticket: bool = False, if_suspended: bool = False) -> Caller:
    """Counts the request against its token or, with none that is valid, its address."""
    services = current_services()
    token, accounts, limit = (
        credential(takes_ticket),
        services.accounts,
        services.settings.requests_per_minute,
    )
    if takes_ticket and not bearer():
        caller = services.tickets.caller_with_ticket(token, game_id)
    else:
        caller = accounts.authenticate(token)
    if caller is None:
        services.shares.reject(token, address())
    elif g.slot.share.account_id is None:
        account = caller.account
        services.shares.accept(token, account.id, PLAYER if account.role is Role.PLAYER else CROWD)
    services.rates.spend(caller.token_id if caller else f"anonymous {address()}", limit, "requests")
    if caller is None:
        raise Refusal(Code.UNAUTHENTICATED, "Send a valid token, as `Authorization: Bearer TOKEN`.")
    if caller.account.suspension and not if_suspended:
        accounts.require_unsuspended(caller.account)
    g.caller, g.who = caller, caller.account
    # A request is a sign of life to quick match. Moves are left out, since this would double their writes.
    if caller.account.role is Role.PLAYER and not request.path.endswith("/actions"):
        services.hub.connections.saw(caller.account.id)
    return caller


def sign_in_if_sent() -> Account | None:
    if bearer():
        return sign_in().account
    services = current_services()
    services.rates.spend(f"anonymous {address()}", services.settings.requests_per_minute, "requests")
    return None


def credential(takes_ticket: bool) -> str:
    return bearer() or (request.args.get("ticket", "") if takes_ticket else "")


def bearer() -> str:
    scheme, _, token = request.environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def address() -> str:
    forwarded = request.environ.get("HTTP_X_FORWARDED_FOR", "")[-_FORWARDED_CHARS:]
    return _client_address(request.remote_addr or "", forwarded, current_services().settings.trusted_proxies)


@lru_cache(maxsize=4_096)
def _client_address(peer: str, forwarded: str, proxies: int | None) -> str:
    """Each trusted proxy adds one hop on the right. Anything left of those is the client's own claim."""
    if proxies is None:
        # Nobody on the internet connects from a private address, and a host's router or a local proxy does.
        proxies = 1 if (found := _parsed(peer)) and not found.is_global else 0
    hops = [hop.strip() for hop in (*forwarded.split(","), peer) if hop.strip()] or [""]
    found = _parsed(hops[max(len(hops) - 1 - proxies, 0)])
    if isinstance(found, ipaddress.IPv6Address):
        # One IPv6 subscriber has a whole /64.
        return str(ipaddress.IPv6Network((int(found), 64), strict=False))
    return str(found or "unknown")


def _parsed(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    # Some proxies add the port.
    if host.startswith("["):
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        found = ipaddress.ip_address(host)
    except ValueError:
        return None
    return (found.ipv4_mapped or found) if isinstance(found, ipaddress.IPv6Address) else found


@contextmanager
def guessing_invites(body: Json, read_only: bool = False) -> Iterator[None]:
    """Counts wrong invite codes. At the limit right ones are refused too, or the limit would tell.

    Guesses sent at once all pass the first check, so an answer that changed nothing is checked again.
    """
    if not body.get("invite_code"):
        yield
        return
    rates, limit = current_services().rates, current_services().settings.invite_misses_per_minute
    own, shared = f"invite {g.who.id}", f"invite {address()}"

    def check() -> None:
        rates.check(own, limit, "wrong invite codes")
        rates.check(shared, limit * MAX_GUESSERS_AT_AN_ADDRESS, "wrong invite codes from one address")

    check()
    try:
        yield
    except Refusal as refusal:
        check()
        for counter in own, shared:
            rates.count(counter, int(refusal.code is Code.NOT_FOUND))
        raise
    if read_only:
        check()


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
