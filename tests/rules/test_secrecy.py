"""Two games that differ only in what a seat cannot know look the same to that seat, hashes aside.

At each step of a random game, a twin gets other hidden cards and another server seed, and makes the same
move. Unless the rules say that the move shows the seat a difference, all that it is shown must match.
"""

import random
from dataclasses import replace

import pytest

from ninelives.events import game as ev
from ninelives.events.actions import Answer
from ninelives.events.cards import Card
from ninelives.events.chain import EMPTY
from ninelives.events.sealing import seal
from ninelives.projections.history import answer_behind
from ninelives.projections.visibility import Viewer, shown_entries
from ninelives.service.refusals import Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules import decide as door
from ninelives.service.rules import plays
from tests.rules import played
from tests.rules.attempts import near_misses, refusal_of
from tests.support.invariants import check_invariants
from tests.support.table import Game, view_of

KITTEN = Card.EXPLODING_KITTEN


def twin_of(rng, state, seat):
    """The other hands, the unknown part of the pile and the server's seed are all drawn afresh."""
    own = state.players[seat] if seat is not None else None
    known = dict(own.known if own else ())
    hidden = [card for at, card in enumerate(state.draw_pile) if at not in known]
    hidden += [card for player in state.players if player is not own for card in player.hand]
    loose = [card for card in hidden if card is not KITTEN]
    rng.shuffle(loose)
    players = tuple(
        player
        if player is own
        else player._replace(hand=tuple(sorted(loose.pop() for _ in player.hand)), known=())
        for player in state.players
    )
    loose += [KITTEN] * hidden.count(KITTEN)
    rng.shuffle(loose)
    pile = tuple(known.get(at) or loose.pop() for at in range(len(state.draw_pile)))
    terms = replace(state.terms, server_seed=rng.randbytes(32).hex())
    return state._replace(players=players, draw_pile=pile, terms=terms)


def twin_command(rng, event, twin, seat):
    """The command behind `event`, with another choice wherever `seat` does not see the choice."""
    if answer := answer_behind(event):
        action = answer.action
        if isinstance(event, ev.KittenPlaced) and seat != event.seat:
            action = replace(action, position=rng.randint(0, len(twin.draw_pile)))
        if isinstance(event, ev.CardGiven) and seat not in (event.seat, event.to):
            action = replace(action, card=rng.choice(twin.players[event.seat].hand))
        return do.Act(event.seat, Answer(action, event.think_ms))
    match event:
        case ev.PlayerConceded():
            return do.Concede(event.seat)
        case ev.PlayerReturned():
            return do.ComeBack(event.seat)
        case ev.PromptExtended():
            return do.Extend()
        case ev.GamePaused():
            return do.Pause(event.staff_id)
        case ev.GameResumed(staff_id=str()):
            return do.Resume(event.staff_id)
    return do.Expire()


def lawfully_learned(draft, seat):
    """The hidden facts that the rules let this seat learn from a decision."""
    for _, event in draft.events:
        match event:
            case ev.CardDrawn():
                yield event.card if event.seat == seat else event.card is KITTEN
            case ev.PlayerExploded() | ev.PlayerConceded():
                yield event.cards
            case ev.CardDemanded():
                yield event.hit
            case ev.FutureSeen() if seat == event.seat:
                yield event.cards
            case ev.KittenPlaced() if seat == event.seat:
                yield event.position
            case ev.CardGiven() if seat in (event.seat, event.to):
                yield event.card
            case ev.CardStolen() if seat in (event.seat, event.target):
                yield event.card


def shown(timed, seat):
    entries = shown_entries(seal("game", EMPTY, timed, bytes), Viewer(seat), over=False)
    return [entry | {"hash": None, "sealed": bool(entry["sealed"])} for entry in entries]


def compare_twins(seeds):
    """Gives the classes of the events that were compared."""
    rng, compared = random.Random(0), set()
    for state, draft in played.steps(seeds):
        seat = rng.choice([None, *range(len(state.players))])
        twin = twin_of(rng, state, seat)
        check_invariants(twin)
        assert view_of(twin, seat) == view_of(state, seat), "the views differ"
        if seat is not None:
            for action in near_misses(rng, state):
                assert refusal_of(twin, seat, action) == refusal_of(state, seat, action), (
                    "the refusals differ"
                )

        cause, times = draft.events[0][1], (draft.received_ms, draft.now_ms)
        real = door.decide(state, twin_command(rng, cause, state, getattr(cause, "seat", None)), *times)
        try:
            other = door.decide(twin, twin_command(rng, cause, twin, seat), *times)
        except Refusal:
            continue  # Another seat laid or gave a card that its twin does not hold.
        if list(lawfully_learned(other, seat)) == list(lawfully_learned(real, seat)):
            assert shown(other.events, seat) == shown(real.events, seat), "the events differ"
            assert view_of(other.state, seat) == view_of(real.state, seat), "the views differ"
            assert other.state.deadline_ms == real.state.deadline_ms, "the timeouts differ"
            compared.update(type(event) for _, event in real.events)
    return compared


def test_twin_games_show_a_seat_the_same_views_offers_refusals_and_events():
    with_secrets = {
        ev.CardDrawn,
        ev.CardGiven,
        ev.CardStolen,
        ev.FutureSeen,
        ev.KittenPlaced,
        ev.PileShuffled,
    }
    assert compare_twins(range(40)) >= with_secrets | {ev.NopeWindowOpened, ev.CardDemanded, ev.KittenDefused}


@pytest.mark.parametrize("seat", [None, 0, 1, 2])
def test_two_deals_that_give_a_seat_the_same_hand_show_it_the_same_events(seat):
    real, other = Game(3, seed=1), Game(3, seed=2)
    for game in (real, other):
        game.send(do.Start(first_seat=0))
    twin = []
    for (at_ms, event), (_, unlike) in zip(real.timed, other.timed, strict=True):
        if isinstance(event, ev.GameCreated):
            unlike = replace(unlike, seed_commitment=event.seed_commitment)
        twin.append((at_ms, event if isinstance(event, ev.HandDealt) and event.seat == seat else unlike))
    assert twin != real.timed
    assert shown(twin, seat) == shown(real.timed, seat)


@pytest.mark.parametrize(
    "kind", [ev.CardDrawn, ev.CardGiven, ev.CardStolen, ev.KittenPlaced, ev.PileShuffled]
)
def test_the_comparison_catches_a_secret_shown_to_every_seat(monkeypatch, kind):
    monkeypatch.setattr(kind, "seen_by", (0, 1, 2, 3, 4), raising=False)
    with pytest.raises(AssertionError, match="the events differ"):
        compare_twins(range(40))


def test_the_comparison_catches_a_window_that_waits_only_for_those_who_hold_a_nope(monkeypatch):
    def open_window(draft, laid_by):
        holders = [seat for seat in draft.state.living if Card.NOPE in draft.state.players[seat].hand]
        draft.emit(ev.NopeWindowOpened(tuple(holders), draft.at_ms + 1))

    played.game(0)  # Played and cached before the rules are broken.
    monkeypatch.setattr(plays, "_open_window", open_window)
    with pytest.raises(AssertionError, match="the events differ"):
        compare_twins([0])


def test_the_comparison_catches_a_refusal_that_tells_the_top_card(monkeypatch):
    monkeypatch.setattr(door, "refusal_reason", lambda state, seat, action: f"Draw {state.draw_pile[:1]}.")
    with pytest.raises(AssertionError, match="the refusals differ"):
        compare_twins([0])
