"""A store that is behind a published checkpoint catches up from the archive, or signs nothing."""

import io
import shutil

import pytest

from ninelives.service.audit.ledger_sources import write_ledger
from ninelives.service.ledger.archiving import archive_tiles
from tests.ledger.keeping import backup_of, command, kinds, ledger_faults, outwait, restored, settle
from tests.ledger.ratings import league, rated, shown_ratings
from tests.storage.samples import SETS
from tests.storage.world import conceded, context, sign_up, started


def snapshot(wired):
    """Gives a call that takes the ledger's keys back to now, as a failover to a replica that lagged would."""
    dumps = {name: wired.store.call("DUMP", name) for name in wired.store.scan("nl:{ledger}*")}

    def go_back():
        wired.store.call("DEL", *wired.store.scan("nl:{ledger}*"))
        for name, dump in dumps.items():
            wired.store.call("RESTORE", name, 0, dump)

    return go_back


@pytest.fixture
def first(new_store, tmp_path):
    """A store with one game, its backup, and then a second game."""
    wired = new_store(archive_url=tmp_path / "archive")
    conceded(wired, sign_up(wired, 2))
    wired.at_backup, wired.saved = settle(wired).checkpoint, backup_of(wired)
    wired.lost = conceded(wired, sign_up(wired, 2))
    wired.latest = settle(wired).checkpoint
    return wired


@pytest.mark.parametrize("later_games", [0, 90], ids=["from runs", "from a full tile"])
def test_a_restore_beside_the_archive_takes_up_what_was_published_since(first, new_store, later_games):
    players = sign_up(first, 2)
    lost = [first.lost, *(conceded(first, players) for _ in range(later_games))]
    archive_tiles(first.stored_ledger, latest := settle(first))
    second = outwait(restored(new_store(archive_url=first.settings.archive_url), first.saved))
    game_id = conceded(second, sign_up(second, 2))
    assert settle(second).size == latest.size + 3
    assert ledger_faults(second, [first.at_backup, latest.checkpoint], undone=lost) == []
    assert kinds(second, game_id) == ["created", "dealt", "over"]


def test_a_game_that_a_restore_undid_keeps_its_first_ending(first, new_store):
    players = sign_up(first, 2)
    game_id = started(first, players)
    settle(first)
    saved = backup_of(first)
    first.playing.concede(players[0], game_id, first.clock.now_ms())
    latest = settle(first).checkpoint
    second = outwait(restored(new_store(archive_url=first.settings.archive_url), saved))
    second.playing.concede(players[1], game_id, second.clock.now_ms())
    assert settle(second).checkpoint == latest
    assert ledger_faults(second, []) == [f"game {game_id} did not end as the ledger says"]


def test_a_later_restore_takes_up_what_an_earlier_one_published(first, new_store):
    seen, games = [first.latest], [first.lost]
    for _ in range(2):
        successor = outwait(restored(new_store(archive_url=first.settings.archive_url), first.saved))
        games.append(conceded(successor, sign_up(successor, 2)))
        seen.append(settle(successor).checkpoint)
    assert ledger_faults(successor, seen, undone=games[:2]) == []


@pytest.mark.parametrize("archive", ["another", None])
def test_a_restore_with_no_trace_in_an_archive_stops_the_ledger_until_it_is_given_the_rest(
    first, new_store, tmp_path, archive
):
    second = restored(new_store(**{"archive_url": tmp_path / archive} if archive else {}), first.saved)
    game_id = conceded(second, sign_up(second, 2))
    assert settle(second).checkpoint == first.at_backup
    status = command(second, "status")
    assert status.exit_code == 1 and "ninelives ledger resume --from" in status.output
    with (tmp_path / "ledger").open("wb") as file:
        write_ledger(first.ledger.copy(), file)
    assert command(second, "resume", "--from", tmp_path / "ledger").exit_code == 0
    settle(second)
    assert ledger_faults(second, [first.latest], undone=[first.lost]) == []
    assert len(kinds(second, game_id)) == 3
    refused = command(second, "resume", "--from", tmp_path / "ledger")
    assert refused.exit_code == 1 and "saved earlier than the checkpoint" in refused.output


def test_a_stopped_ledger_goes_on_by_itself_once_the_archive_is_back(first, new_store, tmp_path):
    (tmp_path / "archive").rename(tmp_path / "unmounted")
    second = outwait(restored(new_store(archive_url=tmp_path / "archive"), first.saved))
    assert settle(second).stopped
    shutil.copytree(tmp_path / "unmounted", tmp_path / "archive", dirs_exist_ok=True)
    assert (settle(outwait(second)).stopped, second.ledger.checkpoint()) == ("", first.latest)


