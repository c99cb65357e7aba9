"""Tournaments that are over leave Redis, and hold up neither lists nor starts. Erasure follows them."""

import gzip
import json

import pytest

from ninelives.events.annex import Outcome
from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.events.terms import Visibility
from ninelives.projections.stored.model import Paging
from ninelives.service.leagues.tournaments.audit import audit
from tests.leagues.in_process import created, entered, restored, worked
from tests.storage import world, world_1_1
from tests.support.tasks import run_tasks
from tests.support.waiting import wait_until

PAGE = Paging(None, 20)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
def wired(redis, stack, folder):
    return world.context(stack, redis.url, archive_url=folder)


def archive_what_is_over(wired):
    """What the archiver does once its hour has passed."""
    schedule = wired.archiver.schedule
    wired.archiver.archive_all(schedule.claim(wired.clock.now_ms(), 0, 10_000))


def played(wired, **terms):
    organiser, players, tournament_id = entered(wired, 2, **terms)
    (table,) = wired.tournaments.start(organiser, tournament_id).state.unended
    world_1_1.play(wired, table)
    assert worked(wired, tournament_id).status == "finished"
    return organiser, players, tournament_id, table


def own_keys(wired, tournament_id):
    return list(wired.store.scan(f"nl:{{p*{tournament_id}*"))


def seen(wired, who, tournament_id):
    views, loaded = wired.tournament_views, wired.tournaments.read(who, tournament_id)
    listed = [views.summary(who, each) for each in wired.tournaments.listed(who, True, PAGE).items]
    return views.whole(who, loaded), views.rounds(loaded), views.record(who, loaded), listed


def files_in(folder, below="tournaments/*"):
    return [json.loads(gzip.decompress(each.read_bytes())) for each in folder.glob(f"{below}/*/*")]


def test_it_reads_the_same_from_the_archive_and_after_a_restore(wired, redis, stack, folder):
    _, (player, _), tournament_id, _ = played(wired)
    before = seen(wired, player, tournament_id)
    archive_what_is_over(wired)
    assert (own_keys(wired, tournament_id), wired.tournaments.lists.open.held(player.id)) == ([], {})
    assert seen(wired, player, tournament_id) == before
    assert seen(world.context(stack, redis.url, archive_url=folder), player, tournament_id) == before
    (file,) = files_in(folder)
    assert audit(file, wired.keyring.public_keys()).state.status == "finished"

    copy = restored(wired, stack, redis.url, archive_url=folder)
    assert (own_keys(copy, tournament_id), copy.rounds.schedule.earliest()) == ([], {})
    assert seen(copy, player, tournament_id) == before


def test_a_voiding_brings_it_back_and_erasure_reaches_every_edition(wired, folder):
    organiser, (player, _), tournament_id, table = played(wired, name="My own words")
    archive_what_is_over(wired)
    dispute = wired.disputes.open_dispute(organiser, table.game_id, 1, "Collusion.", world.unkeyed(wired))
    wired.disputes.rule(organiser, table.game_id, dispute["id"], Outcome.UPHELD, "Void.", True)
    worked(wired, tournament_id)
    archive_what_is_over(wired)
    whole, _, _, (listed,) = seen(wired, player, tournament_id)
    assert (whole["tables"][0]["ending"], whole["winner_id"]) == ("voided", None)
    assert (listed["version"], own_keys(wired, tournament_id)) == (whole["version"], [])
    assert [each["texts"]["name"] for each in files_in(folder)] == ["My own words"] * 2

    wired.erasure.erase(organiser)
    run_tasks(wired, "erasures")
    assert [each["texts"].get("name") for each in files_in(folder)] == [None] * 2
    assert [each.name for each in wired.tournaments.listed(player, True, PAGE).items] == [""]


def test_it_stays_until_it_is_over_and_its_players_have_been_told(wired):
    organiser, _, tournament_id = entered(wired, 1)
    worked(wired, tournament_id)
    assert not wired.archiver.archive_game(tournament_id)
    wired.tournaments.cancel(organiser, tournament_id)
    assert not wired.archiver.archive_game(tournament_id)
    worked(wired, tournament_id)
    assert wired.archiver.archive_game(tournament_id)


