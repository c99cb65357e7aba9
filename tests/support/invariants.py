"""What is true of every game between appends, stated without the help of the code that it checks."""

import hashlib
from collections import Counter

from ninelives.events.cards import Card
from ninelives.projections.state import PromptKind, Status

KITTEN = Card.EXPLODING_KITTEN
THE_56 = Counter(dict.fromkeys(Card, 4) | {Card.DEFUSE: 6, Card.SEE_THE_FUTURE: 5, Card.NOPE: 5})
# By the number of players.
DEFUSES_LEFT_OUT = {2: 2, 3: 1, 4: 0, 5: 0}
KITTENS_LEFT_OUT = {2: 3, 3: 2, 4: 1, 5: 0}


def check_invariants(state):
    """Raises AssertionError, naming what is wrong, unless a really dealt game can be in this state."""
    assert (state.deadline_ms is None) == state.over, "only a game that is over has no deadline"
    _check_seals(state)
    if state.started_ms is not None:
        _check_cards(state)
        _check_players(state)
    if state.status in (Status.PLAYING, Status.PAUSED):
        _check_prompt(state)
    else:
        assert (state.turn, state.prompt, state.play) == (None, None, None), "a prompt is open out of play"
    if state.status is Status.FINISHED:
        assert state.living == (state.winner,), "the winner is not the last player alive"
    else:
        assert state.winner is None, "an unfinished game has a winner"


def _check_seals(state):
    sealed = {seat: player for seat, player in enumerate(state.players) if player.seed_hash}
    if check := state.ready_check:
        assert state.status is Status.LOBBY, "a ready check is open outside the lobby"
        assert check.waiting_for and set(check.waiting_for) <= set(sealed), "a check waits for no sealed seed"
    if state.started_ms is not None:
        mixed_in = {(player_id, hashlib.sha256(seed.encode()).hexdigest()) for player_id, seed in state.seeds}
        assert {(p.id, p.seed_hash) for p in sealed.values()} <= mixed_in, "a sealed seed is not in the deal"
    elif not check and not state.over:
        shown = {hashlib.sha256(each.seed.encode()).hexdigest() for each in state.reveals}
        assert shown.isdisjoint(p.seed_hash for p in sealed.values()), "a seed that was shown is still sealed"


def _check_cards(state):
    seats = len(state.players)
    found = Counter(state.draw_pile + state.discard_pile)
    for player in state.players:
        found.update(player.hand)
    found[KITTEN] += state.kitten_out + KITTENS_LEFT_OUT[seats]
    found[Card.DEFUSE] += DEFUSES_LEFT_OUT[seats]
    assert found == THE_56, f"not the 56 cards: {THE_56 - found} lost, {found - THE_56} gained"


def _check_players(state):
    places = sorted(player.place for player in state.players if not player.alive)
    assert places == list(range(len(state.living) + 1, len(state.players) + 1)), "wrong places for those out"
    for seat in state.living:
        assert state.players[seat].place == (1 if seat == state.winner else None), "a place while still in"
    for seat, player in enumerate(state.players):
        assert KITTEN not in player.hand, f"seat {seat} holds a Kitten"
        assert list(player.hand) == sorted(player.hand), f"seat {seat}'s hand is not sorted"
        assert player.alive or not player.hand, f"seat {seat} is out and holds cards"
        positions = [position for position, _ in player.known]
        assert positions == sorted(set(positions)), f"seat {seat}'s known cards are not top first"
        assert set(player.known) <= set(enumerate(state.draw_pile)), f"seat {seat} knows something false"


def _check_prompt(state):
    prompt, turn, living = state.prompt, state.turn, state.living
    assert prompt and turn, "a running game has no open prompt"
    assert len(living) >= 2, "the game goes on with one player"
    assert {turn.seat, *prompt.waiting_for} <= set(living), "the game waits for a seat that is out"
    assert turn.turns_left == 1 or (turn.under_attack and turn.turns_left > 1), "a wrong count of turns"
    kittens = state.draw_pile.count(KITTEN) + state.kitten_out
    assert kittens >= len(living) - 1, "too few Kittens are left to end the game"
    assert state.kitten_out == (prompt.kind is PromptKind.PLACE_KITTEN), (
        "a Kitten is out and not being placed"
    )
    assert bool(state.play) == (prompt.kind in (PromptKind.NOPE, PromptKind.FAVOR)), "a play is left over"
    if prompt.kind is PromptKind.NOPE:
        assert bool(prompt.waiting_for) == state.terms.options.early_close, "a window waits wrongly"
        assert not any(state.players[seat].away for seat in prompt.waiting_for), "it waits for an away seat"
    elif prompt.kind is PromptKind.FAVOR:
        assert prompt.waiting_for == (state.play.target,), "a Favor is asked of the wrong seat"
        assert state.players[state.play.target].hand, "a Favor is asked of an empty hand"
    else:
        assert prompt.waiting_for == (turn.seat,), "the prompt is not for the seat whose turn it is"
