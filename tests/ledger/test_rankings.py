"""Ratings and standings follow from the games alone, and a second account buys no rank."""

import random

import pytest

from ninelives.events.annex import Outcome
from ninelives.events.terms import Options, Visibility
from ninelives.projections.feed_payload import unpack_payload
from ninelives.projections.stored.daily_cap import MAX_SAME_TABLE_A_DAY
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.projections.stored.generation import current_generation
from ninelives.projections.stored.model import Paging
from ninelives.projections.stored.standings import Order
from ninelives.service.accounts.accounts import Role
from ninelives.service.leagues.ratings import projector
from ninelives.service.rules.commands import Create
from tests.faults.inspection import check_equal_to_a_rebuild
from tests.ledger.feeds import feed_entries
from tests.ledger.keeping import settle
from tests.ledger.ratings import counted_from_records, league, rated, shown_ratings
from tests.storage.world import conceded, sign_up, unkeyed
from tests.support.http_games import UNHURRIED

ALL = Paging(None, 100)
DAY_MS = 24 * 3_600_000


@pytest.fixture
def wired(new_store, monkeypatch):
    """In steps so small that the work spans several, and at the start of a day."""
    monkeypatch.setattr(projector, "GAMES_A_STEP", 3)
    wired = new_store()
    next_day(wired)
    wired.projector.rebuild()
    return wired


