"""For an app's own back end."""

from functools import partial

from flask import Blueprint, g
from flask.typing import ResponseReturnValue

from ninelives.events.chain import Json
from ninelives.service.accounts.accounts import Role
from ninelives.service.accounts.rates import Stored
from ninelives.service.api.current import services
from ninelives.service.api.operations import Operation
from ninelives.service.api.routes.conversions import (
    issued_token,
    one_page,
    shown_account,
    shown_token,
    terms_of,
    update_for,
)
from ninelives.service.api.schemas import people, requests, webhooks
from ninelives.service.api.schemas.common import page_of
from ninelives.service.api.schemas.games import Update
from ninelives.service.refusals import Code
from ninelives.service.rules.lobby import MIN_PLAYERS
from ninelives.service.webhooks.webhooks import DEFAULT_TOPICS, Topic, Webhook

bp = Blueprint("apps", __name__)
for_apps = partial(Operation, roles=[Role.APP])
_BOUNDED = [Code.NOT_FOUND, Code.LIMIT_REACHED]


@bp.post("/v1/app/players")
@for_apps(
    people.Account,
    status=201,
    body=requests.NewAppPlayer,
    creates=True,
    errors=[Code.NOT_FOUND],
    also=[(200, "This user already has a player, who is left as they are.", True)],
)
def create_app_player(body: Json) -> ResponseReturnValue:
    """Create the player for one of the app's users, or get the one that they have.

    If the user's last player was erased while suspended, or with a locked name, the new one starts so.
    """
    player, created = services.players.create_for_app(g.who, body["external_id"], body["name"], g.reservation)
    services.suspended_players.add(player)
    return shown_account(player), 201 if created else 200


@bp.get("/v1/app/players/<player_id>")
@for_apps(people.Account)
def get_app_player(player_id: str) -> Json:
    """Show one of the app's players."""
    return shown_account(services.players.own_player(g.who, player_id))


@bp.patch("/v1/app/players/<player_id>")
@for_apps(people.Account, body=requests.AppPlayerName)
def rename_app_player(player_id: str, body: Json) -> Json:
    """Change a player's name. A locked one changes only if `name_locked` is sent too."""
    player = services.players.own_player(g.who, player_id)
    return shown_account(services.moderation.rename(g.who, player, body["name"], body.get("name_locked")))


@bp.delete("/v1/app/players/<player_id>")
@for_apps(None, status=204)
def erase_app_player(player_id: str) -> None:
    """Erase a player, as `DELETE /v1/me` does, and their tie to the app's user. A repeat succeeds."""
    if not services.accounts.was_erased_from(str(g.who.app_id), player_id):
        services.erasure.erase(services.players.own_player(g.who, player_id))


@bp.post("/v1/app/players/<player_id>/tokens")
@for_apps(
    people.IssuedToken,
    status=201,
    body=requests.NewToken,
    creates=True,
    stores=Stored.TOKENS,
    errors=_BOUNDED,
)
def issue_app_player_token(player_id: str, body: Json) -> Json:
    """Issue a token for one of a player's devices."""
    return issued_token(services.players.own_player(g.who, player_id), body)


@bp.get("/v1/app/players/<player_id>/tokens")
@for_apps(page_of(people.Token))
def list_app_player_tokens(player_id: str) -> Json:
    """List a player's tokens."""
    player = services.players.own_player(g.who, player_id)
    return one_page(shown_token(token) for token in services.players.tokens_of(player))


@bp.delete("/v1/app/players/<player_id>/tokens/<token_id>")
@for_apps(None, status=204)
def revoke_app_player_token(player_id: str, token_id: str) -> None:
    """Revoke one of a player's tokens."""
    services.accounts.revoke_token(services.players.own_player(g.who, player_id).id, token_id)


@bp.post("/v1/app/games")
@for_apps(
    Update,
    status=201,
    body=requests.NewAppGame,
    stores=Stored.GAMES,
    creates=True,
    errors=[Code.NOT_IN_LOBBY, Code.NOT_ENOUGH_PLAYERS, Code.LIMIT_REACHED],
)
def create_app_game(body: Json) -> Json:
    """Open a lobby with the app's players seated, and start it if asked to.

    The app's key also works on the game's own routes: to start it, seat bots, remove players, cancel it,
    watch it as a spectator does, and get its record.
    """
    player_ids = body["player_ids"]
    terms = terms_of(body, max(len(player_ids), MIN_PLAYERS))
    game = services.lobbies.create_for_app(g.who, player_ids, terms, g.reservation)
    if body.get("start"):
        game = services.lobbies.start(g.who, game.state.id, body.get("first_seat"), g.received_ms)
    return update_for(game)


@bp.post("/v1/app/webhooks")
@for_apps(webhooks.RegisteredWebhook, status=201, body=requests.NewWebhook, creates=True, errors=_BOUNDED)
def create_webhook(body: Json) -> Json:
    """Be told of what happens in any of the app's games."""
    events = [str(topic) for topic in Topic if topic in body.get("events", DEFAULT_TOPICS)]
    conditions = {name: body.get(name) for name in requests.WEBHOOK_CONDITIONS}
    webhook = services.registration.add_webhook(g.who, body["url"], events, conditions, g.reservation)
    return {**_without_secret(webhook), "secret": webhook.secret}


@bp.get("/v1/app/webhooks")
@for_apps(page_of(webhooks.Webhook))
def list_webhooks() -> Json:
    """List the app's webhooks."""
    found = sorted(services.webhooks.of(str(g.who.app_id)).values(), key=lambda each: each.created_ms)
    return one_page(map(_without_secret, found))


@bp.post("/v1/app/webhooks/<webhook_id>/enable")
@for_apps(webhooks.Webhook)
def enable_webhook(webhook_id: str) -> Json:
    """Switch a webhook on again, with the secret that it had. What it missed is not sent."""
    return _without_secret(services.registration.enable_webhook(g.who, webhook_id))


@bp.delete("/v1/app/webhooks/<webhook_id>")
@for_apps(None, status=204)
def delete_webhook(webhook_id: str) -> None:
    """Delete a webhook, and drop the messages that wait for it."""
    services.webhooks.remove(str(g.who.app_id), webhook_id)


def _without_secret(webhook: Webhook) -> Json:
    shown = {name: value for name, value in webhook._asdict().items() if name != "secret"}
    return shown | {"when_disconnected": bool(webhook.when_disconnected)}
