"""Creating a tournament, and the replies that show one."""

from marshmallow import fields

from ninelives.events.terms import Visibility
from ninelives.events.tournament_record import TOURNAMENT_FORMAT
from ninelives.service.api.schemas import queries, requests
from ninelives.service.api.schemas.games import Options, Receipt, Secret
from ninelives.service.api.schemas.kinds import (
    MAX_SAFE,
    Flag,
    Name,
    QueryInt,
    Reply,
    Request,
    between,
    choice,
    flag,
    given,
    integer,
    list_of,
    millis,
    nested,
    open_enum,
    shown,
    string,
    text,
    whole,
)
from ninelives.service.leagues.tournaments.events import TOURNAMENT, CancelReason, Ending
from ninelives.service.leagues.tournaments.rules import MAX_BREAK_MS, MAX_ROUNDS
from ninelives.service.leagues.tournaments.state import Status
from ninelives.service.rules.lobby import MAX_PLAYERS, MIN_PLAYERS
from ninelives.service.rules.stakes import MAX_CHECK_IN_MS, MIN_CHECK_IN_MS

MAX_TOURNAMENT_NAME_CHARS = 100
LEAST_USUAL_CHECK_IN_MS = 10_000


def _time(least: int, most: int, description: str) -> fields.Integer:
    return whole(least, most, **given(False, description, format="int64"))


class NewTournament(Request):
    name = Name(MAX_TOURNAMENT_NAME_CHARS, **given(True, "One line, in any script.", "Friday night"))
    rounds = whole(1, MAX_ROUNDS, **given(True, "How many are played.", 3))
    table_size = whole(MIN_PLAYERS, MAX_PLAYERS, **given(True, "The most players at a table.", 4))
    visibility = choice(
        Visibility, **given(False, "Of it and its games. Private by default: its id invites.")
    )
    rated = Flag(**given(False, "Its games move ratings. For an app."))
    label = requests.label()
    starts_at_ms = _time(0, MAX_SAFE, "When it starts by itself. By default the organiser starts it.")
    check_in_ms = _time(
        MIN_CHECK_IN_MS,
        MAX_CHECK_IN_MS,
        "The time to come to a table. By default `turn_ms`, and 10 s at least.",
    )
    break_ms = _time(0, MAX_BREAK_MS, "The wait between rounds. None by default.")
    options = fields.Nested(requests.OptionsInput, allow_none=True)


class TournamentChange(Request):
    name = Name(MAX_TOURNAMENT_NAME_CHARS, **given(False, "One line, in any script.", "Saturday night"))
    starts_at_ms = _time(0, MAX_SAFE, "When it starts by itself.")


class Entrant(Request):
    player_id = text(1, 64, **given(False, "For the organiser. By default, the caller."))


class TournamentQuery(Request):
    round = QueryInt(validate=between(1, MAX_ROUNDS), metadata={"description": "Show this round's tables."})


class TournamentsQuery(queries.PageQuery):
    mine = fields.Boolean(metadata={"description": "Those that I organise or have entered."})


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
    created_ms = millis()
    starts_at_ms = millis(null=True)
    check_in_ms = millis()
    break_ms = millis()
    next_round_ms = millis("When the next round is seated, if the clock decides that.", null=True)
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
    closed_ms = millis("When its last table had ended.", null=True)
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


class TournamentEvent(Reply):
    """Hashed as a game's event is. docs/leagues.md has the fields of each type."""

    seq = integer()
    type = open_enum(TOURNAMENT.types)
    v = integer()
    at_ms = millis()
    data = fields.Dict(**shown())
    secret = nested(Secret, null=True)
    sealed = string(null=True)
    hash = string()


class TournamentRecord(Reply):
    format = open_enum([TOURNAMENT_FORMAT])
    tournament_id = string()
    events = list_of(TournamentEvent)
    receipt = nested(Receipt, "Its `game_id` is the tournament's id.")
    public_keys = list_of(string(), "Every key that has signed receipts here, in hex.")
