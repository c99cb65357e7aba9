"""Players and their tokens."""

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import PLAYERS
from ninelives.service.api.intake import address_of
from ninelives.service.api.routes.shapes import one_page, shown_account, shown_token
from ninelives.service.api.routing import Call, Environ, Routes
from ninelives.service.api.schemas import people, requests
from ninelives.service.api.schemas.common import page_of
from ninelives.service.refusals import Code
from ninelives.service.wiring import Services

route = Routes("players")


def _limit_sign_ups(services: Services, environ: Environ) -> None:
    address = address_of(environ, services.settings.trusted_proxies)
    services.rates.spend(
        f"sign-up {address}", services.settings.signups_per_minute, "sign-ups from one address"
    )


@route(
    "POST",
    "/v1/players",
    people.NewPlayer,
    status=201,
    body=requests.PlayerName,
    roles=None,
    limit=_limit_sign_ups,
    errors=[Code.FORBIDDEN],
)
def sign_up(call: Call) -> Json:
    """Create a player.

    It takes no `Idempotency-Key`, since a replay would hand out the token. After a lost reply, sign up again.
    """
    player, token = call.services.players.sign_up(call.body["name"])
    return {"id": player.id, "name": player.name, "token": token}


@route("GET", "/v1/me", people.Account)
def get_me(call: Call) -> Json:
    """Show whose token this is."""
    return shown_account(call.who)


@route("PATCH", "/v1/me", people.Account, body=requests.PlayerName, roles=PLAYERS, errors=[Code.NOT_FOUND])
def rename_me(call: Call) -> Json:
    """Change my name, in past games too."""
    return shown_account(call.services.players.rename(call.who, call.body["name"]))


@route("DELETE", "/v1/me", None, status=204, roles=PLAYERS)
def erase_me(call: Call) -> None:
    """Erase my name and end all my tokens.

    My games stay whole, and show my seat with no name. A running one goes on by its deadlines.
    """
    call.services.erasure.erase(call.who)


@route("GET", "/v1/me/tokens", page_of(people.Token), roles=PLAYERS)
def list_my_tokens(call: Call) -> Json:
    """List my tokens."""
    return one_page(shown_token(call, token) for token in call.services.players.tokens_of(call.who))


@route(
    "POST",
    "/v1/me/tokens",
    people.IssuedToken,
    status=201,
    body=requests.NewToken,
    roles=PLAYERS,
    creates=True,
    errors=[Code.NOT_FOUND, Code.LIMIT_REACHED],
)
def issue_my_token(call: Call) -> Json:
    """Issue a further token, for another device."""
    token, text = call.services.players.issue_token(
        call.who, call.body.get("name"), call.bearer, call.reservation
    )
    return {**shown_token(call, token), "token": text}


@route("DELETE", "/v1/me/tokens/{token_id}", None, status=204, roles=PLAYERS)
def revoke_my_token(call: Call, token_id: str) -> None:
    """Revoke one of my tokens, and end its streams.

    It succeeds whether or not the token still exists. Revoking the last one signs me out for good.
    """
    call.services.accounts.revoke_token(call.who.id, token_id)
