"""The replies that show a game."""

from marshmallow import fields

from ninelives.events.actions import ActionType
from ninelives.events.cards import Card
from ninelives.events.codec import ANNEX, GAME
from ninelives.events.signing import ReceiptKind
from ninelives.events.terms import Deal, Visibility
from ninelives.projections.state import PromptKind, Status
from ninelives.service.api.schemas.reply_fields import (
    Reply,
    flag,
    integer,
    list_of,
    mapping,
    nested,
    open_enum,
    optional,
    string,
)


def card(description: str = "", null: bool = False) -> fields.String:
    return open_enum(Card, description, null)


class Options(Reply):
    """Views and lists have them all. `game_created` has only those of its rules version."""

    nope_ms = integer()
    turn_ms = integer()
    choice_ms = integer()
    special_combos = flag()
    early_close = flag()
    deal = optional(open_enum(Deal))
    grace_ms = optional(integer("How long after a deadline an action with a timely `think_ms` still counts."))
    ready_check = optional(flag("Players may seal seeds, which they reveal before the deal."))


class Seat(Reply):
    seat = integer()
    player_id = string()
    name = string("Null if the player has been erased.", null=True)
    bot = flag()
    place = optional(integer("1 for the winner, 2 for the last to go out. Null while still in.", null=True))


class SeatView(Seat):
    alive = flag()
    away = flag("Missed three deadlines in a row, and has not acted since.")
    cards = integer("The size of the hand.")


class Turn(Reply):
    seat = integer()
    turns_left = integer("The turns that this seat owes, the current one included.")
    under_attack = flag()


class Play(Reply):
    seat = integer()
    cards = list_of(card())
    target = integer(null=True)
    named = card(null=True)
    nopes = integer("An odd number cancels the play.")


class Prompt(Reply):
    id = integer("The `seq` of the event that opened it.")
    kind = open_enum(PromptKind)
    waiting_for = list_of(integer(), "Seats. Empty for a Nope window with `early_close` off.")
    since_ms = integer("When its clock last started.")
    deadline_ms = integer("While the game is paused, the deadline that it will have if the pause runs out.")
    play = nested(Play, "Set for `nope` and `favor`.", null=True)


class ReadyCheck(Reply):
    """Seats and seeds are frozen. Keep this Update's receipt, and only then reveal your seed."""

    waiting_for = list_of(integer(), "The seats whose sealed seeds are still to be revealed.")
    deadline_ms = integer()


class CheckIn(Reply):
    """These seats are lost unless they `POST …/join`. At a quick match, any sign of life will do."""

    waiting_for = list_of(integer())
    deadline_ms = integer()


class OfferBody(Reply):
    type = open_enum(ActionType)
    prompt = integer()
    cards = optional(list_of(card()))


class Choices(Reply):
    target = optional(list_of(integer()))
    named = optional(list_of(card()))
    card = optional(list_of(card()))
    position = optional(list_of(integer()))


class Offer(Reply):
    """To act, add one value from each list in `choose` to `body`, and post that."""

    body = nested(OfferBody)
    choose = nested(Choices)


class KnownCard(Reply):
    position = integer("0 is the top of the draw pile.")
    card = card()


class You(Reply):
    seat = integer()
    hand = list_of(card(), "Sorted by name.")
    known_cards = list_of(KnownCard, "What this seat was shown of the draw pile and can still be sure of.")
    actions = list_of(Offer, "Everything that this seat may do now.")


class Revealed(Reply):
    hands = list_of(list_of(card()), "By seat.")
    draw_pile = list_of(card(), "Top first.")


class _Game(Reply):
    id = string()
    version = integer("The `seq` of the last event.")
    status = open_enum(Status)
    visibility = open_enum(Visibility)
    max_players = integer()
    rules_version = optional(integer("The rule set that the game is played under."))
    options = nested(Options)
    auto_start = flag("The game starts by itself when full.")
    quick_match = optional(flag("Quick match opened the table."))
    rated = optional(flag("The result moves its players' ratings."))
    label = optional(string("What its app filed it under.", null=True))
    tournament_id = optional(string(null=True))
    winner = integer("A seat.", null=True)
    voided = flag("A ruling has voided the result.")


class View(_Game):
    """A game as one viewer may see it."""

    server_time_ms = integer("Count down against this, and not the device's clock.")
    invite_code = string("Null for a spectator.", null=True)
    seed_commitment = string("SHA-256 of the server's seed, which the record reveals.")
    host = integer(
        "The first seat that is not a bot's. Null at a quick match, an app's table or a tournament's.",
        null=True,
    )
    players = list_of(SeatView)
    draw_pile = integer("Its size.")
    discard_pile = list_of(card(), "Oldest first.")
    turn = nested(Turn, null=True)
    prompt = nested(Prompt, null=True)
    ready_check = optional(nested(ReadyCheck, null=True))
    check_in = optional(nested(CheckIn, null=True))
    you = nested(You, "Null for a spectator.", null=True)
    revealed = nested(Revealed, "Only with `reveal=all`.", null=True)


class GameSummary(_Game):
    """A game in a list. It may lag the game by up to a second."""

    players = list_of(Seat)
    created_ms = integer()
    updated_ms = integer("The time of the last event.")
    waiting_for = list_of(integer())
    waiting_for_you = flag()
    deadline_ms = integer("The open prompt's.", null=True)


class Secret(Reply):
    seen_by = list_of(integer(), "The seats that are shown it during play.")
    salt = string()
    data = mapping("Its shape is the schema named for the event's type, ending in `Secret`.")


class Event(Reply):
    """An event, exactly as it was hashed. One of an unknown type or version still parses: skip it."""

    seq = integer("1, 2, 3 and so on, with no gap.")
    type = open_enum([*GAME.types, *ANNEX.types])
    v = integer("The version of the type's shape.")
    at_ms = integer()
    data = mapping("Its shape is the schema named for the type, ending in `Data`, as `CardDrawnData`.")
    secret = nested(Secret, "Null if the event has none, or it is not for this viewer.", null=True)
    sealed = string("SHA-256 of the canonical secret.", null=True)
    hash = string("SHA-256 of the canonical `{game_id, prev, seq, type, v, at_ms, data, sealed}`.")


class Receipt(Reply):
    """The server's signature on a chain up to `seq`. Keep it: a history that contradicts it is a forgery."""

    kind = open_enum(ReceiptKind)
    key_id = string()
    game_id = string()
    seq = integer()
    hash = string()
    signature = string("Ed25519, over the canonical receipt less this field.")


class Update(Reply):
    """The events after a cursor, and the view that they lead to."""

    events = list_of(Event)
    view = nested(View)
    receipt = nested(Receipt)


class Ticket(Reply):
    ticket = string("For this game's stream alone. It opens any number of connections until it expires.")
    expires_ms = integer()
