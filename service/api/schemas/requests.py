"""The bodies of requests."""

from typing import Any

from marshmallow import ValidationError, fields, validate, validates_schema

from ninelives.events.actions import NEEDED_FIELDS, ActionType, fields_of
from ninelives.events.annex import Outcome
from ninelives.events.cards import DECK, Card
from ninelives.events.terms import Deal, Options, Visibility
from ninelives.service.api.schemas.kinds import (
    MAX_INT32,
    Flag,
    Name,
    Offered,
    Request,
    choice,
    given,
    matching,
    prose,
    text,
    whole,
)
from ninelives.service.rules.lobby import MAX_PLAYERS, MAX_PROMPT_MS, MIN_PLAYERS, MIN_PROMPT_MS
from ninelives.service.rules.rule_sets import RULE_SETS, VERSION_2
from ninelives.service.rules.stakes import LABEL, LABEL_WORDS

MAX_INVITE_CHARS = 64
MAX_EXTERNAL_ID_CHARS = 200
_IN_ANY_ACTION = {"type", "prompt", "think_ms", "signed"}


def _duration(name: str, what: str) -> fields.Integer:
    least, public, default = (
        MIN_PROMPT_MS[Visibility.PRIVATE][name],
        MIN_PROMPT_MS[Visibility.PUBLIC][name],
        getattr(Options(), name),
    )
    words = f"{what} {default} by default, and at least {public} in a public game."
    return whole(least, MAX_PROMPT_MS, **given(False, words, default, format="int64"))


class _Hex(fields.String):
    """Hex digits in either case, given in lower case unless the case is kept."""

    def __init__(self, least: int, most: int = 64, keep_case: bool = False, **options: Any) -> None:
        self._keep_case = keep_case
        self._error = f"Must be {least}{f' to {most}' * (least < most)} hex digits."
        super().__init__(
            validate=validate.Regexp(rf"^[0-9a-fA-F]{{{least},{most}}}$", error=self._error), **options
        )

    def _deserialize(self, value: Any, *args: Any, **options: Any) -> str:
        digits = super()._deserialize(value, *args, **options)
        # In Python, though not in JSON Schema, `$` also matches before a last newline.
        if digits.endswith("\n"):
            raise ValidationError(self._error)
        return digits if self._keep_case else digits.lower()


def _seed(more: str = " Taken only on joining a table that is already open.") -> _Hex:
    words = f"Random hex digits to mix into the shuffle.{more}"
    return _Hex(32, **given(False, words, "5f1c0a9e7b3d48c2a6e40d917fb2c835"))


def _seed_hash() -> _Hex:
    return _Hex(64, **given(False, "A sealed seed, at a table with `ready_check`: the SHA-256 of its text."))


def _rules_version() -> fields.Integer:
    words = "The newest by default."
    return whole(min(RULE_SETS), max(RULE_SETS), **given(False, words))


def label() -> fields.String:
    words = "The app's name for a season or a league, by which lists and standings can be filtered."
    return matching(LABEL.pattern, LABEL_WORDS, **given(False, words, "spring-2027"))


class _Seeded(Request):
    @validates_schema
    def _open_or_sealed(self, data: dict[str, Any], **_: Any) -> None:
        if data.get("seed") and data.get("seed_hash"):
            raise ValidationError("Send this or `seed`, and not both.", "seed_hash")


class Nothing(Request):
    """An empty object, or no body at all."""


class PlayerName(Request):
    name = Name(**given(True, "In any script, emoji included. Counted in code points.", "Player one"))


class OptionsInput(Request):
    nope_ms = _duration("nope_ms", "How long a Nope window stays open.")
    turn_ms = _duration("turn_ms", "The time for a turn, counted afresh after each play.")
    choice_ms = _duration("choice_ms", "The time to answer a Favor or place a Kitten.")
    special_combos = Flag(
        **given(False, "Pairs and triples of any name. If off, only pairs of cats. On by default.")
    )
    early_close = Flag(**given(False, "A Nope window closes once everyone has allowed. On by default."))
    deal = choice(Deal, **given(False, "With `booklet` the spare Defuses are shuffled in before the deal."))
    grace_ms = whole(
        0,
        VERSION_2.max_grace_ms,
        **given(
            False,
            "How late an action may arrive and count, unless its own `think_ms` says that it was late. "
            "By default 2000, or half of the shortest clock if that is less.",
            format="int64",
        ),
    )
    ready_check = Flag(
        **given(False, "Players may seal seeds, and reveal them before the deal. On by default.")
    )


class _Table(Request):
    max_players = whole(MIN_PLAYERS, MAX_PLAYERS, **given(False, "Five by default.", 4))
    visibility = choice(Visibility, **given(False, "Private by default."))
    options = fields.Nested(OptionsInput, allow_none=True)
    rules_version = _rules_version()


class NewGame(_Table):
    seed_hash = _seed_hash()


class QuickMatch(_Seeded):
    max_players = whole(MIN_PLAYERS, MAX_PLAYERS, **given(False, "The size of the table. Two by default.", 2))
    rated = Flag(**given(False, "Meet others who want a rated game."))
    bots_after_ms = whole(
        0,
        MAX_PROMPT_MS,
        **given(
            False,
            "Bots fill the table once every seat has waited as long as it asked. Not with `rated`.",
            format="int64",
        ),
    )
    options = fields.Nested(OptionsInput, allow_none=True)
    rules_version = _rules_version()
    seed = _seed()
    seed_hash = _seed_hash()


