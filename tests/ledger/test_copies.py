"""A restored store harms neither the ledger nor the receivers of an original that lives."""

import shutil

import pytest

from ninelives.events.store.meta import CopyStage
from ninelives.service.erasure import RECHECK_MS
from ninelives.service.ledger import ownership
from ninelives.service.ledger.archiving import archive_tiles
from ninelives.service.webhooks.webhooks import Webhook
from tests.clients.receiver import Receiver
from tests.ledger.keeping import backup_of, command, kinds, ledger_faults, outwait, restored, settle
from tests.ledger.ratings import dealt_rated, league
from tests.storage.world import conceded, context, dispute, sign_up
from tests.support.tasks import run_tasks

SETTINGS = {"webhooks_allow_private": "on"}


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def live(new_store, tmp_path, receiver):
    """An original with a webhook and a running game, and its backup."""
    wired = new_store(archive_url=tmp_path / "archive", **SETTINGS)
    app, wired.seated = league(wired, 2)
    wired.webhooks.add(app.app_id, Webhook("0" * 20, receiver.url, ["game.over"], "whsec_c2VjcmV0", 1))
    wired.game_id = dealt_rated(wired, app, wired.seated)
    wired.at_backup, wired.saved = settle(wired).checkpoint, backup_of(wired)
    return wired


@pytest.fixture
def copy(live, new_store):
    return restored(new_store(archive_url=live.settings.archive_url, **SETTINGS), live.saved)


def end_the_game(wired, live, winner):
    wired.playing.concede(live.seated[1 - winner], live.game_id, wired.clock.now_ms())
    return work(wired)


def work(wired):
    """What a worker would do. Gives the ledger's state."""
    wired.ownership.step()
    wired.feeds.step(wired.outbox)
    for message_id in dict(wired.outbox.pending()):
        wired.deliveries.deliver(message_id)
    return settle(wired)


def winners(receiver):
    return [each.message["data"]["winner"] for each in receiver.deliveries]


def ledger_files(tmp_path):
    return {path: path.read_bytes() for path in (tmp_path / "archive").rglob("*.entries")}


def test_an_ending_in_a_copy_reaches_neither_the_ledger_nor_a_receiver(live, copy, receiver, tmp_path):
    before = ledger_files(tmp_path)
    assert end_the_game(copy, live, winner=1).checkpoint == live.at_backup
    live.ownership.step()
    # Once it has been answered, the original may be away for any time.
    outwait(copy)
    assert "was still running" in work(copy).stopped
    assert (ledger_files(tmp_path), receiver.deliveries) == (before, [])
    end_the_game(live, live, winner=0)
    assert (ledger_faults(live, [live.at_backup]), winners(receiver)) == ([], [0])
    status = command(copy, "status")
    assert status.exit_code == 1 and "sends no webhooks" in status.output


@pytest.mark.parametrize("archive", ["none", "new", "copied", "of a release that calls no roll"])
def test_a_copy_that_cannot_hear_its_original_waits_for_the_operator(
    live, new_store, receiver, tmp_path, archive
):
    place = {"none": "", "new": tmp_path / "new", "copied": tmp_path / "new"}.get(
        archive, tmp_path / "archive"
    )
    if archive == "copied":
        shutil.copytree(tmp_path / "archive", place)
    (tmp_path / "archive/ledger/roll-call").unlink()
    copy = restored(new_store(archive_url=place, **SETTINGS), live.saved)
    outwait(copy)
    assert (end_the_game(copy, live, winner=1).checkpoint, receiver.deliveries) == (live.at_backup, [])
    assert command(copy, "resume").exit_code == 0
    work(copy)
    assert (ledger_faults(copy, [live.at_backup]), winners(receiver)) == ([], [1])


def test_a_copy_that_is_given_a_copy_of_the_archive_takes_up_what_was_published_since(
    live, new_store, tmp_path
):
    latest = end_the_game(live, live, winner=0).checkpoint
    copy = restored(new_store(archive_url=tmp_path / "new"), live.saved)
    assert "or a copy of it, and run `ninelives ledger resume`" in command(copy, "status").output
    shutil.copytree(tmp_path / "archive", tmp_path / "new", dirs_exist_ok=True)
    assert command(copy, "resume").exit_code == 0
    assert work(copy).checkpoint == latest


def test_a_copy_takes_over_by_itself_from_an_original_that_is_silent(live, copy, receiver):
    assert end_the_game(copy, live, winner=1).stopped and receiver.deliveries == []
    outwait(copy)
    work(copy)
    assert (ledger_faults(copy, [live.at_backup]), winners(receiver)) == ([], [1])
    assert command(copy, "status").exit_code == 0


def test_of_two_copies_one_takes_over_and_later_ones_hear_it(live, copy, new_store):
    def another():
        return restored(new_store(archive_url=live.settings.archive_url), live.saved)

    second = another()
    outwait(copy)
    third = another()
    copy.ownership.step()
    for each in (second, third):
        outwait(each)
    assert [each.meta.is_copy() for each in (copy, second, third)] == [False, True, True]


