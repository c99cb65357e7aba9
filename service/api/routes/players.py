"""Players and their tokens."""

from flask import Blueprint, g

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import PLAYERS
from ninelives.service.accounts.rates import Stored
from ninelives.service.accounts.sign_in_codes import (
    MAX_CODES_A_MINUTE,
    MAX_GUESSES_A_MINUTE,
    MAX_WRONG_CODES_A_MINUTE,
)
from ninelives.service.api import callers
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import issued_token, one_page, shown_account, shown_token
from ninelives.service.api.schemas import people, requests
from ninelives.service.api.schemas.common import page_of
from ninelives.service.overload.admission import Priority
from ninelives.service.refusals import Code, Refusal

bp = Blueprint("players", __name__)


def _limit_sign_ups() -> None:
    limit = services.settings.signups_per_minute
    services.rates.spend(f"sign-up {callers.address()}", limit, "sign-ups from one address")


@bp.post("/v1/players")
@Operation(
    people.NewPlayer,
    status=201,
    body=requests.PlayerName,
    roles=None,
    limit=_limit_sign_ups,
    errors=[Code.FORBIDDEN],
)
def sign_up(body: Json) -> Json:
    """Create a player.

    It takes no `Idempotency-Key`, since a replay would hand out the token. After a lost reply, sign up again.
    """
    player, token = services.players.sign_up(body["name"])
    return {"id": player.id, "name": player.name, "token": token}


@bp.get("/v1/me")
@Operation(people.Account, priority=Priority.FOLLOWING)
def get_me() -> Json:
    """Show whose token this is."""
    return shown_account(g.who)


@bp.patch("/v1/me")
@Operation(people.Account, body=requests.PlayerName, roles=PLAYERS, errors=[Code.NOT_FOUND])
def rename_me(body: Json) -> Json:
    """Change my name, in past games too, unless a moderator has locked it."""
    return shown_account(services.players.rename(g.who, body["name"]))


@bp.delete("/v1/me")
@Operation(None, status=204, roles=PLAYERS, if_suspended=True)
def erase_me() -> None:
    """Erase my name and end all my tokens.

    I leave my lobbies, tournaments and the standings, and concede my running games. What I wrote in disputes
    and reports is erased. My games stay whole, and show my seat with no name.
    """
    services.erasure.erase(g.who)


@bp.get("/v1/me/tokens")
@Operation(page_of(people.Token), roles=PLAYERS)
def list_my_tokens() -> Json:
    """List my tokens."""
    return one_page(shown_token(token) for token in services.players.tokens_of(g.who))


@bp.post("/v1/me/tokens")
@Operation(
    people.IssuedToken,
    status=201,
    body=requests.NewToken,
    roles=PLAYERS,
    creates=True,
    stores=Stored.TOKENS,
    errors=[Code.NOT_FOUND, Code.LIMIT_REACHED],
)
def issue_my_token(body: Json) -> Json:
    """Issue a further token, for another device."""
    return issued_token(g.who, body)


@bp.delete("/v1/me/tokens/<token_id>")
@Operation(None, status=204, roles=PLAYERS)
def revoke_my_token(token_id: str) -> None:
    """Revoke one of my tokens, and end its streams.

    It succeeds whether or not the token still exists. Revoking the last one signs me out for good.
    """
    services.accounts.revoke_token(g.who.id, token_id)


@bp.post("/v1/me/sign-in-codes")
@Operation(
    people.SignInCode, status=201, body=requests.NewSignInCode, roles=PLAYERS, errors=[Code.LIMIT_REACHED]
)
def issue_sign_in_code(body: Json) -> Json:
    """Get a code that signs a second device in as me.

    It works once, for five minutes, and ends my last one.
    """
    services.rates.spend(f"sign-in code {g.who.id}", MAX_CODES_A_MINUTE, "sign-in codes")
    code, expires_ms = services.sign_in_codes.issue(g.caller, body.get("token_lifetime_ms"))
    return {"code": code, "expires_ms": expires_ms}


def _guesses() -> str:
    return f"sign-in {callers.address()}"


def _count_a_guess() -> None:
    """Counts it before the code is looked up, so that guesses sent at once cannot pass the limit."""
    services.rates.spend(_guesses(), MAX_GUESSES_A_MINUTE, "sign-in attempts from one address")


@bp.post("/v1/sign-in")
@Operation(
    people.SignedIn,
    status=201,
    body=requests.SignIn,
    roles=None,
    limit=_count_a_guess,
    errors=[Code.UNAUTHENTICATED, Code.SUSPENDED, Code.LIMIT_REACHED],
)
def sign_in(body: Json) -> Json:
    """Swap a sign-in code for a token.

    After a lost reply, ask for a new code on the first device.
    """
    try:
        player, token, text = services.sign_in_codes.redeem(body["code"], body.get("name"))
    except Refusal:
        # This tells a client that loops to stop, long before it could shut out others at its address.
        limit, what = MAX_WRONG_CODES_A_MINUTE, "wrong sign-in codes from one address"
        services.rates.spend(f"wrong {_guesses()}", limit, what)
        raise
    services.rates.count(_guesses(), -1)
    return {
        "id": player.id,
        "name": player.name,
        "token": text,
        "token_id": token.id,
        "expires_ms": token.expires_ms,
    }
