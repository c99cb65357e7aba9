"""Rated tables, a tournament's tables, and forfeits."""

from dataclasses import replace

import pytest

from ninelives.events import game as ev
from ninelives.events.terms import Options, Visibility
from ninelives.service.audit.verifier import verify
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from tests.support.invariants import check_invariants
from tests.support.pure_games import SIGNER, random_tournament_game, record_from
from tests.support.table import START_MS, Game, refused

RATED = replace(ev.NO_STAKES, rated=True)
TABLE = ev.StakesSet(False, None, "cup", 1, "organiser", 30_000)
KEYS = {SIGNER.key_id: SIGNER.public_key}


def table(players, *present, **terms):
    game = Game(players, max_players=players, stakes=TABLE, **terms)
    for seat in present:
        game.send(do.Join(f"p{seat}"))
    return game


def seated(game):
    return [player.id for player in game.state.players]


def test_a_game_with_stakes_cannot_be_of_version_1():
    labelled = replace(ev.NO_STAKES, label="spring")
    assert Game(stakes=labelled).state.stakes == labelled
    with refused(Code.INVALID_REQUEST):
        Game(stakes=labelled, rules_version=1)


def test_a_table_whose_players_chose_each_other_cannot_be_rated():
    with refused(Code.INVALID_REQUEST):
        Game(1, stakes=RATED)


@pytest.mark.parametrize(
    "command", [do.Join("bot1", bot=True), do.Remove(1), do.Start(first_seat=0), do.Join("friend")], ids=repr
)
def test_nobody_arranges_a_rated_table_or_a_tournaments(command):
    quick = Game(1, max_players=3, stakes=RATED, auto_start=True, visibility=Visibility.PUBLIC)
    quick.send(do.Join("p1", quick_match=True))
    for game in (quick, Game(2, stakes=RATED, app_id="app", hosted_by_app=True), table(3, 0)):
        assert game.state.host is None
        with refused(Code.FORBIDDEN):
            game.send(command)


def test_the_last_to_check_in_deals_and_nobody_starts_sooner():
    game = table(3, 2, 0)
    assert (game.send(do.Join("p0")), game.state.check_in.waiting_for) == ([], (1,))
    with refused(Code.FORBIDDEN):
        game.send(do.Start())
    game.send(do.Join("p1"))
    assert (game.state.status, game.state.check_in) == ("playing", None)


def test_checking_in_does_not_move_the_deadline_and_an_outage_does():
    game = table(3)
    game.wait(20_000)
    game.send(do.Join("p0"))
    assert game.state.deadline_ms == START_MS + 30_000
    game.wait(10_000)
    game.send(do.Extend())
    assert game.state.deadline_ms == START_MS + 60_000


def test_the_others_play_without_a_no_show_who_cannot_come_back():
    game = table(4, 0, 3)
    assert game.time_out()[0] == ev.CheckInClosed((1, 2), ("p1", "p2"))
    assert (game.state.status, seated(game)) == ("playing", ["p0", "p3"])
    with refused(Code.NOT_IN_LOBBY):
        game.send(do.Join("p1"))


def test_nobody_waits_for_a_player_who_has_left():
    game = table(4, 2)
    game.send(do.Leave(0))
    assert game.state.check_in.waiting_for == (0, 2)
    game.send(do.Join("p3"))
    game.send(do.Leave(0))
    assert (game.state.status, seated(game)) == ("playing", ["p2", "p3"])


@pytest.mark.parametrize(("present", "reason"), [([1], "no_opponent"), ([], "empty")])
def test_too_few_to_play(present, reason):
    assert table(3, *present).time_out()[-1] == ev.GameCancelled(reason, None)


def test_in_version_2_a_missed_ready_check_costs_the_seat_and_the_others_play():
    game = table(3, 0, 1, options=Options(ready_check=True), rules_version=2)
    game.send(do.Join("p2", seed_hash="a" * 64))
    assert game.state.ready_check.waiting_for == (2,)
    game.time_out()
    assert (game.state.status, seated(game)) == ("playing", ["p0", "p1"])


def test_a_forfeit_names_the_referee_and_is_no_concession():
    game = table(3, 0, 1, 2)
    hand = game.state.players[1].hand
    assert game.send(do.Forfeit(1, "referee"))[0] == ev.PlayerForfeited(1, "referee", hand)
    assert (game.state.players[1].place, game.state.players[1].conceded) == (3, False)
    assert game.send(do.Forfeit(1, "referee")) == []
    with refused(Code.NOT_PLAYING):
        game.send(do.Concede(1))
    assert game.send(do.Forfeit(0, "referee"))[-1] == ev.GameFinished(2)


def test_version_1_has_no_forfeit_and_no_tournament_to_be_cancelled_with():
    game = Game(2, rules_version=1)
    game.send(do.Start())
    for command in (do.Forfeit(0, "referee"), do.Cancel(ev.CancelReason.TOURNAMENT, "organiser")):
        with refused(Code.FORBIDDEN):
            game.send(command)


def test_random_tables_end_and_their_records_verify():
    endings = set()
    for seed in range(40):
        drafts = random_tournament_game(seed)
        for draft in drafts:
            check_invariants(draft.state)
        record = record_from(drafts[0].state.id, [timed for draft in drafts for timed in draft.events])
        assert verify(record, KEYS).reason is None
        endings.add(record["events"][-1]["data"].get("reason"))
    assert endings >= {None, "no_opponent"}


def test_a_record_that_is_made_rated_afterwards_is_unsound():
    game = Game(2, rules_version=2)
    game.send(do.Start())
    game.send(do.Concede(0))
    created, *rest = game.timed
    assert verify(record_from("game", game.timed), KEYS).sound
    assert not verify(record_from("game", [created, (created[0], RATED), *rest]), KEYS).sound
    assert not verify(record_from("game", [created, *rest[:5], (created[0], RATED), *rest[5:]]), KEYS).sound
