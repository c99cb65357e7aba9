"""The replies about players and their tokens."""

from ninelives.service.accounts.accounts import Role
from ninelives.service.api.schemas.reply_fields import Reply, flag, integer, open_enum, optional, string


class NewPlayer(Reply):
    id = string()
    name = string()
    token = string("Shown only this once. Send it as `Authorization: Bearer TOKEN`.")


class Account(Reply):
    """A player, or the key of a member of staff or of an app."""

    id = string()
    name = string(null=True)
    role = open_enum(Role)
    created_ms = integer()
    app_id = string(null=True)
    external_id = string("The app's own id for this player.", null=True)
    live = flag("Whether this staff key may see the cards of a running game.")
    name_locked = optional(flag("A moderator has locked the name, so that the player cannot change it."))


class Token(Reply):
    id = string()
    name = string(null=True)
    created_ms = integer()
    current = flag("Whether this request was made with it.")
    expires_ms = optional(integer("Null if it lasts until it is revoked.", null=True))
    last_used_ms = optional(integer("To within a minute. Null if no use is known.", null=True))


class IssuedToken(Token):
    token = string("Shown only this once.")


class SignInCode(Reply):
    code = string("For a person to type on the second device. Whoever does becomes this player.")
    expires_ms = integer()


class SignedIn(NewPlayer):
    """The player, and a token for this device alone."""

    token_id = string()
    expires_ms = integer("The token's. Null if it lasts until it is revoked.", null=True)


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


class Rating(Reply):
    rank = integer("Shared by equal ratings. Null with no rated game, or while suspended.", null=True)
    player_id = string()
    name = string(null=True)
    rating = integer("1,000 at first. It is a cautious estimate, which rises as it becomes surer.")
    provisional = flag("Fewer than ten games have counted.")
    played = integer("Rated games that count.")


class RatedGame(Reply):
    game_id = string()
    ended_ms = integer()
    place = integer()
    players = integer()
    rating = integer("After this game.")
    change = integer()
    voided = flag()
    counted = flag("False if it was voided, or quick match had seated this very table too often that day.")
