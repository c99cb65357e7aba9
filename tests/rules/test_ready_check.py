import pytest

from ninelives.events import game as ev
from ninelives.events.seeds import hash_of_seed
from ninelives.events.terms import Options
from ninelives.projections.summary import summary_of
from ninelives.service.refusals import Code
from ninelives.service.rules import commands as do
from ninelives.service.rules.online import can_extend
from tests.support.table import Game, refused

CHOICE_MS = 20_000


def seed(n):
    return f"{n:032x}"


def sealed(n):
    return hash_of_seed(seed(n))


def lobby(players=3, turn_ms=60_000, **terms):
    return Game(players, options=Options(turn_ms=turn_ms, ready_check=True), **terms)


def in_check(first_seat=None, **terms):
    """Seats 0 and 2 have sealed seeds 0 and 2. Seat 1 has none."""
    game = lobby(seed_hash=sealed(0), **terms)
    game.send(do.SealSeed(2, sealed(2)))
    game.send(do.Start(first_seat))
    return game


def reveal(game, seat, n):
    return game.send(do.Reveal(seat, seed(n), sealed(n + 10)))


def test_a_table_with_no_sealed_seed_is_dealt_at_once():
    game = lobby()
    game.send(do.Start())
    assert (game.state.status, game.view(0)["ready_check"]) == ("playing", None)


def test_the_check_waits_for_the_sealed_seats_and_the_last_reveal_deals():
    game = in_check(first_seat=1)
    view, summary = game.view(None), summary_of(game.state)
    assert view["status"] == "lobby"
    assert view["ready_check"] == {"waiting_for": (0, 2), "deadline_ms": game.now_ms + CHOICE_MS}
    assert (summary.waiting_for, summary.ready_by_ms) == ([0, 2], game.now_ms + CHOICE_MS)
    reveal(game, 2, 2)
    assert game.view(None)["ready_check"]["waiting_for"] == (0,)
    reveal(game, 0, 0)
    assert (game.asking, game.view(None)["ready_check"]) == (("turn", 1), None)
    assert game.state.seeds == (("p0", seed(0)), ("p2", seed(2)))


def test_nothing_that_is_chosen_after_the_freeze_changes_the_deal():
    one, other = in_check(), in_check()
    for seat in (0, 2):
        reveal(one, seat, seat)
        other.wait(77)
        other.send(do.Reveal(2 - seat, seed(2 - seat), sealed(50 + seat)))
    assert (one.hand(0), one.hand(1), one.pile, one.turn) == (
        other.hand(0),
        other.hand(1),
        other.pile,
        other.turn,
    )


@pytest.mark.parametrize(
    "command",
    [
        do.Join("late"),
        do.Join("bot", bot=True),
        do.AddSeed(1, seed(7)),
        do.SealSeed(1, sealed(7)),
        do.SealSeed(0, sealed(7)),
    ],
    ids=repr,
)
def test_seats_and_seeds_are_frozen(command):
    with refused(Code.NOT_IN_LOBBY):
        in_check().send(command)


@pytest.mark.parametrize("command", [do.Leave(1), do.Remove(1)], ids=repr)
def test_unseating_a_player_fails_the_check_and_spends_every_seal(command):
    with refused(Code.NOT_IN_LOBBY):
        in_check(rules_version=2).send(command)
    game = in_check()
    reveal(game, 2, 2)
    assert game.send(command)[1:] == [ev.ReadyCheckFailed((), ())]
    assert [player.seed_hash for player in game.state.players] == [None, sealed(12)]


@pytest.mark.parametrize(("version", "automatic"), [(2, True), (3, False)])
def test_a_deal_that_the_host_asked_for_is_not_automatic(version, automatic):
    game = in_check(rules_version=version)
    reveal(game, 0, 0)
    assert reveal(game, 2, 2)[1].automatic == automatic


def test_a_second_device_keeps_the_seat_and_the_check_is_held_again_with_the_next_seeds():
    game, from_the_phone = in_check(first_seat=1), do.Reveal(0, None, sealed(30))
    game.send(from_the_phone)
    assert game.send(from_the_phone) == []
    assert reveal(game, 2, 2)[1:] == [
        ev.RevealMissed((0,), ("p0",), ev.By.PLAYER),
        ev.ReadyCheckOpened((0, 2), game.now_ms + CHOICE_MS, 1, automatic=False),
    ]
    assert game.send(from_the_phone) == []
    reveal(game, 0, 30)
    reveal(game, 2, 12)
    assert (game.asking, game.state.seeds) == (("turn", 1), (("p0", seed(30)), ("p2", seed(12))))


def test_a_player_who_withholds_a_second_seed_is_dealt_in_with_none():
    game = lobby(seed_hash=sealed(0))
    for command in (do.Start(), do.Reveal(0, None, sealed(1)), last := do.Reveal(0, None, sealed(2))):
        game.send(command)
    assert (game.state.status, len(game.state.players), game.state.seeds) == ("playing", 3, ())
    assert game.send(last) == []
    with refused(Code.INVALID_REQUEST):
        in_check(rules_version=2).send(last)


def at_a_tournament():
    game = lobby(max_players=3, stakes=ev.StakesSet(False, None, "cup", 1, "organiser", 3_600_000))
    for seat in range(3):
        game.send(do.Join(f"p{seat}", seed_hash=None if seat == 1 else sealed(seat)))
    return game


