"""The bot's strategy: rules of thumb over one seat's View, and nothing else.

The View may be parsed JSON, so its values are compared with `==` and never with `is`.
"""

from collections.abc import Callable, Iterator

from ninelives.events.actions import Action, ActionType
from ninelives.events.cards import CATS, Card, Cards
from ninelives.events.chain import Json

# Gives a random integer from 0 up to, but not including, its argument.
Pick = Callable[[int], int]

# The chance of drawing a Kitten at which the bot starts to spend cards, and at which it avoids the draw.
_WORRYING = 0.15
_TOO_RISKY = 0.3
_TOO_RISKY_WITH_A_DEFUSE = 0.5
# Players keep their Defuses to the last, so a hand this small is worth robbing at once.
_SMALL_HAND = 3
_CHEAPEST_FIRST = (
    *sorted(CATS),
    Card.SHUFFLE,
    Card.FAVOR,
    Card.SEE_THE_FUTURE,
    Card.SKIP,
    Card.NOPE,
    Card.ATTACK,
    Card.DEFUSE,
)


def take_turn(view: Json, pick: Pick) -> Action:
    prompt = view["prompt"]["id"]
    offered = {tuple(offer["body"].get("cards", ())): offer["choose"] for offer in view["you"]["actions"]}
    victim = _victim(view, pick)
    for cards in _wishes(view, victim):
        if cards in offered:
            target = victim if "target" in offered[cards] else None
            named = Card.DEFUSE if "named" in offered[cards] else None
            return Action(ActionType.PLAY, prompt, cards, target, named)
    return Action(ActionType.DRAW, prompt)


def nope_or_allow(view: Json, pick: Pick) -> Action | None:
    prompt = view["prompt"]["id"]
    if _on_offer(view, ActionType.NOPE) and _wants_to_nope(view):
        return Action(ActionType.NOPE, prompt)
    return Action(ActionType.ALLOW, prompt) if _on_offer(view, ActionType.ALLOW) else None


def give_least_missed(view: Json, pick: Pick) -> Action:
    """Gives the cheapest card, and of the cats one that breaks no pair."""
    hand = view["you"]["hand"]
    held = [card for card in (*_CHEAPEST_FIRST, *hand) if card in hand]
    gift = next((card for card in held if card in CATS and hand.count(card) == 1), held[0])
    return Action(ActionType.GIVE, view["prompt"]["id"], card=gift)


def place_for_next_player(view: Json, pick: Pick) -> Action:
    """Hides the Kitten just under the cards that the bot must still draw itself."""
    position = min(view["turn"]["turns_left"] - 1, view["draw_pile"])
    return Action(ActionType.PLACE_KITTEN, view["prompt"]["id"], position=position)


def _wishes(view: Json, victim: int | None) -> Iterator[Cards]:
    """The plays that it would rather make than draw, best first, whether or not it holds the cards."""
    risk = _risk(view)
    if victim is not None and (risk >= _WORRYING or view["players"][victim]["cards"] <= _SMALL_HAND):
        yield (Card.FAVOR,)
        yield from ((cat,) * copies for copies in (3, 2) for cat in sorted(CATS))
    if _WORRYING <= risk < 1:
        yield (Card.SEE_THE_FUTURE,)
    if risk >= (_TOO_RISKY_WITH_A_DEFUSE if Card.DEFUSE in view["you"]["hand"] else _TOO_RISKY):
        # An Attack ends every owed turn, so it is worth most when there are several.
        escapes = [(Card.SKIP,), (Card.ATTACK,)]
        yield from reversed(escapes) if view["turn"]["turns_left"] > 1 else escapes
        if risk > _kittens(view) / view["draw_pile"]:
            yield (Card.SHUFFLE,)


def _wants_to_nope(view: Json) -> bool:
    seat, play = view["you"]["seat"], view["prompt"]["play"]
    stands = play["nopes"] % 2 == 0
    if play["seat"] == seat:
        return not stands and _risk(view) >= _TOO_RISKY
    return stands and _hurts(view, play)


def _hurts(view: Json, play: Json) -> bool:
    """Whether another seat's play robs the bot, or hands it a draw that it fears."""
    seat, hand = view["you"]["seat"], view["you"]["hand"]
    if play["target"] is None:
        if play["cards"][0] == Card.SHUFFLE:
            return _risk(view) == 1
        passes_the_draw = play["cards"][0] in (Card.ATTACK, Card.SKIP)
        return passes_the_draw and _seat_after(view, play["seat"]) == seat and _risk(view) >= _WORRYING
    if play["target"] != seat:
        return False
    if play["named"] is not None:
        return play["named"] in hand and play["named"] not in CATS
    # A Favor costs only a cat, if there is one to give. A pair may take anything.
    return len(play["cards"]) == 2 or CATS.isdisjoint(hand)


def _risk(view: Json) -> float:
    """The chance that the top card is a Kitten."""
    known = {each["position"]: each["card"] == Card.EXPLODING_KITTEN for each in view["you"]["known_cards"]}
    if 0 in known:
        return float(known[0])
    unseen: int = view["draw_pile"] - len(known)
    return (_kittens(view) - sum(map(int, known.values()))) / unseen


def _kittens(view: Json) -> int:
    """How many the draw pile holds. A seat that concedes leaves its Kitten in, so count the discards."""
    discarded: int = view["discard_pile"].count(Card.EXPLODING_KITTEN)
    return len(view["players"]) - 1 - discarded


def _victim(view: Json, pick: Pick) -> int | None:
    """An opponent with the fewest cards, since theirs are the likeliest to be Defuses."""
    hands = {
        player["seat"]: player["cards"]
        for player in view["players"]
        if player["cards"] and player["seat"] != view["you"]["seat"]
    }
    poorest: list[int] = [seat for seat, size in hands.items() if size == min(hands.values())]
    return poorest[pick(len(poorest))] if poorest else None


def _seat_after(view: Json, seat: int) -> int:
    living: list[int] = [player["seat"] for player in view["players"] if player["alive"]]
    return next((other for other in living if other > seat), living[0])


def _on_offer(view: Json, kind: ActionType) -> bool:
    return any(offer["body"]["type"] == kind for offer in view["you"]["actions"])
