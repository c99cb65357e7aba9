"""A sentence template for each event type, as data that any client can render or translate.

`{field:format}` stands for a field of the event, and `{slot}` for the first of the slot's variants whose
`when` the event fits, or for nothing. docs/catalogue.md has the whole rule. A key, once published, stays.
"""

from typing import NamedTuple

from ninelives.events.chain import Json


class Variant(NamedTuple):
    slot: str
    name: str
    when: Json
    text: str


class Template(NamedTuple):
    text: str
    variants: tuple[Variant, ...]


def _told(text: str, **slots: dict[str, tuple[Json, str]]) -> Template:
    variants = (Variant(slot, name, *each) for slot, named in slots.items() for name, each in named.items())
    return Template(text, tuple(variants))


def _counted(field: str, noun: str) -> dict[str, tuple[Json, str]]:
    return {"one": ({field: 1}, f"1 {noun}"), "other": ({}, f"{{{field}:number}} {noun}s")}


def _switch(field: str) -> dict[str, tuple[Json, str]]:
    return {"on": ({field: True}, "on"), "off": ({}, "off")}


def _unless(field: str, value: object, text: str) -> dict[str, tuple[Json, str]]:
    return {"none": ({field: value}, ""), "some": ({}, text)}


def _by_id(field: str, noun: str, unnamed: str) -> dict[str, tuple[Json, str]]:
    return {"unnamed": ({field: None}, unnamed), "named": ({}, f"{noun} {{{field}:text}}")}


def _deed(own: str, in_their_place: str) -> dict[str, tuple[Json, str]]:
    return {"timeout": ({"by": "deadline"}, f"runs out of time, and {in_their_place}"), "own": ({}, own)}


_CARD: dict[str, tuple[Json, str]] = {"hidden": ({"card": None}, "a card"), "shown": ({}, "{card:card}")}
_ORDER = _unless("cards", None, ", top first: {cards:cards}")
_DISCARDS: dict[str, tuple[Json, str]] = {
    "none": ({"cards.length": 0}, "no cards"),
    "some": ({}, "{cards:hand}"),
}
_AS_DISPUTE = _unless("dispute_id", None, ", as dispute {dispute_id:text}")
_DOWN = "The server says that it was down"

