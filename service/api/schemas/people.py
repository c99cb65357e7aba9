"""The replies about players, their tokens, and apps."""

from ninelives.projections.state import OVER, PromptKind, Status
from ninelives.service.accounts.accounts import Role
from ninelives.service.api.schemas.kinds import (
    Flag,
    Reply,
    flag,
    integer,
    list_of,
    millis,
    nested,
    open_enum,
    optional,
    shown,
    string,
)
from ninelives.service.webhooks.webhooks import GONE, Topic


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
    expires_ms = optional(millis("Null if it lasts until it is revoked.", null=True))
    last_used_ms = optional(millis("To within a minute. Null if no use is known.", null=True))


class IssuedToken(Token):
    token = string("Shown only this once.")


class SignInCode(Reply):
    code = string("For a person to type on the second device. Whoever does becomes this player.")
    expires_ms = millis()


class SignedIn(NewPlayer):
    """The player, and a token for this device alone."""

    token_id = string()
    expires_ms = millis("The token's. Null if it lasts until it is revoked.", null=True)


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
    prompt_kinds = optional(list_of(open_enum(PromptKind), "Null for all kinds.", null=True))
    unanswered_after_ms = optional(millis(null=True))
    when_disconnected = optional(Flag(**shown(null=True)))
    disabled_ms = optional(millis("When it was switched off. Null while it is on.", null=True))
    disabled_reason = optional(open_enum([GONE], "`gone`: its receiver answered 410.", null=True))


class RegisteredWebhook(Webhook):
    secret = string("Shown only this once. Give it to a Standard Webhooks library to check each message.")


class WebhookPlayer(Reply):
    seat = integer()
    player_id = string()
    external_id = string("The app's own id for this player. Null if the player has been erased.", null=True)


class _GameNews(Reply):
    game_id = string()
    version = integer("The game's version then. Drop a message older than one that you have handled.")


class SeatMustAct(WebhookPlayer, _GameNews):
    prompt = integer("The prompt's id.")
    kind = open_enum(PromptKind)
    deadline_ms = millis()


class GameOver(_GameNews):
    status = open_enum(status for status in Status if status in OVER)
    winner = integer("A seat. Null if the game was cancelled.", null=True)
    players = list_of(WebhookPlayer, "Bots are left out.")


class _Message(Reply):
    type = open_enum(Topic)
    timestamp = string("When it happened, in ISO 8601.")


class SeatMustActMessage(_Message):
    """A prompt waits for one of the app's players, or its clock has started again."""

    data = nested(SeatMustAct)


class GameOverMessage(_Message):
    """One of the app's games has finished or been cancelled."""

    data = nested(GameOver)


MESSAGES = {Topic.SEAT_MUST_ACT: SeatMustActMessage, Topic.GAME_OVER: GameOverMessage}
