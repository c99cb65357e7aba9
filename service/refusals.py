"""Why a request is refused. A code, once published, keeps its meaning."""

from enum import StrEnum
from typing import Any


class Code(StrEnum):
    RATE_LIMITED = "rate_limited"
    UNAUTHENTICATED = "unauthenticated"
    METHOD_NOT_ALLOWED = "method_not_allowed"
    TOO_LARGE = "too_large"
    MALFORMED_JSON = "malformed_json"
    MALFORMED_REQUEST = "malformed_request"
    INVALID_REQUEST = "invalid_request"
    NOT_FOUND = "not_found"
    FORBIDDEN = "forbidden"
    SUSPENDED = "suspended"
    TOO_LATE = "too_late"
    STALE_PROMPT = "stale_prompt"
    HISTORY_CHANGED = "history_changed"
    NOT_IN_LOBBY = "not_in_lobby"
    NOT_PLAYING = "not_playing"
    NOT_OVER = "not_over"
    GAME_FULL = "game_full"
    NOT_ENOUGH_PLAYERS = "not_enough_players"
    ALREADY_SEEDED = "already_seeded"
    ALREADY_RULED = "already_ruled"
    LIMIT_REACHED = "limit_reached"
    ILLEGAL_ACTION = "illegal_action"
    GAME_DAMAGED = "game_damaged"
    INTERNAL_ERROR = "internal_error"
    UNAVAILABLE = "unavailable"


class Refusal(Exception):
    """`detail` and `extras` reach the caller, so they may depend only on what the caller may know."""

    def __init__(self, code: Code, detail: str, **extras: Any) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.extras = extras


def invalid(pointer: str, detail: str) -> Refusal:
    return Refusal(
        Code.INVALID_REQUEST, f"{pointer}: {detail}", errors=[{"pointer": pointer, "detail": detail}]
    )