class Invitation(_Seeded):
    invite_code = text(
        0,
        MAX_INVITE_CHARS,
        **given(False, "For a private game. In any case, with spaces or hyphens.", "K7QM-2XPD"),
    )
    seed = _seed()
    seed_hash = _seed_hash()


class InviteCode(Request):
    invite_code = text(
        1, MAX_INVITE_CHARS, **given(True, "In any case, with spaces or hyphens.", "K7QM-2XPD")
    )


class Seed(_Seeded):
    """One of the two is needed."""

    seed = _seed(more="")
    seed_hash = _seed_hash()

    @validates_schema
    def _has_one(self, data: dict[str, Any], **_: Any) -> None:
        if not data.get("seed") and not data.get("seed_hash"):
            raise ValidationError("Send this, or else `seed_hash`.", "seed")


class Ready(Request):
    seed = _Hex(32, keep_case=True, **given(False, "The seed that was sealed, exactly as it was hashed."))
    without_seed = Flag(**given(False, "In place of `seed`, from a device that does not hold it."))
    next_seed_hash = _Hex(64, **given(True, "A new sealed seed, which takes effect if this check fails."))

    @validates_schema
    def _has_one(self, data: dict[str, Any], **_: Any) -> None:
        if bool(data.get("seed")) == bool(data.get("without_seed")):
            raise ValidationError("Send this, or else `without_seed`.", "seed")


class Rematch(_Seeded):
    seed = _seed()
    seed_hash = _seed_hash()


class Start(Request):
    first_seat = whole(0, MAX_PLAYERS - 1, **given(False, "Who goes first. Left to chance by default.", 0))


class MoveSignature(Request):
    """A device's Ed25519 signature on a move. The record's specification says which bytes it signs."""

    seq = whole(1, MAX_INT32, **given(True, "That of the receipt that the player acted on.", 17))
    public_key = _Hex(64, **given(True, "The device's key."))
    signature = _Hex(
        128, 128, **given(True, "On the game's id, that receipt's `seq` and `hash`, and the move.")
    )


class Concession(Request):
    signed = fields.Nested(MoveSignature, allow_none=True)


class Action(Request):
    """An answer to a prompt: the `body` of one of `you.actions`, and a value from each `choose` list."""

    type = Offered(ActionType, **given(True, "What the seat does."))
    prompt = whole(0, MAX_INT32, **given(True, "The id of the prompt that this answers.", 17))
    cards = fields.List(Offered(Card), validate=validate.Length(0, len(DECK)), **given(False, "For `play`."))
    target = whole(0, MAX_INT32, **given(False, "For a Favor, pair or triple: the opponent's seat."))
    named = Offered(Card, **given(False, "For a triple: the card demanded."))
    card = Offered(Card, **given(False, "For `give`."))
    position = whole(0, MAX_INT32, **given(False, "For `place_kitten`: 0 is the top."))
    think_ms = whole(
        0,
        MAX_INT32,
        **given(False, "From showing the prompt to the player's choice.", format="int64"),
    )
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
    seat = whole(0, MAX_PLAYERS - 1, **given(True, "The seat that is put out of the game.", 1))


class NewDispute(Request):
    seq = whole(1, MAX_INT32, **given(True, "The event that is disputed.", 12))
    reason = prose(**given(True, "In the player's own words.", "I Noped in time."))


class NewRuling(Request):
    outcome = choice(Outcome, **given(True, "Whether the complaint stands."))
    note = prose(**given(True, "The complainant reads this at once.", "The Nope came 420 ms late."))
    void = Flag(**given(False, "Void the result of the finished game. It then counts in no standings."))


class AppPlayerName(PlayerName):
    name_locked = Flag(**given(False, "Whether the player is kept from changing it. Unchanged by default."))


class NewAppPlayer(PlayerName):
    external_id = text(
        1, MAX_EXTERNAL_ID_CHARS, **given(True, "The app's own id for this user.", "user-1042")
    )


class NewAppGame(_Table):
    player_ids = fields.List(
        text(1, 64),
        validate=validate.Length(1, MAX_PLAYERS),
        **given(True, "The app's players, in seat order."),
    )
    max_players = whole(
        MIN_PLAYERS, MAX_PLAYERS, **given(False, "By default, as many as are seated, and at least two.")
    )
    start = Flag(**given(False, "Deal at once. Leave it off to let the players add seeds first."))
    first_seat = whole(0, MAX_PLAYERS - 1, **given(False, "With `start`: who goes first."))
    rated = Flag(
        **given(False, "The result moves ratings. Nobody may add a bot, remove a player or pick who begins.")
    )
    label = label()

    @validates_schema
    def _can_start(self, data: dict[str, Any], **_: Any) -> None:
        """Checked before the lobby is made, so that a refusal leaves nothing behind."""
        seats, first_seat = len(data["player_ids"]), data.get("first_seat")
        if data.get("start") and seats < MIN_PLAYERS:
            raise ValidationError(f"A game needs at least {MIN_PLAYERS} players to start.", "start")
        if first_seat is not None and data.get("rated"):
            raise ValidationError("Chance picks who begins a rated game.", "first_seat")
        if first_seat is not None and not (data.get("start") and first_seat < seats):
            raise ValidationError(f"Must go with `start`, and be from 0 to {seats - 1}.", "first_seat")
