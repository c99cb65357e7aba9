"""The bodies of requests for tokens and sign-in codes."""

from marshmallow import fields

from ninelives.service.accounts.players import MAX_TOKEN_LIFETIME_MS, MIN_TOKEN_LIFETIME_MS
from ninelives.service.api.schemas.kinds import Name, Request, given, text, whole
from ninelives.service.api.schemas.requests import MAX_INVITE_CHARS


def _lifetime(what: str) -> fields.Integer:
    words = f"How long {what} lasts. By default, and at most, as long as the token that asks."
    return whole(MIN_TOKEN_LIFETIME_MS, MAX_TOKEN_LIFETIME_MS, **given(False, words, format="int64"))


class NewToken(Request):
    name = Name(**given(False, "A label for the device.", "Tablet"))
    lifetime_ms = _lifetime("the token")


class NewSignInCode(Request):
    token_lifetime_ms = _lifetime("the second device's token")


class SignIn(Request):
    code = text(1, MAX_INVITE_CHARS, **given(True, "In any case, with spaces or hyphens.", "K7QM2-XPD9A"))
    name = Name(**given(False, "A label for this device.", "Tablet"))
