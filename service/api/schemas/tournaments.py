"""The replies that show a tournament."""

from ninelives.events.terms import Visibility
from ninelives.events.tournament_record import TOURNAMENT_FORMAT
from ninelives.service.api.schemas.games import Event, Options, Receipt
from ninelives.service.api.schemas.reply_fields import (
    Reply,
    flag,
    integer,
    list_of,
    mapping,
    nested,
    open_enum,
    string,
)
from ninelives.service.leagues.tournaments.events import TOURNAMENT, CancelReason, Ending
from ninelives.service.leagues.tournaments.state import Status


class Participation(Reply):
    organiser = flag()
    entered = flag()
    removed = flag("By the organiser, so that the caller cannot join.")
    game_id = string("The caller's table in this round, until it has ended.", null=True)


class TournamentSummary(Reply):
    id = string()
    name = string("Empty if its organiser has been erased.")
    status = open_enum(Status)
    version = integer("The number of its events.")
    round = integer("The latest round that has opened. 0 before the first.")
    rounds = integer()
    table_size = integer()
    visibility = open_enum(Visibility)
    rated = flag()
    label = string(null=True)
    options = nested(Options)
    organiser_id = string("A player's id, or an app's.")
    organiser_name = string(null=True)
    created_ms = integer()
    starts_at_ms = integer(null=True)
    check_in_ms = integer()
    break_ms = integer()
    next_round_ms = integer("When the next round is seated, if the clock decides that.", null=True)
    seed_commitment = string("SHA-256 of the seed behind the seating, which the record reveals at the end.")
    players = integer("Those who have entered and not withdrawn.")
    cancel_reason = open_enum(CancelReason, null=True)
    you = nested(Participation, "Null with no token.", null=True)


class SeatedTable(Reply):
    game_id = string()
    player_ids = list_of(string())


class TournamentTable(SeatedTable):
    ending = open_enum(Ending, "Null until it is over. Only `finished` gives points.", null=True)
    places = list_of(integer(null=True), "By `player_ids`, once finished. Null for a no-show.")
    points = list_of(integer(), "By `player_ids`, once finished.")


class TournamentRound(Reply):
    round = integer()
    closed_ms = integer("When its last table had ended.", null=True)
    tables = list_of(TournamentTable)


class TournamentStanding(Reply):
    rank = integer("No two share one: ties go by `wins`, then `opponent_points`, then by lot.")
    player_id = string()
    name = string(null=True)
    points = integer("For each table, 12 times the share of it that the player beat.")
    wins = integer()
    opponent_points = integer("For each table, 12 times the mean of the opponents' points.")
    played = integer()
    withdrawn = flag()
    removed = flag("By the organiser. Such a player ranks below all others, and never wins.")
    suspended = flag("Whether the player is suspended now.")


class Tournament(TournamentSummary):
    winner_id = string("Null until it has finished, and if its leader has no points.", null=True)
    tables = list_of(TournamentTable, "This round's.")
    standings = list_of(TournamentStanding)


class TournamentEvent(Event):
    """Hashed as a game's event is. docs/leagues.md has the fields of each type."""

    type = open_enum(TOURNAMENT.types)
    data = mapping()


class TournamentRecord(Reply):
    format = open_enum([TOURNAMENT_FORMAT])
    tournament_id = string()
    events = list_of(TournamentEvent)
    receipt = nested(Receipt, "Its `game_id` is the tournament's id.")
    public_keys = list_of(string(), "Every key that has signed receipts here, in hex.")