def next_day(wired):
    wired.clock.catch_up((wired.clock.now_ms() // DAY_MS + 1) * DAY_MS + 60_000)


def void(wired, game_id):
    staff, _ = wired.players.create_key(Role.AUDITOR, None)
    dispute = wired.disputes.open_dispute(staff, game_id, 2, "Collusion.", unkeyed(wired))
    wired.disputes.rule(staff, game_id, dispute["id"], Outcome.UPHELD, "Void.", True)


def tell(wired, game_id, payload):
    """Hands the read models one line, as a feed would."""
    writer = wired.projector.writer(current_generation(wired.store))
    assert writer.apply([(game_id, payload)], [])
    writer.do_deferred()


def tell_out_of_order(wired, rng):
    entries = feed_entries(wired)
    for entry in rng.sample(entries, len(entries)):
        tell(wired, entry.game_id, unpack_payload(entry.payload))
    wired.projector.catch_up()


def public_win(wired, winner, loser):
    terms = Create((), 2, Visibility.PUBLIC, Options(**UNHURRIED))
    game_id = wired.lobbies.create(winner, terms, unkeyed(wired)).state.id
    wired.lobbies.join(loser, game_id, None, wired.clock.now_ms())
    wired.lobbies.start(winner, game_id, 0, wired.clock.now_ms())
    wired.playing.concede(loser, game_id, wired.clock.now_ms())
    # Games that end in one millisecond are in the order of their ids.
    wired.clock.catch_up(wired.clock.now_ms() + 2_000)
    return game_id


def standings(wired, who):
    """Each row's player, wins and games. The filtered standings must agree."""
    wired.projector.catch_up()
    rows = wired.listing.ranked(who, Order.WINS, ALL).items
    assert wired.listing.ranked(who, Order.WINS, ALL, GameFilter()).items == rows
    return [(row["player_id"], row["won"], row["played"]) for row in rows]


@pytest.mark.parametrize("seed", range(3))
def test_ratings_equal_a_count_from_the_records_in_whatever_order_the_news_comes(wired, seed):
    rng, pools = random.Random(seed), [league(wired, 6), league(wired, 3)]
    tables = rng.choices(pools, k=16)
    games = [rated(wired, app, rng.sample(players, rng.randint(2, 3))) for app, players in tables]
    for game_id in rng.sample(games, 3):
        void(wired, game_id)
    tell_out_of_order(wired, rng)
    for app, _ in pools:
        assert shown_ratings(wired, app.app_id) == counted_from_records(wired, app.app_id) != {}
    check_equal_to_a_rebuild(wired, games)


def test_a_voiding_takes_back_what_it_did_to_later_opponents_too(wired):
    app, (ann, bo, cy, di) = league(wired, 4)
    first = rated(wired, app, [ann, bo])
    for seated in [[cy, di]] * 4 + [[cy, ann]]:
        rated(wired, app, seated)
    wired.projector.catch_up()
    before = shown_ratings(wired, app.app_id)
    void(wired, first)
    wired.projector.catch_up()
    after = shown_ratings(wired, app.app_id)
    assert after == counted_from_records(wired, app.app_id)
    assert bo.id not in after and after[cy.id] != before[cy.id] and after[di.id] == before[di.id]
    [shown] = wired.ratings.history(bo, bo.id, ALL).items
    assert {"game_id": first, "voided": True, "counted": False, "change": 0}.items() <= shown.items()


def test_ratings_need_no_ledger_and_a_restart_of_it_changes_none(wired):
    rng, (app, players) = random.Random(1), league(wired, 4)
    for _ in range(2):
        for _ in range(8):
            rated(wired, app, rng.sample(players, 2))
        wired.projector.catch_up()
        expected = counted_from_records(wired, app.app_id)
        assert shown_ratings(wired, app.app_id) == expected
        wired.ledger_recovery.restart(f"games.example/{rng.random()}", wired.clock.now_ms())
        settle(wired)
        wired.projector.catch_up()
        assert shown_ratings(wired, app.app_id) == expected


def test_an_ending_that_a_failover_took_back_leaves_the_ratings(wired):
    app, (ann, bo, cy) = league(wired, 3)
    rated(wired, app, [ann, bo])
    wired.projector.catch_up()
    before, lost = shown_ratings(wired, app.app_id), rated(wired, app, [cy, ann])
    wired.projector.catch_up()
    payload = wired.projector.payload_from_log(lost)
    played_on = payload.summary._replace(status="playing", updated_ms=payload.summary.updated_ms + 1)
    tell(wired, lost, payload._replace(summary=played_on))
    assert shown_ratings(wired, app.app_id) == before
    assert wired.ratings.history(cy, cy.id, ALL).items == []


def test_read_models_of_an_earlier_format_are_rebuilt_by_a_worker(wired):
    app, players = league(wired, 2)
    rated(wired, app, players)
    wired.store.call("HDEL", current_generation(wired.store).state, "format")
    wired.store.call("HSET", "nl:{ratings}", "entered", 3)
    wired.projector.do_deferred()
    assert shown_ratings(wired, app.app_id) == counted_from_records(wired, app.app_id) != {}
    rebuilt = current_generation(wired.store)
    wired.projector.do_deferred()
    assert current_generation(wired.store) == rebuilt and not wired.store.call("EXISTS", "nl:{ratings}")


def test_private_games_of_open_sign_ups_are_in_their_statistics_and_in_no_standings(wired):
    cheat, second_account, ann, bo = sign_up(wired, 4)
    for _ in range(3):
        conceded(wired, [cheat, second_account])
    public_win(wired, ann, bo)
    assert standings(wired, ann) == [(ann.id, 1, 1), (bo.id, 0, 1)]
    assert wired.listing.statistics(ann, cheat.id)["won"] == 3


def test_the_same_open_sign_ups_count_for_their_first_few_games_of_a_day(wired):
    cheat, second_account = sign_up(wired, 2)
    cap, games = MAX_SAME_TABLE_A_DAY, []
    for winner, loser in [(cheat, second_account)] * cap + [(second_account, cheat)] * 3:
        games.append(public_win(wired, winner, loser))
    # A voided game gives no room for another.
    void(wired, games[1])
    void(wired, games[-1])
    tell_out_of_order(wired, random.Random(1))
    assert standings(wired, cheat) == [(cheat.id, cap - 1, cap - 1), (second_account.id, 0, cap - 1)]
    next_day(wired)
    games.append(public_win(wired, second_account, cheat))
    assert standings(wired, cheat) == [(cheat.id, cap - 1, cap), (second_account.id, 1, cap)]
    check_equal_to_a_rebuild(wired, games)


def test_all_of_an_apps_games_count_in_its_standings(wired):
    app, (ann, bo) = league(wired, 2)
    for _ in range(games := MAX_SAME_TABLE_A_DAY + 1):
        conceded(wired, [ann, bo])
    assert standings(wired, app) == [(ann.id, games, games), (bo.id, 0, games)]
