import hashlib

import pytest

from ninelives.events import game as ev
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from tests.support.table import Game, refused

SEED = "ab" * 16


def seated(game):
    return [player.id for player in game.state.players]


def test_a_new_game_is_a_private_lobby_of_five_seats_with_its_creator_as_host():
    view = Game(1).view(0)
    assert (view["status"], view["visibility"], view["max_players"], view["host"]) == (
        "lobby",
        "private",
        5,
        0,
    )
    assert (view["turn"], view["prompt"], view["you"]["actions"]) == (None, None, [])


def test_the_first_event_commits_to_the_servers_seed_and_names_the_versions():
    data = Game(seed=7).shown(None, ev.GameCreated)["data"]
    assert data["seed_commitment"] == hashlib.sha256((7).to_bytes(32)).hexdigest()
    assert (data["rules_version"], data["random_version"]) == (3, 1)


def test_seats_are_in_joining_order_and_close_up_when_someone_leaves():
    game = Game(1)
    for name in ("ana", "bo", "cy"):
        game.send(do.Join(name))
    game.send(do.Leave(1))
    assert seated(game) == ["p0", "bo", "cy"]


def test_when_the_host_leaves_the_next_human_is_host():
    game = Game(1)
    game.send(do.Join("robot", bot=True))
    game.send(do.Join("ana"))
    game.send(do.Leave(0))
    assert seated(game)[game.state.host] == "ana"


def test_a_full_lobby_admits_nobody():
    with refused(Code.GAME_FULL):
        Game(3, max_players=3).send(do.Join("ana"))


def test_a_player_who_left_may_join_again_and_one_who_was_removed_may_not():
    game = Game(3)
    game.send(do.Leave(2))
    game.send(do.Remove(1))
    game.send(do.Join("p2"))
    with refused(Code.FORBIDDEN):
        game.send(do.Join("p1"))
    assert seated(game) == ["p0", "p2"]


def test_each_player_adds_one_seed_which_stays_if_they_leave():
    game = Game()
    game.send(do.AddSeed(1, SEED))
    game.send(do.Leave(1))
    game.send(do.Join("p1"))
    with refused(Code.ALREADY_SEEDED):
        game.send(do.AddSeed(1, "cd" * 16))
    assert game.state.seeds == (("p1", SEED),)


def test_a_game_needs_two_players():
    with refused(Code.NOT_ENOUGH_PLAYERS):
        Game(1).send(do.Start())


@pytest.mark.parametrize("first_seat", [-1, 2])
def test_the_first_seat_must_be_taken(first_seat):
    with refused(Code.INVALID_REQUEST):
        Game(2).send(do.Start(first_seat))


@pytest.mark.parametrize("command", [do.Join("ana"), do.Leave(1), do.Remove(1), do.AddSeed(1, SEED)])
def test_seats_and_seeds_are_final_from_the_start(command):
    game = Game()
    game.send(do.Start())
    with refused(Code.NOT_IN_LOBBY):
        game.send(command)


def test_repeating_a_join_seed_or_start_appends_nothing_even_later():
    game, commands = Game(1, max_players=2), [do.Join("ana"), do.AddSeed(1, SEED), do.Start()]
    for command in commands:
        assert game.send(command)
        assert game.send(command) == []
    assert [game.send(command) for command in commands] == [[], [], []]


def test_a_lobby_is_cancelled_when_its_last_human_leaves():
    game = Game(1)
    game.send(do.Join("robot", bot=True))
    assert game.send(do.Leave(0))[-1] == ev.GameCancelled(ev.CancelReason.EMPTY, None)


def test_a_lobby_is_cancelled_after_an_hour_with_no_change():
    game = Game(1)
    game.wait(3_000_000)
    game.send(do.Join("ana"))
    assert game.ms_left == 3_600_000
    assert game.time_out() == [ev.GameCancelled(ev.CancelReason.IDLE, None)]
    with refused(Code.NOT_IN_LOBBY):
        game.send(do.Start())


def test_a_full_lobby_waits_for_its_host():
    game = Game(1, max_players=2)
    game.send(do.Join("ana"))
    assert game.state.status == "lobby"


def test_after_a_quick_match_the_game_starts_when_it_is_full():
    game = Game(1, max_players=3)
    game.send(do.Join("ana", quick_match=True))
    assert game.state.status == "lobby"
    game.send(do.Join("bo"))
    assert game.state.status == "playing"


def test_a_game_created_full_with_auto_start_is_dealt_at_once():
    assert Game(2, max_players=2, auto_start=True).state.status == "playing"


def test_a_lobby_with_200_events_takes_no_more_joins_or_seeds_but_can_be_left_or_started():
    game = Game(2)
    for _ in range(99):
        game.send(do.Join("ana"))
        game.send(do.Leave(2))
    game.send(do.Join("ana"))
    for command in (do.Join("bo"), do.AddSeed(0, SEED)):
        with refused(Code.LIMIT_REACHED):
            game.send(command)
    assert game.send(do.Leave(2))
    assert game.send(do.Start())
