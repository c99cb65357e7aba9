"""Tournaments when a process dies or the store is damaged. No worker runs: each test takes its steps."""

import io

import pytest

from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.service.backup.restore import check_backup
from ninelives.service.leagues.tournaments import rounds, rules
from ninelives.service.refusals import Code
from tests.leagues.in_process import entered, restored, worked
from tests.storage import world, world_1_1
from tests.storage.servers import Cluster
from tests.support.table import refused


@pytest.fixture
def wired(redis, stack):
    return world.context(stack, redis.url, max_open_games=1)


def test_a_worker_finishes_a_round_whose_seating_died_half_way(wired, monkeypatch):
    organiser, players, tournament_id = entered(wired, 12)
    # Being at their bound of open games must not hold up the round.
    world.lobby(wired, players[:1])
    open_game, calls = wired.seating.open_game, iter(range(6))

    def dying(*arguments):
        if next(calls) >= 3:
            raise Unavailable("the process died")
        return open_game(*arguments)

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(rounds, "LEASE_MS", 0)
        patch.setattr(wired.seating, "open_game", dying)
        wired.tournaments.start(organiser, tournament_id)
    assert (
        wired.tournament_views.whole(None, wired.tournaments.read(organiser, tournament_id))["tables"] == []
    )
    state = worked(wired, tournament_id)
    assert (state.opened, len(set(wired.log.game_ids(wired.meta.partitions)))) == (1, 6 + 1)
    assert [[each["type"] for each in world_1_1.notices(wired, player.id)] for player in players] == [
        ["tournament_entered", "tournament_round"]
    ] * 12


def test_a_table_that_is_lost_holds_up_no_round(wired, monkeypatch):
    organiser, _, tournament_id = entered(wired, 4)
    lost, sound = wired.tournaments.start(organiser, tournament_id).state.rounds[0].tables.values()
    wired.store.call("DEL", keys.game(lost.game_id))
    world_1_1.play(wired, sound)
    assert worked(wired, tournament_id).status == "running"
    monkeypatch.setattr(rounds, "QUIET_MS", 0)
    wired.tournaments.repository.wake(wired.tournaments.repository.get(tournament_id))
    state = worked(wired, tournament_id)
    assert (state.status, [result.ending for _, result in state.tables()]) == (
        "finished",
        ["damaged", "finished"],
    )


def test_a_game_that_is_ahead_of_its_tournament_in_a_backup_counts_after_the_restore(wired, redis, stack):
    organiser, _, tournament_id = entered(wired, 2)
    (table,) = wired.tournaments.start(organiser, tournament_id).state.unended
    world_1_1.play(wired, table)
    assert worked(restored(wired, stack, redis.url), tournament_id).status == "finished"


def test_one_that_nobody_starts_lapses_and_frees_its_players(wired, monkeypatch):
    monkeypatch.setattr("ninelives.service.leagues.tournaments.lists.MAX_OPEN_TOURNAMENTS", 1)
    _, (player,), first = entered(wired, 1)
    *_, second = entered(wired, 0)
    with refused(Code.LIMIT_REACHED):
        wired.tournaments.join(player, second, None)
    with monkeypatch.context() as patch:
        patch.setattr(rules, "MAX_IDLE_MS", 0)
        assert worked(wired, first).cancelled.reason == "idle"
    assert wired.tournaments.join(player, entered(wired, 0)[2], None).state.active == [player.id]


def test_an_altered_chain_is_left_out_of_a_backup_and_stops_no_other(wired, redis, stack):
    (*_, altered), (organiser, _, sound) = entered(wired, 2), entered(wired, 2)
    [key] = wired.store.scan(f"*:tournament:{altered}")
    *_, (_, fields) = wired.store.call("XRANGE", key, "-", "+")
    wired.store.call("XADD", key, "4-0", *fields)
    fresh = world.context(stack, redis.url)
    fresh.tournaments.start(organiser, sound)
    assert worked(fresh, sound).opened == 1
    counts, omitted = fresh.backup.back_up(file := io.BytesIO())
    assert (counts["tournament"], [(each.kind, each.id) for each in omitted]) == (
        1,
        [("tournament", altered)],
    )
    assert check_backup(file).omitted == omitted


@pytest.mark.parametrize("kind", ["one server", pytest.param("cluster", marks=pytest.mark.slow)])
def test_all_of_it_is_backed_up_and_restored(kind, tmp_path, stack, redis):
    url = Cluster(tmp_path / "cluster", stack, replicas=True).url if kind == "cluster" else redis.url
    source = world.context(stack, url, archive_url=tmp_path / "archive")
    made = world_1_1.populate(source)
    source.backup.back_up(file := io.BytesIO())
    redis.ask("FLUSHALL")
    copy = world.context(stack, redis.url)
    assert copy.restore.restore(file, check_backup(file)) == []
    assert world_1_1.kept(copy, made) == made["kept"]
