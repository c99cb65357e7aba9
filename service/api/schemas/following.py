"""Presence, and what a player's own stream sends."""

from ninelives.events.annex import Outcome
from ninelives.service.api.schemas.reply_fields import Reply, integer, list_of, open_enum, optional, string

_NOTICES = (
    *("rematch_offered", "rematch_withdrawn", "dispute_ruled", "tournament_entered", "tournament_withdrawn"),
    *("tournament_round", "tournament_round_closed", "tournament_corrected", "tournament_finished"),
    *("tournament_cancelled", "tournament_changed", "tournament_dispute", "game_voided"),
)


class Presence(Reply):
    connected = list_of(
        integer(), "The seats with this game's stream or a long poll open, or their player's own stream."
    )


class Notice(Reply):
    """Something for a player that is not a move. Skip a type that you do not know."""

    type = open_enum(_NOTICES)
    at_ms = integer()
    game_id = optional(string("The game that it is about. For a rematch, the one that is over."))
    rematch_id = optional(string("The rematch's lobby."))
    player_id = optional(string("Who offered the rematch."))
    dispute_id = optional(string())
    outcome = optional(open_enum(Outcome))
    tournament_id = optional(string())
    round = optional(integer("With `tournament_round`, check in at `game_id`."))
    rank = optional(integer("The player's, when a round closes, a game is voided or the tournament ends."))
    points = optional(integer("With `rank`."))
    starts_at_ms = optional(integer("With `tournament_changed`.", null=True))
    by = optional(open_enum(["player", "organiser", "service"], "With `tournament_withdrawn`."))