def test_an_answer_that_another_copy_wrote_over_is_waited_for_again(live, copy, new_store):
    for _ in range(ownership.SILENT_LOOKS):
        copy.ownership.step()
    live.ownership.step()
    restored(new_store(archive_url=live.settings.archive_url), live.saved)
    copy.ownership.step()
    copy.ownership.step()
    assert copy.meta.copy_state().stage is CopyStage.ASKING


def test_a_jump_of_the_copys_clock_does_not_cut_its_wait_short(copy):
    copy.ownership.step()
    copy.clock.catch_up(copy.clock.now_ms() + 3_600_000)
    copy.ownership.step()
    assert copy.meta.copy_state().stage is CopyStage.ASKING


@pytest.mark.parametrize("arguments", [["resume"], ["restart", "--yes"]])
def test_an_operator_cannot_promote_a_copy_beside_a_running_original(live, copy, monkeypatch, arguments):
    with monkeypatch.context() as patched:
        patched.setattr(ownership.time, "sleep", lambda _: live.ownership.step())
        refused = command(copy, *arguments)
    assert refused.exit_code == 1 and "another store is running" in refused.output and copy.meta.is_copy()
    assert command(copy, *arguments).exit_code == 0 and not copy.meta.is_copy()


@pytest.mark.parametrize("arguments", [["resume"], ["restart", "--yes"]])
@pytest.mark.parametrize("archive", [None, "another"])
def test_nor_by_a_command_that_was_not_given_their_archive(live, copy, stack, tmp_path, arguments, archive):
    live.ownership.step()
    copy.ownership.step()
    astray = context(stack, copy.settings.redis_url, archive_url=tmp_path / archive if archive else "")
    refused = command(astray, *arguments)
    assert refused.exit_code == 1 and "NINELIVES_ARCHIVE_URL" in refused.output and copy.meta.is_copy()


@pytest.mark.parametrize(
    "later_games",
    [pytest.param(0, id="a few entries"), pytest.param(90, id="a full tile", marks=pytest.mark.slow)],
)
@pytest.mark.parametrize("noticed_by", ["the roll call", "the writer"])
def test_an_original_that_was_away_takes_in_nothing_of_a_trial(live, copy, receiver, later_games, noticed_by):
    outwait(copy)
    copy.playing.concede(live.seated[0], live.game_id, copy.clock.now_ms())
    players = sign_up(copy, 2)
    for _ in range(later_games):
        conceded(copy, players)
    archive_tiles(copy.stored_ledger, settle(copy))

    live.playing.concede(live.seated[1], live.game_id, live.clock.now_ms())
    if noticed_by == "the writer":
        settle(live)
    state = work(live)
    assert (state.size, receiver.deliveries) == (live.at_backup.size, []) and "took over" in state.stopped
    assert "sets its entries aside" in command(live, "status").output
    assert command(live, "resume").exit_code == 0
    players = sign_up(live, 2)
    for _ in range(later_games):
        conceded(live, players)
    work(live)
    assert (ledger_faults(live, [live.at_backup]), winners(receiver)) == ([], [0])
    copy.ownership.step()
    assert copy.meta.copy_state().stage is CopyStage.REPLACED


def test_a_new_store_with_the_name_of_a_living_ledger_adds_nothing_to_it(live, new_store, tmp_path):
    before = ledger_files(tmp_path)
    staging = new_store(archive_url=live.settings.archive_url, ledger_origin=live.at_backup.origin)
    game_id = conceded(staging, sign_up(staging, 2))
    for wired in (staging, staging, live):
        work(wired)
    outwait(staging)
    assert (work(staging).size, ledger_files(tmp_path), kinds(live, game_id)) == (0, before, [])


def disputed(live):
    """Ends and archives the running game with a dispute in it. Gives a backup from then."""
    end_the_game(live, live, winner=0)
    dispute(live, live.seated[0], live.game_id)
    assert live.archiver.archive_game(live.game_id)
    return backup_of(live)


def erase(wired, player):
    wired.erasure.erase(player)
    wired.projector.rebuild()
    run_tasks(wired, "erasures")


def test_an_ending_in_a_copy_is_archived_only_once_the_copy_has_taken_over(live, copy, tmp_path):
    end_the_game(copy, live, winner=1)
    copy.archiver.archive_all([live.game_id])
    assert not list((tmp_path / "archive").rglob("*.json.gz"))
    outwait(copy).archiver.archive_all([live.game_id])
    assert len(list((tmp_path / "archive").rglob("*.json.gz"))) == 1


def test_a_copy_does_not_put_erased_words_back_in_the_archive(live, new_store):
    saved = disputed(live)
    erase(live, live.seated[0])
    copy = restored(new_store(archive_url=live.settings.archive_url), saved)
    assert copy.log.load(live.game_id).texts and copy.archiver.archive_game(live.game_id)
    assert live.log.load(live.game_id).texts == {}


def test_an_erasure_in_a_copy_reaches_the_archive_only_once_the_copy_has_taken_over(live, new_store):
    saved = disputed(live)
    copy = restored(new_store(archive_url=live.settings.archive_url), saved)
    erase(copy, live.seated[0])
    assert live.log.load(live.game_id).texts
    outwait(copy).clock.catch_up(copy.clock.now_ms() + RECHECK_MS)
    run_tasks(copy, "erasures")
    assert live.log.load(live.game_id).texts == copy.log.load(live.game_id).texts == {}
