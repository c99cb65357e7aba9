"""Every error, as RFC 9457 problem details."""

import os
from http import HTTPStatus
from typing import NamedTuple

import orjson

from ninelives.events.chain import Json
from ninelives.events.codec import TooNew
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.service.games.failures import report_damage
from ninelives.service.logs import log
from ninelives.service.refusals import Code, Refusal

MEDIA_TYPE = "application/problem+json"


class Kind(NamedTuple):
    status: int
    title: str
    when: str


KINDS = {
    Code.RATE_LIMITED: Kind(429, "Too many requests", "A limit was reached. See `Retry-After`."),
    Code.UNAUTHENTICATED: Kind(
        401, "Not signed in", "The token or ticket is missing, wrong, expired or revoked."
    ),
    Code.METHOD_NOT_ALLOWED: Kind(405, "Method not allowed", "See `Allow`."),
    Code.TOO_LARGE: Kind(413, "Body too large", "The body is over 16 KiB."),
    Code.MALFORMED_JSON: Kind(400, "Malformed JSON", "The body is not JSON."),
    Code.MALFORMED_REQUEST: Kind(
        400, "Malformed request", "The request is not valid HTTP, or its body was cut short."
    ),
    Code.INVALID_REQUEST: Kind(422, "Invalid request", "A field is missing, unknown or wrong. See `errors`."),
    Code.NOT_FOUND: Kind(404, "Not found", "There is no such thing, or it is private."),
    Code.FORBIDDEN: Kind(403, "Forbidden", "The caller may not do this, or not yet."),
    Code.SUSPENDED: Kind(403, "Suspended", "The player is suspended. `detail` says until when, and why."),
    Code.TOO_LATE: Kind(409, "Too late", "The prompt's deadline had passed when the request arrived."),
    Code.STALE_PROMPT: Kind(
        409, "Stale prompt", "The prompt is not open, or this seat has answered it differently."
    ),
    Code.HISTORY_CHANGED: Kind(
        409, "History changed", "The log does not hold the cursor's event. Fetch the game afresh."
    ),
    Code.NOT_IN_LOBBY: Kind(409, "Not in the lobby", "The game has started or was cancelled."),
    Code.NOT_PLAYING: Kind(
        409, "Not playing", "The game is in its lobby, paused or over; or a player who is out concedes."
    ),
    Code.NOT_OVER: Kind(409, "Not over", "This needs a game that has been played to its end."),
    Code.GAME_FULL: Kind(409, "Game full", "Every seat is taken."),
    Code.NOT_ENOUGH_PLAYERS: Kind(409, "Not enough players", "A game needs two."),
    Code.ALREADY_SEEDED: Kind(409, "Already seeded", "The player has added a different seed."),
    Code.ALREADY_RULED: Kind(409, "Already ruled", "The dispute has a different ruling."),
    Code.LIMIT_REACHED: Kind(409, "Limit reached", "A bound that waiting does not lift. `detail` names it."),
    Code.ILLEGAL_ACTION: Kind(
        422, "Illegal action", "The action is not on offer to this seat. `detail` names the rule."
    ),
    Code.GAME_DAMAGED: Kind(500, "Game damaged", "The stored game fails its own checks, and is not served."),
    Code.INTERNAL_ERROR: Kind(500, "Internal error", "A fault in the server. Report the `request_id`."),
    Code.UNAVAILABLE: Kind(
        503,
        "Unavailable",
        "The service is overloaded, or its store is away, full or being upgraded. "
        "The outcome is unknown. Send it again unchanged.",
    ),
}


def problem(refusal: Refusal, request_id: str) -> Json:
    kind = KINDS[refusal.code]
    return {
        "type": f"urn:ninelives:problem:{refusal.code}",
        "title": kind.title,
        "status": kind.status,
        "detail": refusal.detail,
        "code": refusal.code,
        "request_id": request_id,
        "errors": refusal.extras.get("errors", []),
        "late_by_ms": refusal.extras.get("late_by_ms"),
        "update": refusal.extras.get("update"),
        "annex_receipt": refusal.extras.get("annex_receipt"),
        **{name: refusal.extras[name] for name in ("until_ms", "reason") if name in refusal.extras},
    }


def headers_of(refusal: Refusal) -> list[tuple[str, str]]:
    if refusal.code is Code.UNAUTHENTICATED:
        return [("WWW-Authenticate", "Bearer")]
    if refusal.code in (Code.RATE_LIMITED, Code.UNAVAILABLE):
        return [("Retry-After", str(refusal.extras.get("retry_after_s", 1)))]
    return [("Allow", refusal.extras["allow"])] if "allow" in refusal.extras else []


def refusal_for(error: Exception, request_id: str) -> Refusal:
    """Gives what the caller is told. The cause of a failure goes to the log alone."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, Unavailable | TooNew):
        log.warning("unavailable", request_id=request_id, cause=str(error))
        return Refusal(Code.UNAVAILABLE, KINDS[Code.UNAVAILABLE].when)
    if isinstance(error, Damaged):
        report_damage(error)
        return damaged(error)
    log.error("request_failed", request_id=request_id, exc_info=error)
    return Refusal(Code.INTERNAL_ERROR, KINDS[Code.INTERNAL_ERROR].when)


def damaged(damage: Damaged) -> Refusal:
    return Refusal(
        Code.GAME_DAMAGED, f"Game {damage.game_id} fails its own checks. The operator has been told."
    )


def raw_reply(error: Exception, malformed: bool) -> bytes:
    """Makes a whole HTTP reply, for an error that came before the application was reached."""
    request_id = os.urandom(8).hex()
    refusal = Refusal(Code.MALFORMED_REQUEST, f"The request is not valid HTTP: {type(error).__name__}.")
    body = problem(refusal if malformed else refusal_for(error, request_id), request_id)
    content, status = orjson.dumps(body), HTTPStatus(body["status"])
    head = (
        f"HTTP/1.1 {status.value} {status.phrase}\r\nConnection: close\r\nContent-Type: {MEDIA_TYPE}\r\n"
        f"X-Request-Id: {request_id}\r\nContent-Length: {len(content)}\r\n\r\n"
    )
    return head.encode() + content
