"""The bodies of requests."""

from typing import Any

from marshmallow import ValidationError, fields, validates_schema

from ninelives.events.actions import NEEDED_FIELDS, ActionType, fields_of
from ninelives.events.annex import Outcome
from ninelives.events.cards import DECK, Card
from ninelives.events.terms import Deal, Options, Visibility
from ninelives.projections.state import PromptKind
from ninelives.service.accounts.players import MAX_TOKEN_LIFETIME_MS, MIN_TOKEN_LIFETIME_MS
from ninelives.service.api.schemas.request_fields import (
    MAX_INT32,
    MAX_SAFE,
    Hex,
    LowerHex,
    Name,
    Offered,
    Request,
    choice,
    patterned,
    prose,
    required,
    several,
    switch,
    text,
    whole,
)
from ninelives.service.leagues.tournaments.rules import MAX_BREAK_MS, MAX_ROUNDS
from ninelives.service.rules.lobby import MAX_PLAYERS, MAX_PROMPT_MS, MIN_PLAYERS, MIN_PROMPT_MS
from ninelives.service.rules.rule_sets import RULE_SETS, VERSION_2
from ninelives.service.rules.stakes import LABEL, LABEL_WORDS, MAX_CHECK_IN_MS, MIN_CHECK_IN_MS
from ninelives.service.webhooks.webhooks import DEFAULT_TOPICS, WAITS, Topic

MAX_INVITE_CHARS = 64
MAX_EXTERNAL_ID_CHARS = 200
MAX_TOURNAMENT_NAME_CHARS = 100
MAX_URL_CHARS = 2_000
# Each condition of a webhook, and the types that it narrows.
WEBHOOK_CONDITIONS = {
    "prompt_kinds": (Topic.SEAT_MUST_ACT,),
    "unanswered_after_ms": WAITS,
    "when_disconnected": WAITS,
}
_IN_ANY_ACTION = {"type", "prompt", "think_ms", "signed"}


def _duration(name: str, what: str) -> fields.Integer:
    least, public = MIN_PROMPT_MS[Visibility.PRIVATE][name], MIN_PROMPT_MS[Visibility.PUBLIC][name]
    default = getattr(Options(), name)
    words = f"{what} {default} by default, and at least {public} in a public game."
    return whole(least, MAX_PROMPT_MS, words, default)


def _seed(more: str = " Taken only on joining a table that is already open.") -> Hex:
    words = f"Random hex digits to mix into the shuffle.{more}"
    return LowerHex(32, 64, words, "5f1c0a9e7b3d48c2a6e40d917fb2c835")


def _seed_hash() -> Hex:
    return LowerHex(64, 64, "A sealed seed, at a table with `ready_check`: the SHA-256 of its text.")


def _label() -> fields.String:
    words = "The app's name for a season or a league, by which lists and standings can be filtered."
    return patterned(LABEL.pattern, LABEL_WORDS, words, "spring-2027")


