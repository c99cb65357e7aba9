"""The replies about players, their tokens, and apps."""

from marshmallow import fields

from ninelives.service.api.schemas.kinds import (
    Reply,
    flag,
    integer,
    list_of,
    millis,
    open_enum,
    shown,
    string,
)
from ninelives.service.directory.accounts import Role
from ninelives.service.directory.webhooks import Topic


class NewPlayer(Reply):
    id = string()
    name = string()
    token = string("Shown only this once. Send it as `Authorization: Bearer TOKEN`.")


class Account(Reply):
    """A player, or the key of a member of staff or of an app."""

    id = string()
    name = string(null=True)
    role = open_enum(Role)
    created_ms = millis()
    app_id = string(null=True)
    external_id = string("The app's own id for this player.", null=True)
    live = flag("Whether this staff key may see the cards of a running game.")


class Token(Reply):
    id = string()
    name = string(null=True)
    created_ms = millis()
    current = flag("Whether this request was made with it.")


class IssuedToken(Token):
    token = string("Shown only this once.")


class Statistics(Reply):
    """Finished games that were not voided. Those with bots are counted apart."""

    player_id = string()
    name = string(null=True)
    played = integer()
    won = integer()
    conceded = integer()
    played_with_bots = integer()
    won_with_bots = integer()


class Standing(Reply):
    rank = integer("Players with the same wins and games share a rank.")
    player_id = string()
    name = string(null=True)
    played = integer()
    won = integer()


class Webhook(Reply):
    id = string()
    url = string()
    events = list_of(open_enum(Topic))
    created_ms = millis()


class RegisteredWebhook(Webhook):
    secret = string("Shown only this once. Give it to a Standard Webhooks library to check each message.")


class WebhookMessage(Reply):
    """Sent at least once, in no promised order. The `webhook-id` header is the same on every attempt."""

    type = open_enum(Topic)
    timestamp = string("ISO 8601.")
    data = fields.Dict(
        **shown(
            "Always `game_id` and `version`. For `seat.must_act`: `seat`, `player_id`, `external_id`, "
            "`prompt`, `kind` and `deadline_ms`. For `game.over`: `status`, `winner` and `players`."
        )
    )
