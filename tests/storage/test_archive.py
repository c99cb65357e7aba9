"""Moving games out of Redis, and reading them afterwards."""

import gzip
import io
import json
import os
import re
import shutil
import signal
import sys
from itertools import count

import pytest

from ninelives.events import archive, files
from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.archive import Archive, Folder
from ninelives.events.store import keys, log
from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.service.backup.restore import check_backup
from ninelives.service.cli.verify import verify
from ninelives.service.games import archiving
from ninelives.service.refusals import Refusal
from ninelives.service.wiring import Services
from tests.audit.records import run
from tests.leagues.in_process import entered, worked
from tests.storage import world
from tests.support.client import Client
from tests.support.waiting import wait_until


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
def wired(new_store, folder):
    return new_store(archive_url=folder)


def backup_of(wired):
    wired.backup.back_up(file := io.BytesIO())
    return file


@pytest.mark.slow
@pytest.mark.ci
def test_everything_works_the_same_on_an_archived_game(new_service, folder):
    service = new_service(workers=0, archive_url=folder, archive_after_ms=0)
    wired, made = service.wired, world.populate(service.wired)
    over = [made["games"][name] for name in world.OVER]

    def outputs():
        exported = service.run("export", "-", "--status", "finished", "--status", "cancelled").stdout
        assert exported.count("\n") == len(over)
        # Less its header and trailer, which hold the time, and the ledger, which the worker begins.
        lines = [each for each in backup_of(wired).getvalue().splitlines()[1:-1] if b'"ledger_' not in each]
        lines = [re.sub(rb',"last_used_ms":\d+', b"", each) for each in lines]
        return world.every_read(service.url, made), exported, lines

    def archived():
        return not any(world.in_redis(wired, game_id) for game_id in over)

    before = outputs()
    service.add_worker()
    wait_until(archived, "the worker to archive", 60)
    assert world.in_redis(wired, made["games"]["running"]) and world.in_redis(wired, made["games"]["lobby"])
    assert wired.projector.rebuild() == (len(made["games"]), [])
    assert outputs() == before

    # A dispute and a ruling each bring the game back, and it leaves again as a new edition.
    ann, auditor = (Client(service.url, made["tokens"][name]) for name in ("Ann", "auditor"))
    path, statistics = f"/v1/games/{over[0]}", f"/v1/players/{made['ids']['Ann']}/statistics"
    assert ann.get(statistics)["played"] == 1
    opened = ann.post(f"{path}/disputes", {"seq": 3, "reason": world.REASON})
    wait_until(archived, "the second edition")
    ruled = auditor.post(
        f"{path}/disputes/{opened['id']}/ruling", {"outcome": "upheld", "note": "Yes", "void": True}
    )
    wait_until(archived, "the third edition")
    assert ann.get(f"{path}/disputes")["items"] == [ruled] and ruled["reason"] == world.REASON
    assert ann.get(f"{path}/record")["voided"] and ann.get(f"{path}/verdict")["sound"]
    wait_until(lambda: ann.get(statistics)["played"] == 0, "the voiding to count")
    assert len(list(folder.rglob(f"{over[0]}-*"))) == 3
    assert ann.post(f"{path}/rematch")["view"]["status"] == "lobby"
    assert ann.refused("POST", f"{path}/actions", {"type": "draw", "prompt": 1})["status"] == 409
    assert '"level": "error"' not in service.logs()