class _Seeded(Request):
    @validates_schema
    def _open_or_sealed(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("seed") and data.get("seed_hash"):
            raise ValidationError("Send this or `seed`, and not both.", "seed_hash")


class Nothing(Request):
    """An empty object, or no body at all."""


class PlayerName(Request):
    name = required(Name("In any script, emoji included. Counted in code points.", "Player one"))


class OptionsInput(Request):
    nope_ms = _duration("nope_ms", "How long a Nope window stays open.")
    turn_ms = _duration("turn_ms", "The time for a turn, counted afresh after each play.")
    choice_ms = _duration("choice_ms", "The time to answer a Favor or place a Kitten.")
    special_combos = switch("Pairs and triples of any name. If off, only pairs of cats. On by default.")
    early_close = switch("A Nope window closes once everyone has allowed. On by default.")
    deal = choice(Deal, "With `booklet` the spare Defuses are shuffled in before the deal.")
    grace_ms = whole(
        0,
        VERSION_2.max_grace_ms,
        "How late an action may arrive and count, unless its own `think_ms` says that it was late. "
        "By default 2000, or half of the shortest clock if that is less.",
    )
    ready_check = switch("Players may seal seeds, and reveal them before the deal. On by default.")


class _Table(Request):
    max_players = whole(MIN_PLAYERS, MAX_PLAYERS, "Five by default.", 4)
    visibility = choice(Visibility, "Private by default.")
    options = fields.Nested(OptionsInput, allow_none=True)
    rules_version = whole(min(RULE_SETS), max(RULE_SETS), "The newest by default.")


class NewGame(_Table):
    seed_hash = _seed_hash()


class QuickMatch(_Seeded):
    max_players = whole(MIN_PLAYERS, MAX_PLAYERS, "The size of the table. Two by default.", 2)
    rated = switch("Meet others who want a rated game.")
    bots_after_ms = whole(
        0,
        MAX_PROMPT_MS,
        "Bots fill the table once every seat has waited as long as it asked. Not with `rated`.",
    )
    options = fields.Nested(OptionsInput, allow_none=True)
    rules_version = whole(min(RULE_SETS), max(RULE_SETS), "The newest by default.")
    seed = _seed()
    seed_hash = _seed_hash()


class Invitation(_Seeded):
    invite_code = text(
        0, MAX_INVITE_CHARS, "For a private game. In any case, with spaces or hyphens.", "K7QM-2XPD"
    )
    seed = _seed()
    seed_hash = _seed_hash()


class InviteCode(Request):
    invite_code = required(text(1, MAX_INVITE_CHARS, "In any case, with spaces or hyphens.", "K7QM-2XPD"))


class Seed(_Seeded):
    """One of the two is needed."""

    seed = _seed(more="")
    seed_hash = _seed_hash()

    @validates_schema
    def _has_one(self, data: dict[str, Any], **_: Any) -> None:
        if not data.get("seed") and not data.get("seed_hash"):
            raise ValidationError("Send this, or else `seed_hash`.", "seed")


class Ready(Request):
    seed = Hex(32, 64, "The seed that was sealed, exactly as it was hashed.")
    without_seed = switch("In place of `seed`, from a device that does not hold it.")
    next_seed_hash = required(LowerHex(64, 64, "A new sealed seed, which takes effect if this check fails."))

    @validates_schema
    def _has_one(self, data: dict[str, Any], **_: Any) -> None:
        if bool(data.get("seed")) == bool(data.get("without_seed")):
            raise ValidationError("Send this, or else `without_seed`.", "seed")


class Rematch(_Seeded):
    seed = _seed()
    seed_hash = _seed_hash()


class Start(Request):
    first_seat = whole(0, MAX_PLAYERS - 1, "Who goes first. Left to chance by default.", 0)


class MoveSignature(Request):
    """A device's Ed25519 signature on a move. The record's specification says which bytes it signs."""

    seq = required(whole(1, MAX_INT32, "That of the receipt that the player acted on.", 17))
    public_key = required(LowerHex(64, 64, "The device's key."))
    signature = required(
        LowerHex(128, 128, "On the game's id, that receipt's `seq` and `hash`, and the move.")
    )


class Concession(Request):
    signed = fields.Nested(MoveSignature, allow_none=True)


class Action(Request):
    """An answer to a prompt: the `body` of one of `you.actions`, and a value from each `choose` list."""

    type = required(Offered(ActionType, "What the seat does."))
    prompt = required(whole(0, MAX_INT32, "The id of the prompt that this answers.", 17))
    cards = several(Offered(Card), 0, len(DECK), "For `play`.")
    target = whole(0, MAX_INT32, "For a Favor, pair or triple: the opponent's seat.")
    named = Offered(Card, "For a triple: the card demanded.")
    card = Offered(Card, "For `give`.")
    position = whole(0, MAX_INT32, "For `place_kitten`: 0 is the top.")
    think_ms = whole(0, MAX_INT32, "From showing the prompt to the player's choice.")
    signed = fields.Nested(MoveSignature, allow_none=True)

    @validates_schema
    def _fits_its_type(self, data: dict[str, Any], **_: Any) -> None:
        needed, allowed = NEEDED_FIELDS.get(data["type"], set()), fields_of(data["type"])
        present = {name for name, value in data.items() if value not in (None, [])} - _IN_ANY_ACTION
        errors = {name: [f"A {data['type']} action needs this field."] for name in needed - present}
        errors |= {name: [f"A {data['type']} action takes no such field."] for name in present - allowed}
        if errors:
            raise ValidationError(errors)


class Forfeit(Request):
    seat = required(whole(0, MAX_PLAYERS - 1, "The seat that is put out of the game.", 1))


class NewDispute(Request):
    seq = required(whole(1, MAX_INT32, "The event that is disputed.", 12))
    reason = required(prose("In the player's own words.", "I Noped in time."))


class NewRuling(Request):
    outcome = required(choice(Outcome, "Whether the complaint stands."))
    note = required(prose("The complainant reads this at once.", "The Nope came 420 ms late."))
    void = switch("Void the result of the finished game. It then counts in no standings.")


class AppPlayerName(PlayerName):
    name_locked = switch("Whether the player is kept from changing it. Unchanged by default.")


class NewAppPlayer(PlayerName):
    external_id = required(text(1, MAX_EXTERNAL_ID_CHARS, "The app's own id for this user.", "user-1042"))


class NewAppGame(_Table):
    player_ids = required(several(text(1, 64), 1, MAX_PLAYERS, "The app's players, in seat order."))
    max_players = whole(MIN_PLAYERS, MAX_PLAYERS, "By default, as many as are seated, and at least two.")
    start = switch("Deal at once. Leave it off to let the players add seeds first.")
    first_seat = whole(0, MAX_PLAYERS - 1, "With `start`: who goes first.")
    rated = switch("The result moves ratings. Nobody may add a bot, remove a player or pick who begins.")
    label = _label()

    @validates_schema
    def _can_start(self, data: dict[str, Any], **_: Any) -> None:
        """Checks the start before the lobby is made, so that a refusal leaves nothing behind."""
        seats, first_seat = len(data["player_ids"]), data.get("first_seat")
        if data.get("start") and seats < MIN_PLAYERS:
            raise ValidationError(f"A game needs at least {MIN_PLAYERS} players to start.", "start")
        if first_seat is not None and data.get("rated"):
            raise ValidationError("Chance picks who begins a rated game.", "first_seat")
        if first_seat is not None and not (data.get("start") and first_seat < seats):
            raise ValidationError(f"Must go with `start`, and be from 0 to {seats - 1}.", "first_seat")


def _lifetime(what: str) -> fields.Integer:
    words = f"How long {what} lasts. By default, and at most, as long as the token that asks."
    return whole(MIN_TOKEN_LIFETIME_MS, MAX_TOKEN_LIFETIME_MS, words)


class NewToken(Request):
    name = Name("A label for the device.", "Tablet")
    lifetime_ms = _lifetime("the token")


class NewSignInCode(Request):
    token_lifetime_ms = _lifetime("the second device's token")


class SignIn(Request):
    code = required(text(1, MAX_INVITE_CHARS, "In any case, with spaces or hyphens.", "K7QM2-XPD9A"))
    name = Name("A label for this device.", "Tablet")


class NewReport(Request):
    player_id = required(text(1, 64, "Who is reported. They are not told."))
    game_id = text(1, 64, "A game of theirs that it is about.")
    reason = required(prose("In the reporter's own words.", "Their name is an insult."))


class ReportClosing(Request):
    outcome = choice(Outcome, "Whether the report stands.")
    note = prose("For other moderators.", "Renamed and locked.")


class Reinstatement(Request):
    reason = prose("For other moderators.", "Appeal upheld.")


class NewSuspension(Request):
    reason = prose("The player is shown this.", "Abusive name.")
    until_ms = whole(0, MAX_SAFE, "When it ends. For good by default.")


class Renaming(Reinstatement):
    name = Name("To change a locked name, send `name_locked` too.", "Player one")
    name_locked = switch("Whether the player is kept from changing it.")


class NewTournament(Request):
    name = required(Name("One line, in any script.", "Friday night", MAX_TOURNAMENT_NAME_CHARS))
    rounds = required(whole(1, MAX_ROUNDS, "How many are played.", 3))
    table_size = required(whole(MIN_PLAYERS, MAX_PLAYERS, "The most players at a table.", 4))
    visibility = choice(Visibility, "Of it and its games. Private by default: its id invites.")
    rated = switch("Its games move ratings. For an app.")
    label = _label()
    starts_at_ms = whole(0, MAX_SAFE, "When it starts by itself. By default the organiser starts it.")
    check_in_ms = whole(
        MIN_CHECK_IN_MS,
        MAX_CHECK_IN_MS,
        "The time to come to a table. By default `turn_ms`, and 10 s at least.",
    )
    break_ms = whole(0, MAX_BREAK_MS, "The wait between rounds. None by default.")
    options = fields.Nested(OptionsInput, allow_none=True)


class TournamentChange(Request):
    name = Name("One line, in any script.", "Saturday night", MAX_TOURNAMENT_NAME_CHARS)
    starts_at_ms = whole(0, MAX_SAFE, "When it starts by itself.")


class Entrant(Request):
    player_id = text(1, 64, "For the organiser. By default, the caller.")


class NewWebhook(Request):
    url = required(text(1, MAX_URL_CHARS, "Where to POST the messages."))
    events = several(choice(Topic), 0, len(Topic), "By default, `seat.must_act` and `game.over`.")
    prompt_kinds = several(
        choice(PromptKind),
        0,
        len(PromptKind),
        "Of the prompts, tell of these alone. A check-in or ready check is always told.",
    )
    unanswered_after_ms = whole(
        0, MAX_PROMPT_MS, "Tell of a prompt or ready check only once it has waited this long for the seat."
    )
    when_disconnected = switch(
        "Tell of one only when its player is not connected, or else at any `unanswered_after_ms`."
    )

    @validates_schema
    def _conditions_apply(self, data: dict[str, Any], **_: Any) -> None:
        events = set(data.get("events") or DEFAULT_TOPICS)
        for name, topics in WEBHOOK_CONDITIONS.items():
            if data.get(name) is not None and data[name] is not False and events.isdisjoint(topics):
                raise ValidationError(f"Needs {' or '.join(topics)} among `events`.", name)
