"""The game in words, for clients to show or translate: its cards, its events and its errors."""

from functools import cache

from ninelives.events.cards import Card
from ninelives.events.chain import Json
from ninelives.service.refusals import Code
from ninelives.service.rules.rule_sets import RULE_SETS
from ninelives.service.rules.templates import TEMPLATES

_CAT = "Does nothing alone. Two of them steal a card."
# Each card's name and text.
CARDS: dict[str, tuple[str, str]] = {
    Card.EXPLODING_KITTEN: ("Exploding Kitten", "Draw it with no Defuse in hand, and you are out."),
    Card.DEFUSE: ("Defuse", "Spent for you when you draw a Kitten, which you then hide in the pile."),
    Card.ATTACK: ("Attack", "End your turns with no draw. The next player owes two more."),
    Card.SKIP: ("Skip", "End one turn with no draw."),
    Card.FAVOR: ("Favor", "An opponent hands you a card of their choice."),
    Card.SHUFFLE: ("Shuffle", "Put the draw pile in a new order."),
    Card.SEE_THE_FUTURE: ("See the Future", "Look at the top three cards in private."),
    Card.NOPE: ("Nope", "Cancel a play, or another Nope, while its window is open."),
    Card.TACOCAT: ("Tacocat", _CAT),
    Card.CATTERMELON: ("Cattermelon", _CAT),
    Card.HAIRY_POTATO_CAT: ("Hairy Potato Cat", _CAT),
    Card.BEARD_CAT: ("Beard Cat", _CAT),
    Card.RAINBOW_RALPHING_CAT: ("Rainbow Ralphing Cat", _CAT),
}
# For players. A Problem's `detail` is for the client's author.
ERRORS = {
    Code.RATE_LIMITED: "That was a lot at once. Wait a moment, then try again.",
    Code.UNAUTHENTICATED: "You are signed out. Sign in to go on.",
    Code.METHOD_NOT_ALLOWED: "The app asked for something that the server does not do.",
    Code.TOO_LARGE: "That is too much to send.",
    Code.MALFORMED_JSON: "The server could not read what the app sent.",
    Code.MALFORMED_REQUEST: "The request was garbled on its way. Try again.",
    Code.INVALID_REQUEST: "Something that you entered is not allowed. Check it and try again.",
    Code.NOT_FOUND: "That does not exist, or it is private.",
    Code.FORBIDDEN: "You are not allowed to do that.",
    Code.SUSPENDED: "Your account is suspended.",
    Code.TOO_LATE: "Time ran out before that arrived.",
    Code.STALE_PROMPT: "The game had already moved on.",
    Code.HISTORY_CHANGED: "Your copy of this game is out of step. Load it again.",
    Code.NOT_IN_LOBBY: "The seats at this table can no longer change.",
    Code.NOT_PLAYING: "You are not playing in this game right now.",
    Code.NOT_OVER: "That has to wait until the game is over.",
    Code.GAME_FULL: "Every seat at this table is taken.",
    Code.NOT_ENOUGH_PLAYERS: "A game needs at least two players.",
    Code.ALREADY_SEEDED: "You have already had your part in the shuffle.",
    Code.ALREADY_RULED: "This dispute has already been decided.",
    Code.LIMIT_REACHED: "That has been done as often as it can be.",
    Code.ILLEGAL_ACTION: "You cannot make that move now.",
    Code.GAME_DAMAGED: "This game's record is damaged, so it cannot be opened.",
    Code.INTERNAL_ERROR: "Something went wrong on the server. Try again.",
    Code.UNAVAILABLE: "The server is busy or restarting. Try again in a moment.",
}


@cache
def catalogue() -> Json:
    """The reply to `GET /v1/catalogue`. `copies` are those of the newest rule set that has the card."""
    copies = {card: rules.deck.count(card) for rules in RULE_SETS.values() for card in rules.deck}
    return {
        "cards": [
            {"id": card.value, "name": CARDS[card][0], "copies": copies[card], "text": CARDS[card][1]}
            for card in Card
            if card in copies
        ],
        "events": [
            {
                "type": kind,
                "text": text,
                "variants": [
                    {"key": f"{kind}.{slot}.{name}", "slot": slot, "when": when, "text": words}
                    for slot, name, when, words in variants
                ],
            }
            for kind, (text, variants) in TEMPLATES.items()
        ],
        "errors": [{"code": code.value, "text": text} for code, text in ERRORS.items()],
    }