def archive_until_killed(settings, game_id, last_line):
    """In a child that kills itself as it comes to that line of the archiving code. True if it got through."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status == 0
    lines = count(1)

    def trace(frame, event, _):
        code = frame.f_code
        if (
            code.co_filename in (archive.__file__, files.__file__, archiving.__file__)
            or code is log.Log.evict.__code__
        ):
            if event in ("line", "return") and next(lines) == last_line:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace
        return None

    done = False
    try:
        wired = Services(settings)
        sys.settrace(trace)
        done = wired.archiver.archive_game(game_id)
    finally:
        os._exit(0 if done else 1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.slow
def test_a_kill_at_any_line_of_archiving_loses_nothing(wired, folder):
    players, stages = world.sign_up(wired, 2), set()
    for last_line in count(1):
        game_id = world.conceded(wired, players)
        world.dispute(wired, players[1], game_id)
        whole, ended = wired.log.load(game_id).to_json(), keys.ended(keys.partition_of(game_id))
        finished = archive_until_killed(wired.settings, game_id, last_line)
        assert wired.log.load(game_id).to_json() == whole
        in_redis = world.in_redis(wired, game_id)
        assert (wired.store.call("ZSCORE", ended, game_id) is not None) == in_redis, (
            "no worker would come back"
        )
        stages.add((any(folder.rglob(f"{game_id}-*")), in_redis))
        wired.archiver.archive_game(game_id)
        assert not world.in_redis(wired, game_id) and wired.log.load(game_id).to_json() == whole
        # Each round starts from an archive that has never been used.
        shutil.rmtree(folder)
        wired.store.call("DEL", keys.archived(keys.partition_of(game_id)))
        if finished:
            break
    assert stages == {(False, True), (True, True), (True, False)}


def test_an_archive_verifies_with_no_store_and_no_option(wired, folder):
    game_id = world.conceded(wired, world.sign_up(wired, 2))
    organiser, _, tournament_id = entered(wired, 2)
    wired.tournaments.cancel(organiser, tournament_id)
    worked(wired, tournament_id)
    assert wired.archiver.archive_game(game_id) and wired.archiver.archive_game(tournament_id)
    done = run(verify, folder)
    assert done.exit_code == 0 and "In all: 2 sound." in done.output


class Meddling(Folder):
    def __init__(self, root, meddle):
        super().__init__(root)
        self._meddle = meddle

    def put(self, name, content):
        super().put(name, self._meddle(content))


@pytest.mark.parametrize(
    "meddle",
    [
        lambda content: content[:-9],
        lambda content: gzip.compress(gzip.decompress(content).replace(b"Noped", b"Hoped")),
    ],
    ids=["cut short", "changed"],
)
def test_a_game_stays_in_redis_unless_its_copy_reads_back(meddle, wired, folder):
    players = world.sign_up(wired, 2)
    game_id = world.conceded(wired, players)
    world.dispute(wired, players[0], game_id)
    wired.log.archive = Archive(Meddling(folder, meddle))
    with pytest.raises(Unavailable, match="something other"):
        wired.archiver.archive_game(game_id)
    assert world.in_redis(wired, game_id)


def test_a_dispute_opened_while_the_copy_is_written_is_kept(wired, folder):
    players = world.sign_up(wired, 2)
    game_id = world.conceded(wired, players)
    wired.log.archive = Archive(
        Meddling(folder, lambda content: world.dispute(wired, players[0], game_id) and content)
    )
    assert not wired.archiver.archive_game(game_id)
    wired.log.archive = Archive(Folder(folder))
    assert wired.archiver.archive_game(game_id)
    assert list(wired.log.load(game_id).texts.values()) == [world.REASON]


def test_a_running_game_is_never_archived(wired):
    game_id = world.started(wired, world.sign_up(wired, 2))
    assert not wired.archiver.archive_game(game_id) and world.in_redis(wired, game_id)


def test_a_restored_store_that_shares_the_archive_overwrites_nothing(wired, new_store, folder):
    players = world.sign_up(wired, 2)
    game_id = world.started(wired, players)
    drill, file = new_store(archive_url=folder), backup_of(wired)
    drill.restore.restore(file, check_backup(file))
    for store, loser in zip((wired, drill), players, strict=True):
        store.playing.concede(loser, game_id, store.clock.now_ms())
        assert store.archiver.archive_game(game_id)
    assert [store.games.get(game_id).state.winner for store in (wired, drill)] == [1, 0]


def test_a_copy_that_is_older_edited_or_missing_is_reported(wired, folder):
    players = world.sign_up(wired, 2)
    game_id = world.conceded(wired, players)
    wired.archiver.archive_game(game_id)
    world.dispute(wired, players[0], game_id)
    wired.archiver.archive_game(game_id)
    older, latest = sorted(folder.rglob("*.json.gz"))
    edited = json.loads(gzip.decompress(latest.read_bytes()))
    edited["events"][2]["at_ms"] += 1
    for content, words in [
        (older.read_bytes(), "is not the copy that was written"),
        (gzip.compress(json.dumps(edited).encode()), "event 3"),
        (gzip.compress(b"[]"), "cannot be read"),
        (b"", "cannot be read"),
    ]:
        latest.write_bytes(content)
        with pytest.raises(Damaged, match=words):
            wired.log.load(game_id)
    latest.unlink()
    with pytest.raises(Damaged, match="missing from the archive"):
        wired.log.load(game_id)


def test_a_folder_whose_disk_is_not_mounted_is_away_and_takes_no_game(wired, folder):
    first, second = (world.conceded(wired, world.sign_up(wired, 2)) for _ in range(2))
    wired.archiver.archive_game(first)
    disk = folder.rename(folder.with_name("disk"))
    folder.mkdir()
    for attempt in (lambda: wired.log.load(first), lambda: wired.archiver.archive_game(second)):
        with pytest.raises(Unavailable, match="mounted"):
            attempt()
    disk.replace(folder)
    assert wired.log.load(first) and wired.archiver.archive_game(second)


def test_a_full_redis_still_archives(new_service, folder):
    service = new_service(webs=0, workers=0, archive_url=folder, archive_after_ms=0)
    game_id = world.conceded(service.wired, world.sign_up(service.wired, 2))
    service.redis.ask("CONFIG", "SET", "maxmemory", 1)
    service.add_worker()
    wait_until(lambda: not world.in_redis(service.wired, game_id), "the worker to archive", 60)
    assert service.wired.log.load(game_id).edition


def test_a_stale_action_leaves_an_archived_game_as_it_is(wired):
    players = world.sign_up(wired, 2)
    game_id = world.conceded(wired, players)
    wired.archiver.archive_game(game_id)
    before = wired.log.load(game_id)
    with pytest.raises(Refusal, match="not the open prompt"):
        wired.playing.act(players[0], game_id, Answer(Action(ActionType.DRAW, 3)), wired.clock.now_ms())
    assert not world.in_redis(wired, game_id) and wired.log.load(game_id) == before
