import json

import pytest

from ninelives.events.cards import Card
from ninelives.events.chain import EMPTY, follow
from ninelives.events.codec import GAME
from ninelives.projections.reducer import STEPS, fold
from ninelives.service.rules import commands as do
from tests.rules import played
from tests.support.invariants import check_invariants
from tests.support.table import Game


def test_the_invariants_hold_after_every_append_of_random_games():
    for seed in range(played.GAMES):
        for draft in played.game(seed):
            check_invariants(draft.state)


def test_the_random_games_reach_every_event_of_a_running_game():
    reached = {entry["type"] for seed in range(played.GAMES) for entry in played.log(seed)}
    assert set(GAME.types) - reached <= {"player_left", "player_removed", "game_cancelled", "move_signed"}


def test_the_reducer_has_a_step_for_every_event_after_the_first():
    assert {kind.TYPE for kind in STEPS} == set(GAME.types) - {"game_created"}


def first_seat_knowing(state, known):
    return state._replace(players=(state.players[0]._replace(known=known), *state.players[1:]))


def with_kittens_discarded(state):
    rest = tuple(card for card in state.draw_pile if card is not Card.EXPLODING_KITTEN)
    return state._replace(draw_pile=rest, discard_pile=(Card.EXPLODING_KITTEN,))


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda state: state._replace(draw_pile=state.draw_pile[1:]), "56 cards"),
        (lambda state: state._replace(discard_pile=(Card.SKIP,)), "56 cards"),
        (with_kittens_discarded, "too few Kittens"),
        (lambda state: state._replace(prompt=None), "no deadline"),
        (lambda state: first_seat_knowing(state, ((35, Card.SKIP),)), "something false"),
    ],
)
def test_the_invariants_notice_a_damaged_state(damage, complaint):
    game = Game()
    game.send(do.Start())
    with pytest.raises(AssertionError, match=complaint):
        check_invariants(damage(game.state))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_game_whose_clients_all_vanish_ends_by_itself(players):
    for seed in range(10):
        game = Game(players, seed)
        game.send(do.Start())
        # Each card of the pile is drawn once, and each Defuse adds a placement and another draw.
        for _ in range(len(game.state.draw_pile) + 2 * 6):
            if not game.state.over:
                game.time_out()
                check_invariants(game.state)
        assert game.state.status == "finished"


def test_replaying_the_sealed_events_gives_the_same_state_after_every_append():
    for seed in range(played.GAMES):
        stored, state = json.loads(json.dumps(played.log(seed))), None
        for draft in played.game(seed):
            entries = stored[state.version if state else 0 : draft.state.version]
            state = fold(draft.state.id, entries, state)
            assert state == draft.state
        assert follow(state.id, EMPTY, stored).seq == state.version