def test_lists_need_no_archive_and_nothing_is_written_where_it_is_not_mounted(wired, redis, stack, folder):
    organiser, _, tournament_id = entered(wired, 0)
    wired.tournaments.cancel(organiser, tournament_id)
    worked(wired, tournament_id)
    archive_what_is_over(wired)
    bare = world.context(stack, redis.url, archive_url=folder.with_name("unmounted"))
    assert [each.id for each in bare.tournaments.listed(organiser, True, PAGE).items] == [tournament_id]
    with pytest.raises(Unavailable):
        bare.archiver.archive_game(world.conceded(bare, world.sign_up(bare, 2)))


def test_a_flood_of_cancelled_ones_hides_no_other_and_is_cleared_with_no_rest(wired):
    _, (player, _), real = entered(wired, 2, visibility=Visibility.PUBLIC)
    (pest,) = world.sign_up(wired, 1)
    for _ in range(150):
        wired.tournaments.cancel(pest, created(wired, pest, visibility=Visibility.PUBLIC))

    def first_page():
        page = wired.tournaments.listed(player, False, PAGE)
        return [each.id for each in page.items], page.next_cursor

    assert first_page() == ([real], None)
    wait_until(lambda: worked(wired, real) and list(wired.rounds.schedule.coming(2**53, 200)) == [real])
    archive_what_is_over(wired)
    assert [key.rpartition(":")[2] for key in wired.store.scan("*:tournament:*")] == [real]
    assert first_page() == ([real], None)


def test_one_that_was_left_on_no_schedule_is_archived_after_a_rebuild(wired):
    """Release 1.1 left those that were over so, and an upgrade rebuilds."""
    organiser, _, tournament_id = entered(wired, 0)
    wired.tournaments.cancel(organiser, tournament_id)
    wired.store.call("DEL", keys.TOURNAMENTS.deadlines(keys.partition_of(tournament_id)))
    wired.projector.rebuild()
    worked(wired, tournament_id)
    archive_what_is_over(wired)
    assert own_keys(wired, tournament_id) == []


def test_a_tournament_is_due_at_its_start_wherever_that_is_moved(wired):
    organiser, _, tournament_id = entered(wired, 2, starts_at_ms=wired.clock.now_ms() + 600_000)
    worked(wired, tournament_id)
    assert 500_000 < min(wired.rounds.schedule.earliest().values()) - wired.clock.now_ms() <= 600_000
    wired.tournaments.amend(organiser, tournament_id, None, wired.clock.now_ms() + 500)
    wait_until(lambda: worked(wired, tournament_id).opened)


def test_a_complainant_is_erased_before_the_first_game_is_archived(wired, redis, stack, folder):
    players = world.sign_up(wired, 2)
    game_id = world.conceded(wired, players)
    world.dispute(wired, players[1], game_id)
    wired.erasure.erase(players[1])
    # The backup is taken before a worker has deleted the words.
    copy = restored(wired, stack, redis.url, archive_url=folder)
    assert copy.log.load(game_id).texts == {}

    world.dispute(copy, players[0], game_id)
    copy.erasure.erase(players[0])
    run_tasks(copy, "erasures")
    assert (copy.log.load(game_id).texts, copy.projector.rebuild()[1]) == ({}, [])


def test_a_complainants_words_leave_redis_and_every_edition_of_a_game(wired, folder):
    gone, other = players = world.sign_up(wired, 2)
    running, archived = (
        world.started(wired, [*players, *world.sign_up(wired, 1)]),
        world.conceded(wired, players),
    )
    for game_id in (running, archived):
        world.dispute(wired, gone, game_id)
    for seq in (1, 2):
        assert wired.archiver.archive_game(archived)
        wired.disputes.open_dispute(other, archived, seq, "These stay.", world.unkeyed(wired))
    assert wired.archiver.archive_game(archived)

    def texts():
        return sorted(sorted(each["texts"].values()) for each in files_in(folder, "0*"))

    assert [each.count(world.REASON) for each in texts()] == [1] * 3
    wired.erasure.erase(gone)
    assert [each["reason"] for each in wired.disputes.disputes_of(other, archived)] == [
        "",
        *["These stay."] * 2,
    ]
    run_tasks(wired, "erasures")
    assert (texts(), wired.log.load(running).texts) == ([[], ["These stay."], ["These stay."] * 2], {})
    assert wired.reading.read_verdict(other, archived)["sound"]