@pytest.mark.parametrize("make", [at_a_tournament, lambda: in_check(turn_ms=900_000)], ids=["cup", "slow"])
def test_where_nobody_need_wait_a_missed_reveal_costs_the_seed_and_not_the_seat(make):
    game = make()
    reveal(game, 2, 2)
    assert game.time_out()[0] == ev.RevealMissed((0,), ("p0",), ev.By.DEADLINE)
    reveal(game, 2, 12)
    assert (game.state.status, len(game.state.players)) == ("playing", 3)
    assert game.state.seeds == (("p2", seed(12)),)


def test_repeats_append_nothing_during_the_check_and_after_it():
    game = in_check()
    for seat in (0, 2):
        reveal(game, seat, seat)
        for repeat in (do.Start(1), do.SealSeed(2, sealed(2)), do.Join("p2", seed_hash=sealed(7))):
            assert game.send(repeat) == []
        assert reveal(game, 0, 0) == []


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (do.Reveal(2, seed(3), sealed(9)), Code.INVALID_REQUEST),
        (do.Reveal(2, seed(2), sealed(2)), Code.INVALID_REQUEST),
        (do.Reveal(2, seed(2), sealed(0)), Code.INVALID_REQUEST),
        (do.Reveal(1, seed(1), sealed(9)), Code.ILLEGAL_ACTION),
        (do.Reveal(0, seed(0), sealed(9)), Code.ALREADY_SEEDED),
    ],
    ids=["wrong seed", "same seal again", "a shown seal", "never sealed", "another next seal"],
)
def test_a_bad_reveal(command, code):
    game = in_check()
    reveal(game, 0, 0)
    with refused(code):
        game.send(command)


def test_a_seed_is_not_revealed_before_the_freeze():
    with refused(Code.STALE_PROMPT):
        reveal(lobby(seed_hash=sealed(0)), 0, 0)


def test_a_later_seal_replaces_a_players_own_and_a_seal_leaves_with_them():
    game = lobby()
    for command in (do.SealSeed(0, sealed(1)), do.Join("p0", seed_hash=sealed(0)), do.SealSeed(1, sealed(5))):
        game.send(command)
    for command in (do.Leave(1), do.Join("p1"), do.Start()):
        game.send(command)
    reveal(game, 0, 0)
    assert (game.state.status, game.state.seeds) == ("playing", (("p0", seed(0)),))


def test_a_missed_check_unseats_and_never_deals():
    game = in_check()
    reveal(game, 2, 2)
    assert game.time_out() == [ev.ReadyCheckFailed((0,), ("p0",))]
    assert [(player.id, player.seed_hash) for player in game.state.players] == [
        ("p1", None),
        ("p2", sealed(12)),
    ]
    assert (game.state.status, game.state.seeds, game.ms_left) == ("lobby", (), 3_600_000)
    for spent in (sealed(0), sealed(2)):
        with refused(Code.INVALID_REQUEST):
            game.send(do.Join("p0", seed_hash=spent))
    game.send(do.Join("p0", seed_hash=sealed(20)))
    game.send(do.Start())
    reveal(game, 2, 20)
    reveal(game, 1, 12)
    assert game.state.seeds == (("p2", seed(12)), ("p0", seed(20)))


def test_the_fifth_failed_check_cancels_the_lobby():
    game = lobby(1, max_players=2, auto_start=True)
    for attempt in range(5):
        assert game.state.status == "lobby"
        game.send(do.Join("flake", seed_hash=sealed(attempt)))
        game.time_out()
    assert game.last[-1] == ev.GameCancelled(ev.CancelReason.NOT_READY, None)


def test_a_failed_check_that_leaves_only_bots_cancels_the_lobby():
    game = lobby(1, max_players=2, auto_start=True, seed_hash=sealed(0))
    game.send(do.Join("bot", bot=True))
    assert game.time_out()[-1] == ev.GameCancelled(ev.CancelReason.EMPTY, None)


def test_who_cannot_seal():
    for attempt in (
        lambda: Game(seed_hash=sealed(0)),
        lambda: Game(rules_version=2).send(do.SealSeed(0, sealed(0))),
        lambda: Game().send(do.Join("p9", seed_hash=sealed(0))),
        lambda: lobby().send(do.Join("bot", bot=True, seed_hash=sealed(0))),
    ):
        with refused(Code.INVALID_REQUEST):
            attempt()


def test_one_player_cannot_fill_the_log_with_seals():
    game = lobby()
    for n in range(20):
        game.send(do.SealSeed(0, sealed(n)))
    with refused(Code.LIMIT_REACHED):
        game.send(do.SealSeed(0, sealed(20)))
    assert game.send(do.SealSeed(1, sealed(20)))


@pytest.mark.parametrize(("make", "whole_ms"), [(in_check, CHOICE_MS), (lobby, 3_600_000)])
def test_an_outage_gives_a_check_or_an_idle_lobby_its_whole_time_again(make, whole_ms):
    game = make()
    assert can_extend(game.state)
    assert game.send(do.Extend()) == []
    game.wait(whole_ms + 9)
    assert game.send(do.Extend()) == [ev.LobbyExtended(game.now_ms - 9, game.now_ms + whole_ms)]
    assert (game.ms_left, game.state.since_ms) == (whole_ms, game.now_ms)


def test_a_lobby_of_version_1_cannot_be_extended():
    assert not can_extend(Game(rules_version=1).state)
