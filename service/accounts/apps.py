"""What an app's back end does with its key. It reaches only its own players and games."""

import base64
from dataclasses import replace

from ninelives.events.store.bounded_hash import FieldSet
from ninelives.events.terms import Entrant
from ninelives.service.accounts.accounts import Account, Role
from ninelives.service.accounts.players import app_user, no_such_player
from ninelives.service.context import Context
from ninelives.service.games.games import Game
from ninelives.service.games.seating import new_game_id, open_game
from ninelives.service.idempotency import Reservation
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules import commands as do
from ninelives.service.rules.lobby import check_terms
from ninelives.service.webhooks.receivers import objection_to
from ninelives.service.webhooks.webhooks import MAX_WEBHOOKS, Webhook

_WEBHOOK_SECRET_BYTES = 32


def create_player(
    ctx: Context, app: Account, external_id: str, name: str, reservation: Reservation
) -> tuple[Account, bool]:
    """The player for this user of the app, and whether they are new."""
    reserved = reservation.id(ctx.new_id())
    player = Account(reserved, Role.PLAYER, name, ctx.clock.now_ms(), app.app_id, external_id)
    player = player._replace(id=ctx.app_users.claim(app_user(player), player.id, for_ms=None))
    if not ctx.accounts.create(player) and not ctx.accounts.fresh(player.id):
        ctx.app_users.drop(app_user(player))
    return own_player(ctx, app, player.id), player.id == reserved


def own_player(ctx: Context, app: Account, player_id: str) -> Account:
    player = ctx.accounts.fresh(player_id)
    if player is None or player.role is not Role.PLAYER or player.app_id != app.app_id:
        raise no_such_player()
    return player


def create_game(
    ctx: Context, app: Account, player_ids: list[str], terms: do.Create, reservation: Reservation
) -> Game:
    terms = replace(terms, players=tuple(map(Entrant, player_ids)), app_id=app.app_id)
    check_terms(terms)
    for place, player_id in enumerate(player_ids):
        try:
            own_player(ctx, app, player_id)
        except Refusal:
            raise invalid(f"/player_ids/{place}", "Must be one of this app's players.") from None
    return open_game(ctx, reservation.id(new_game_id(ctx)), terms)


def add_webhook(ctx: Context, app: Account, url: str, events: list[str], reservation: Reservation) -> Webhook:
    assert app.app_id
    if objection := objection_to(url, ctx.settings):
        raise invalid("/url", objection)
    webhook_id = reservation.id(ctx.new_id())
    # Claimed, so that two keyed requests which arrive at once agree on it.
    secret = ctx.reservations.claim(f"webhook {webhook_id}", ctx.entropy(_WEBHOOK_SECRET_BYTES).hex(), 60_000)
    webhook = ctx.webhooks.of(app.app_id).get(webhook_id) or Webhook(
        webhook_id,
        url,
        events,
        "whsec_" + base64.b64encode(bytes.fromhex(secret)).decode(),
        ctx.clock.now_ms(),
    )
    match ctx.webhooks.add(app.app_id, webhook):
        case FieldSet.FULL:
            raise Refusal(Code.LIMIT_REACHED, f"An app may have {MAX_WEBHOOKS} webhooks. Delete one first.")
        case FieldSet.GONE:
            raise Refusal(Code.NOT_FOUND, "The webhook that this request made has since been deleted.")
        case FieldSet.OK:
            return webhook
