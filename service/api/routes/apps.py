"""For an app's own back end."""

from functools import partial

from ninelives.events.chain import Json
from ninelives.events.terms import Visibility
from ninelives.service.accounts.accounts import Role
from ninelives.service.api.routes.shapes import one_page, options_of, shown_account, shown_token
from ninelives.service.api.routing import Call, Reply, Routes
from ninelives.service.api.schemas import people, requests
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.games import Update
from ninelives.service.refusals import Code
from ninelives.service.rules.commands import Create
from ninelives.service.rules.lobby import MIN_PLAYERS
from ninelives.service.webhooks.webhooks import Topic

route = Routes("apps")
app_route = partial(route, roles=[Role.APP])
player_route = partial(app_route, errors=[Code.NOT_FOUND])
_BOUNDED = [Code.NOT_FOUND, Code.LIMIT_REACHED]


@player_route(
    "POST",
    "/v1/app/players",
    people.Account,
    status=201,
    body=requests.NewAppPlayer,
    creates=True,
    also=[(200, "This user already has a player, who is left as they are.", True)],
)
def create_app_player(call: Call) -> Reply:
    """Create the player for one of the app's users, or get the one that they have."""
    player, created = call.services.players.create_for_app(
        call.who, call.body["external_id"], call.body["name"], call.reservation
    )
    return Reply(shown_account(player), 201 if created else 200)


@player_route("GET", "/v1/app/players/{player_id}", people.Account)
def get_app_player(call: Call, player_id: str) -> Json:
    """Show one of the app's players."""
    return shown_account(call.services.players.own_player(call.who, player_id))


@player_route("PATCH", "/v1/app/players/{player_id}", people.Account, body=requests.PlayerName)
def rename_app_player(call: Call, player_id: str) -> Json:
    """Change a player's name."""
    return shown_account(
        call.services.players.rename(call.services.players.own_player(call.who, player_id), call.body["name"])
    )


@player_route("DELETE", "/v1/app/players/{player_id}", None, status=204)
def erase_app_player(call: Call, player_id: str) -> None:
    """Erase a player's name, tokens and tie to the app's user. Their games stay whole."""
    call.services.erasure.erase(call.services.players.own_player(call.who, player_id))


@app_route(
    "POST",
    "/v1/app/players/{player_id}/tokens",
    people.IssuedToken,
    status=201,
    body=requests.NewToken,
    creates=True,
    errors=_BOUNDED,
)
def issue_app_player_token(call: Call, player_id: str) -> Json:
    """Issue a token for one of a player's devices."""
    player = call.services.players.own_player(call.who, player_id)
    token, text = call.services.players.issue_token(
        player, call.body.get("name"), call.bearer, call.reservation
    )
    return {**shown_token(call, token), "token": text}


@player_route("GET", "/v1/app/players/{player_id}/tokens", page_of(people.Token))
def list_app_player_tokens(call: Call, player_id: str) -> Json:
    """List a player's tokens."""
    player = call.services.players.own_player(call.who, player_id)
    return one_page(shown_token(call, token) for token in call.services.players.tokens_of(player))


@player_route("DELETE", "/v1/app/players/{player_id}/tokens/{token_id}", None, status=204)
def revoke_app_player_token(call: Call, player_id: str, token_id: str) -> None:
    """Revoke one of a player's tokens."""
    call.services.accounts.revoke_token(call.services.players.own_player(call.who, player_id).id, token_id)


@app_route(
    "POST",
    "/v1/app/games",
    Update,
    status=201,
    body=requests.NewAppGame,
    creates=True,
    errors=[Code.NOT_IN_LOBBY, Code.NOT_ENOUGH_PLAYERS, Code.LIMIT_REACHED],
)
def create_app_game(call: Call) -> Json:
    """Open a lobby with the app's players seated, and start it if asked to.

    The app's key also works on the game's own routes: to start it, seat bots, remove players, cancel it,
    watch it as a spectator does, and get its record.
    """
    body, player_ids = call.body, call.body["player_ids"]
    seats = body.get("max_players", max(len(player_ids), MIN_PLAYERS))
    terms = Create(
        (), seats, body.get("visibility", Visibility.PRIVATE), options_of(call), hosted_by_app=True
    )
    game = call.services.lobbies.create_for_app(call.who, player_ids, terms, call.reservation)
    if body.get("start"):
        game = call.services.lobbies.start(call.who, game.state.id, body.get("first_seat"), call.received_ms)
    return call.services.updates.update_for(call.who, game)


@app_route(
    "POST",
    "/v1/app/webhooks",
    people.RegisteredWebhook,
    status=201,
    body=requests.NewWebhook,
    creates=True,
    errors=_BOUNDED,
)
def create_webhook(call: Call) -> Json:
    """Be told when a seat must act, or a game is over, in any of the app's games."""
    events = [str(topic) for topic in Topic if topic in call.body.get("events", Topic)]
    return call.services.registration.add_webhook(
        call.who, call.body["url"], events, call.reservation
    )._asdict()


@app_route("GET", "/v1/app/webhooks", page_of(people.Webhook))
def list_webhooks(call: Call) -> Json:
    """List the app's webhooks."""
    webhooks = sorted(
        call.services.webhooks.of(str(call.who.app_id)).values(), key=lambda each: each.created_ms
    )
    return one_page(
        {name: getattr(each, name) for name in ("id", "url", "events", "created_ms")} for each in webhooks
    )


@app_route("DELETE", "/v1/app/webhooks/{webhook_id}", None, status=204)
def delete_webhook(call: Call, webhook_id: str) -> None:
    """Delete a webhook, and drop the messages that wait for it."""
    call.services.webhooks.remove(str(call.who.app_id), webhook_id)
