import json
import random
from itertools import product

import pytest

from ninelives.events.actions import Answer
from ninelives.events.terms import Options
from ninelives.service.rules import commands as do
from ninelives.service.rules.bot import choose
from tests.support.pure_games import random_action
from tests.support.table import Game, Table, words


def bot(rng, game, seat):
    return choose(game.view(seat), rng.randrange)


def at_random(rng, game, seat):
    return random_action(rng, game.state, seat)


def duel(seed):
    """Whether the bot beats random play. It has each seat, going first and second, equally often."""
    rng, game, bot_seat = random.Random(seed), Game(2, seed), seed % 2
    game.send(do.Start(first_seat=seed // 2 % 2))
    while not game.state.over:
        (seat,) = game.prompt.waiting_for
        game.send(do.Act(seat, Answer((bot if seat == bot_seat else at_random)(rng, game, seat))))
    return game.state.winner == bot_seat


@pytest.mark.slow
def test_it_beats_random_play_in_at_least_three_quarters_of_1000_games():
    assert sum(map(duel, range(1_000))) >= 750


@pytest.mark.parametrize(("players", "combos", "early"), list(product([2, 3, 4, 5], *[[True, False]] * 2)))
def test_at_any_table_it_answers_when_awaited_only_legally_and_alike_from_parsed_json(players, combos, early):
    for seed in range(2):
        rng, game = (
            random.Random(seed),
            Game(players, seed, options=Options(special_combos=combos, early_close=early)),
        )
        game.send(do.Start())
        while not game.state.over:
            answers = []
            for seat in range(players):
                view = game.view(seat)
                action = choose(view, lambda bound: bound - 1)
                assert repr(action) == repr(choose(json.loads(json.dumps(view)), lambda bound: bound - 1))
                assert action or seat not in game.prompt.waiting_for
                if action and action.type == "nope" and game.state.play.seat == seat:
                    assert game.state.play.nopes % 2 == 1
                answers += [(seat, action)] if action else []
            if not answers:
                game.close_window()
                continue
            seat, action = rng.choice(answers)
            # Some random moves, to lead it into positions that it would not make for itself.
            game.send(do.Act(seat, Answer(at_random(rng, game, seat) if rng.random() < 0.2 else action)))


def move(table, seat=0):
    """The bot's choice in words."""
    action = bot(random.Random(0), table, seat)
    return action and (words(action.cards) if action.cards else action.type)


def test_it_has_no_move_when_nothing_is_on_offer():
    table = Table("", "")
    assert [move(Game()), move(table, 1), move(table, None)] == [None] * 3
    table.send(do.Pause("staff"))
    assert move(table) is None


def test_it_keeps_its_cards_while_the_pile_is_safe_enough():
    assert move(Table("attack future shuffle skip", "")) == "draw"


def test_it_looks_ahead_when_the_pile_is_short_and_draws_a_card_seen_to_be_safe():
    table = Table("future future skip", "", pile="nope kitten")
    assert move(table) == "future"
    table.resolve(0, "future")
    assert move(table) == "draw"


@pytest.mark.parametrize("escape", ["skip", "attack", "shuffle"])
def test_it_dodges_a_kitten_that_it_has_seen(escape):
    table = Table(f"defuse future {escape}", "", pile="kitten" + " tacocat" * 20)
    table.resolve(0, "future")
    assert move(table) == escape


def test_a_triple_asks_the_smallest_hand_that_is_not_empty_for_a_defuse():
    action = bot(random.Random(0), Table("tacocat " * 3, "skip " * 3, "", "defuse"), 0)
    assert (len(action.cards), action.target, action.named) == (3, 3, "defuse")


def test_it_gives_its_least_useful_card():
    table = Table("favor", "beard_cat beard_cat defuse skip tacocat")
    table.resolve(0, "favor", target=1)
    assert bot(random.Random(0), table, 1).card == "tacocat"


def test_it_puts_a_kitten_where_the_next_player_will_draw_it():
    table = Table("attack", "defuse", pile="kitten skip skip")
    table.resolve(0, "attack")
    table.draw(1)
    assert bot(random.Random(0), table, 1).position == 1


@pytest.mark.parametrize(("early_close", "declining"), [(True, "allow"), (False, None)])
def test_it_nopes_a_theft_from_itself_but_not_from_another(early_close, declining):
    table = Table("tacocat tacocat", "defuse nope nope", "nope", early_close=early_close)
    table.play(0, "tacocat tacocat", target=1)
    assert (move(table, 1), move(table, 2)) == ("nope", declining)
    table.nope(1)
    assert move(table, 1) is None


def test_it_never_nopes_its_own_success_and_fights_for_an_escape_that_it_needs():
    table = Table("nope nope skip", "nope", pile="kitten")
    table.play(0, "skip")
    assert move(table) is None
    table.nope(1)
    assert move(table) == "nope"
    table.nope(0)
    assert move(table) is None
