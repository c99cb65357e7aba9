"""Players and their tokens."""

from flask import Blueprint, g

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import PLAYERS
from ninelives.service.api import callers
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.shapes import one_page, shown_account, shown_token
from ninelives.service.api.schemas import people, requests
from ninelives.service.api.schemas.common import page_of
from ninelives.service.refusals import Code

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
@Operation(people.Account)
def get_me() -> Json:
    """Show whose token this is."""
    return shown_account(g.who)


@bp.patch("/v1/me")
@Operation(people.Account, body=requests.PlayerName, roles=PLAYERS, errors=[Code.NOT_FOUND])
def rename_me(body: Json) -> Json:
    """Change my name, in past games too."""
    return shown_account(services.players.rename(g.who, body["name"]))


@bp.delete("/v1/me")
@Operation(None, status=204, roles=PLAYERS)
def erase_me() -> None:
    """Erase my name and end all my tokens.

    I leave my lobbies and the standings, and concede my running games. What I wrote in disputes is erased.
    My games stay whole, and show my seat with no name.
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
    errors=[Code.NOT_FOUND, Code.LIMIT_REACHED],
)
def issue_my_token(body: Json) -> Json:
    """Issue a further token, for another device."""
    token, text = services.players.issue_token(g.who, body.get("name"), callers.bearer(), g.reservation)
    return {**shown_token(token), "token": text}


@bp.delete("/v1/me/tokens/<token_id>")
@Operation(None, status=204, roles=PLAYERS)
def revoke_my_token(token_id: str) -> None:
    """Revoke one of my tokens, and end its streams.

    It succeeds whether or not the token still exists. Revoking the last one signs me out for good.
    """
    services.accounts.revoke_token(g.who.id, token_id)