@pytest.mark.parametrize("lost", ["archive", "tile"])
def test_a_ledger_that_has_lost_entries_says_so_and_resumes_only_from_a_saved_one(first, tmp_path, lost):
    app, players = league(first, 2)
    for _ in range(90):
        conceded(first, players)
    archive_tiles(first.stored_ledger, latest := settle(first))
    with (tmp_path / "ledger").open("wb") as file:
        write_ledger(first.ledger.copy(), file)
    if lost == "archive":
        shutil.rmtree(tmp_path / "archive")
    else:
        next(tmp_path.rglob("0.entries")).unlink()
    for arguments in ("status", "resume", "status"):
        done = command(first, arguments)
        assert done.exit_code == 1 and "cannot be read whole" in done.output
    rated(first, app, players)
    first.projector.catch_up()
    assert len(shown_ratings(first, app.app_id)) == 2
    assert command(first, "resume", "--from", tmp_path / "ledger").exit_code == 0
    archive_tiles(first.stored_ledger, settle(first))
    assert (ledger_faults(first, [latest.checkpoint]), command(first, "status").exit_code) == ([], 0)


def test_a_lost_archive_costs_no_entries_while_redis_holds_them_all(first, tmp_path):
    shutil.rmtree(tmp_path / "archive")
    assert [command(first, each).exit_code for each in ("status", "resume")] == [1, 0]
    conceded(first, sign_up(first, 2))
    assert (settle(first).size, ledger_faults(first, [first.latest])) == (9, [])


def test_an_archive_that_goes_missing_gets_no_entries(first, tmp_path):
    (tmp_path / "archive").rename(tmp_path / "unmounted")
    conceded(first, sign_up(first, 2))
    assert settle(first).checkpoint == first.latest
    assert not list(tmp_path.glob("archive/**/*.entries"))


def test_an_operator_may_vouch_for_a_backup_or_begin_again(first, new_store, tmp_path):
    second = restored(new_store(archive_url=tmp_path / "another"), backup_of(first))
    assert command(second, "resume").exit_code == 0
    conceded(second, sign_up(second, 2))
    assert (settle(second).size, ledger_faults(second, [first.latest])) == (9, [])
    assert "has not stopped" in command(second, "resume").output
    assert "needs another" in command(second, "restart", "--yes", "--origin", first.latest.origin).output
    assert command(second, "restart", "--yes", "--origin", "games.example/2").exit_code == 0
    assert settle(second).checkpoint[:2] == ("games.example/2", 9)
    assert kinds(second, first.lost) == ["created-late", "dealt-late", "over-late"]
    assert "Key: games.example/2+" in command(second, "status").output


@pytest.mark.parametrize("archived", [True, False])
def test_a_failover_that_loses_published_entries(new_store, stack, tmp_path, archived):
    settings = {"archive_url": tmp_path / "archive"} if archived else {}
    wired = new_store(**settings)
    players = sign_up(wired, 2)
    conceded(wired, players)
    before, go_back = settle(wired).checkpoint, snapshot(wired)
    conceded(wired, players)
    latest = settle(wired).checkpoint
    go_back()
    conceded(wired, players)
    settle(wired)
    state = settle(context(stack, wired.settings.redis_url, **settings))
    if archived:
        assert (state.size, ledger_faults(wired, [before, latest])) == (9, [])
    else:
        assert state.checkpoint == before and "a checkpoint of 6 was published" in state.stopped


def test_a_store_that_is_emptied_begins_another_ledger(first):
    first.store.topology.primaries()[0].ask("FLUSHALL")
    first.check_in()
    state = settle(first)
    assert (state.stopped, state.size) == ("", 0) and state.origin != first.latest.origin


@pytest.mark.parametrize("named", [False, True])
def test_a_backup_with_no_ledger_starts_one_unless_its_name_may_have_been_used(new_store, named):
    with (SETS[0] / "backup.ndjson.gz").open("rb") as backup:
        wired = restored(new_store(**{"ledger_origin": "games.example"} if named else {}), backup)
    assert bool(settle(wired).stopped) == named
    wired.ledger_recovery.resume()
    settle(wired)
    assert ledger_faults(wired, []) == []
    assert all(kind.endswith("-late") for kind in kinds(wired, None))


def test_a_backup_names_a_damaged_ledger_and_keeps_the_games(first, new_store):
    first.store.call("SETRANGE", "nl:{ledger}:tile:entries:0", 12, "9")
    file = io.BytesIO()
    counts, [omitted] = first.backup.back_up(file)
    assert (counts["game"], omitted.kind) == (2, "ledger")
    assert settle(restored(new_store(), file)).origin != first.latest.origin