TEMPLATES = {
    "game_created": _told(
        "A {kind} game for up to {max_players:number} is created with {seated} seated{by_app}: "
        "{options.turn_ms:duration} for a turn, {options.nope_ms:duration} for a Nope, "
        "{options.choice_ms:duration} for a choice; special combos {combos}, early close {early_close}"
        "{deal}{grace}{ready_check}{seal}.",
        kind={"public": ({"visibility": "public"}, "public"), "private": ({}, "private")},
        seated=_counted("players.length", "player"),
        by_app={"yes": ({"hosted_by_app": True}, " by its app")},
        combos=_switch("options.special_combos"),
        early_close=_switch("options.early_close"),
        deal={"booklet": ({"options.deal": "booklet"}, ", the booklet's deal")},
        grace={
            "zero": ({"options.grace_ms": 0}, ""),
            **_unless("options.grace_ms", None, ", {options.grace_ms:duration} of grace"),
        },
        ready_check={"on": ({"options.ready_check": True}, ", a ready check")},
        seal=_unless("seed_hash", None, "; the first player seals a seed as {seed_hash:hex}"),
    ),
    "stakes_set": _told(
        "The game is {kind}{labelled}{table}.",
        kind={"rated": ({"rated": True}, "rated"), "unrated": ({}, "not rated")},
        labelled=_unless("label", None, ", with the label {label:text}"),
        table=_unless(
            "round",
            None,
            ", in round {round:number} of {tournament}; its players have {check_in_ms:duration} to check in",
        ),
        tournament=_by_id("tournament_id", "tournament", "a tournament"),
    ),
    "player_checked_in": _told(
        "{seat:seat} checks in{seed}{seal}.",
        seed=_unless("seed", None, " and adds the seed {seed:hex}"),
        seal=_unless("seed_hash", None, " and seals a seed as {seed_hash:hex}"),
    ),
    "check_in_closed": _told("The time to check in runs out, which unseats {player_ids:players}."),
    "roll_called": _told(
        "The table is full{silent}.",
        silent=_unless("waiting_for.length", 0, ", and the silent have {time_ms:duration} to show life"),
    ),
    "bots_requested": _told(
        "{seat:seat} {wish}.",
        wish={
            "none": ({"after_ms": None}, "no longer wants bots"),
            "now": ({"after_ms": 0}, "asks for bots"),
            "later": ({}, "asks for bots after a wait of {after_ms:duration}"),
        },
    ),
    "player_joined": _told(
        "{player_id:player}{bot} takes seat {seat:number}{seed}{seal}.",
        bot={"yes": ({"bot": True}, ", a bot,")},
        seed=_unless("seed", None, " and adds the seed {seed:hex}"),
        seal=_unless("seed_hash", None, " and seals a seed as {seed_hash:hex}"),
    ),
    "seed_added": _told("{seat:seat} adds the seed {seed:hex}."),
    "player_left": _told("{player_id:player} leaves seat {seat:number}, and later seats move down."),
    "player_removed": _told(
        "{player_id:player} is removed from seat {seat:number}, and later seats move down."
    ),
    "seed_sealed": _told("{seat:seat} seals a seed as {seed_hash:hex}."),
    "ready_check_opened": _told(
        "Seats and seeds freeze, with {time_ms:duration} to reveal the sealed seeds{first}.",
        first=_unless("first_seat", None, "; seat {first_seat:number} is to go first"),
    ),
    "seed_revealed": _told("{seat:seat} is ready, and reveals the seed {seed:hex}."),
    "seed_withheld": _told("{seat:seat} is ready, on a device that does not hold their seed."),
    "reveal_missed": _told("No seed comes from {player_ids:players}, so the next seeds are used."),
    "ready_check_failed": _told(
        "The ready check {how}.",
        how={
            "left": ({"seats.length": 0}, "ends, since the table has changed"),
            "timeout": ({}, "runs out of time, which unseats {player_ids:players}"),
        },
    ),
    "lobby_extended": _told(_DOWN + ", and gives the lobby {time_ms:duration} more."),
    "game_started": _told(
        "The game starts{unasked}; {first_seat:seat} goes first, {how}.",
        unasked={"yes": ({"automatic": True}, " by itself")},
        how={"named": ({"first_seat_named": True}, "by choice"), "drawn": ({}, "by chance")},
    ),
    "hand_dealt": _told(
        "{seat:seat} is dealt {hand}.",
        hand={"hidden": ({"cards": None}, "{count:number} cards"), "shown": ({}, "{cards:hand}")},
    ),
    "pile_dealt": _told("The draw pile has {count:number} cards{order}.", order=_ORDER),
    "turn_opened": _told(
        "{seat:seat} has {time_ms:duration} to play or draw{attacked}.",
        attacked={"yes": ({"under_attack": True}, ", under attack and owing {turns}")},
        turns=_counted("turns_left", "turn"),
    ),
    "cards_played": _told(
        "{seat:seat} plays {cards:hand}{target}{named}.",
        target=_unless("target", None, " against {target:seat}"),
        named=_unless("named", None, ", naming {named:card}"),
    ),
    "nope_window_opened": _told(
        "A Nope window opens for {time_ms:duration}{waiting}.",
        waiting=_unless("waiting_for.length", 0, ", waiting for {waiting_for:seats}"),
    ),
    "nope_played": _told("{seat:seat} plays Nope."),
    "play_allowed": _told("{seat:seat} allows it."),
    "nope_window_closed": _told(
        "The window closes {when}: {after}the play {outcome}.",
        when={"timeout": ({"by": "deadline"}, "at its deadline"), "early": ({}, "early")},
        after=_unless("nopes", 0, "after {nopes} "),
        nopes=_counted("nopes", "Nope"),
        outcome={"cancelled": ({"cancelled": True}, "is cancelled"), "stands": ({}, "stands")},
    ),
    "pile_shuffled": _told("{seat:seat} shuffles the draw pile{order}.", order=_ORDER),
    "future_seen": _told(
        "{seat:seat} sees the next {count}{order}.", count=_counted("count", "card"), order=_ORDER
    ),
    "favor_asked": _told("{target:seat} has {time_ms:duration} to give {seat:seat} a card."),
    "card_given": _told(
        "{seat:seat} {deed} {card} to {to:seat}.", deed=_deed("gives", "chance gives"), card=_CARD
    ),
    "card_stolen": _told("{seat:seat} steals {card} from {target:seat}.", card=_CARD),
    "card_demanded": _told(
        "{seat:seat} demands {named:card}; {target:seat} {outcome}.",
        outcome={"hit": ({"hit": True}, "hands one over"), "miss": ({}, "has none")},
    ),
    "play_fizzled": _told("{seat:seat} gets nothing, since {target:seat} has no cards."),
    "card_drawn": _told(
        "{seat:seat} {deed}.",
        deed=_deed("draws {card}", "the server draws {card} for them"),
        card=_CARD,
    ),
    "kitten_defused": _told("{seat:seat} defuses a Kitten, and has {time_ms:duration} to place it."),
    "kitten_placed": _told(
        "{seat:seat} {deed} the Kitten back{where}.",
        deed=_deed("puts", "chance puts"),
        where={"top": ({"position": 0}, " on top"), **_unless("position", None, " under {depth}")},
        depth=_counted("position", "card"),
    ),
    "player_exploded": _told(
        "{seat:seat} has no Defuse and explodes{discards}.",
        discards=_unless("cards", None, ", discarding {cards:hand}"),
    ),
    "player_conceded": _told("{seat:seat} concedes, discarding {discards}.", discards=_DISCARDS),
    "player_forfeited": _told(
        "{staff_id:staff} makes {seat:seat} forfeit, discarding {discards}.", discards=_DISCARDS
    ),
    "move_signed": _told("{seat:seat} signs that move."),
    "player_went_away": _told("{seat:seat} is away, after too many timeouts."),
    "player_returned": _told(
        "{seat:seat} is back{notice}.", notice={"yes": ({"on_notice": True}, ", until their next timeout")}
    ),
    "prompt_extended": _told(_DOWN + ", and starts the clock again at {time_ms:duration}."),
    "game_paused": _told("{staff_id:staff} pauses the game."),
    "game_resumed": _told(
        "{how}, with {time_ms:duration} left on the clock.",
        how={
            "timeout": ({"staff_id": None}, "The pause runs out"),
            "staff": ({}, "{staff_id:staff} ends the pause"),
        },
    ),
    "game_finished": _told("{winner:seat} wins."),
    "game_cancelled": _told(
        "The game is {fate}{why}.",
        fate={"walkover": ({"reason": "no_opponent"}, "a walkover"), "cancelled": ({}, "cancelled")},
        why={
            "empty": ({"reason": "empty"}, ": its last person left the lobby"),
            "idle": ({"reason": "idle"}, ": its lobby stood idle"),
            "requeue": ({"reason": "requeue"}, ", so that its players can be matched at another table"),
            "not_ready": ({"reason": "not_ready"}, ": too many ready checks failed"),
            "no_opponent": ({"reason": "no_opponent"}, ": only one player came, who wins it"),
            "tournament": ({"reason": "tournament"}, " with its tournament{by}"),
            "app": ({"reason": "app"}, " by {app}"),
            "operator": ({"reason": "operator"}, " by {operator}"),
        },
        by=_unless("staff_id", None, ", by {staff_id:staff}"),
        app=_by_id("staff_id", "the app", "its app"),
        operator=_by_id("staff_id", "the operator", "an operator"),
    ),
    "action_refused": _told(
        "{seat:seat} sends {action} for prompt {prompt:number}{late}{thought}: refused as {code:text}.",
        action={
            "hidden": ({"action": None}, "an action"),
            "shown": ({}, "`{action.type:text}`{cards}{card}{position}"),
        },
        cards=_unless("action.cards", None, " ({action.cards:hand}{target}{named})"),
        target=_unless("action.target", None, " against seat {action.target:number}"),
        named=_unless("action.named", None, ", naming {action.named:card}"),
        card=_unless("action.card", None, " ({action.card:card})"),
        position=_unless("action.position", None, " (position {action.position:number})"),
        late=_unless("late_by_ms", None, ", {late_by_ms:duration} after the deadline"),
        thought=_unless("think_ms", None, ", with {think_ms:duration} of thought"),
    ),
    "secrets_read": _told(
        "{staff_id:staff} looks at {cards} as of event {seq:number}.",
        cards={"all": ({"seat": None}, "all the cards"), "seat": ({}, "the cards of {seat:seat}")},
    ),
    "dispute_opened": _told("{seat:seat} disputes event {seq:number}{id}.", id=_AS_DISPUTE),
    "dispute_opened_by_staff": _told("{staff_id:staff} questions event {seq:number}{id}.", id=_AS_DISPUTE),
    "dispute_ruled": _told(
        "{staff_id:staff} rules {dispute} {outcome}{voided}.",
        dispute=_by_id("dispute_id", "dispute", "a dispute"),
        outcome={"upheld": ({"outcome": "upheld"}, "upheld"), "rejected": ({}, "rejected")},
        voided={"yes": ({"voided": True}, ", and voids the result")},
    ),
}
