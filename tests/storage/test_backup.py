"""Backing up a store, and restoring it."""

import gzip
import io
import signal
from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.node import Node
from ninelives.projections.stored.generation import BUILDING
from ninelives.service.accounts import players
from ninelives.service.accounts.accounts import Role
from ninelives.service.audit.documents import Unreadable
from ninelives.service.backup.backup import untracked
from ninelives.service.backup.restore import RestoreRefused, check_backup
from ninelives.service.deadlines.uptime import RECONNECT_MS
from ninelives.service.games import games
from ninelives.service.processes.preflight import check_store
from ninelives.service.settings import CannotStart
from tests.storage import traffic, world
from tests.support.http_games import Match, at_once
from tests.support.processes import SIGNING_KEY, clean_environ, ninelives
from tests.support.waiting import wait_until


def backup_of(wired, track=untracked):
    wired.backup.back_up(file := io.BytesIO(), track)
    return file


def restore_into(wired, file, track=untracked):
    assert wired.restore.restore(file, check_backup(file), track) == []
    return wired


def environ_of(wired):
    return clean_environ(REDIS_URL=wired.settings.redis_url, NINELIVES_SIGNING_KEY=SIGNING_KEY, PORT=0)


@pytest.mark.slow
@pytest.mark.ci
def test_a_restored_service_tells_everyone_what_the_old_one_did(new_service, tmp_path):
    file = tmp_path / "backup.gz"
    old = new_service(workers=0, archive_url=tmp_path / "old", partitions=64)
    made = world.populate(old.wired)
    old.wired.archiver.archive_game(made["games"]["disputed"])
    done = old.run("backup", file)
    assert (
        done.returncode == 0
        and "5 games, 7 accounts, 1 webhook. The private signing key is not" in done.stderr
    )
    text = gzip.decompress(file.read_bytes()).decode()
    assert not any(secret in text for secret in (SIGNING_KEY, *made["tokens"].values()))
    assert file.stat().st_mode & 0o077 == 0

    # Its processes are running already, with another signing key and fewer partitions.
    new = new_service(archive_url=tmp_path / "new", archive_after_ms=0, partitions=1, signing_key="22" * 32)
    done = new.run("restore", file)
    assert done.returncode == 0 and "Restored 5 games, 7 accounts, 1 webhook." in done.stderr
    assert world.every_read(new.url, made) == world.every_read(old.url, made)
    wired, games = new.wired, made["games"]
    wired.meta.refresh()
    assert (world.all_games(wired), world.all_accounts(wired)) == (
        world.all_games(old.wired),
        world.all_accounts(old.wired),
    )
    assert {name for name, game_id in games.items() if not world.in_redis(wired, game_id)} == set(world.OVER)
    assert wired.seating.invites.get(made["invite_code"]) == games["lobby"]
    app = wired.accounts.get(made["ids"]["app"])
    assert wired.webhooks.of(app.app_id) == old.wired.webhooks.of(app.app_id)
    assert (
        wired.players.create_for_app(app, "user 1042", "Again", world.unkeyed(wired))[0].id
        == made["ids"]["user"]
    )
    due_ms = wired.store.call("ZSCORE", keys.deadlines(keys.partition_of(games["running"])), games["running"])
    assert int(due_ms) == wired.games.get(games["running"]).state.deadline_ms
    world.play_out(wired, games["running"])
    assert new.client(made["tokens"]["Ann"]).get(f"/v1/games/{games['running']}/verdict")["sound"]


def test_what_changes_during_a_backup_leaves_it_whole(new_store, stack, tmp_path):
    wired = new_store(archive_url=tmp_path / "archive")
    seated = world.sign_up(wired, 2)
    moved, rotated, joined = (
        world.conceded(wired, seated),
        world.started(wired, seated),
        world.lobby(wired, seated),
    )

    def meanwhile(items, total, what):
        if what == "Games":
            wired.archiver.archive_game(moved)
            later = world.context(stack, wired.settings.redis_url, signing_key="22" * 32)
            later.playing.concede(seated[0], rotated, later.clock.now_ms())
            [newcomer] = world.sign_up(wired, 1)
            wired.lobbies.join(
                newcomer, joined, wired.games.get(joined).state.invite_code, wired.clock.now_ms()
            )
        else:
            wired.players.erase_account(seated[1])
        return items

    restored = restore_into(new_store(), backup_of(wired, meanwhile))
    assert world.all_games(restored) == world.all_games(wired)
    assert world.all_accounts(restored) == world.all_accounts(wired) and len(world.all_accounts(wired)) == 2


def test_what_is_damaged_is_named_and_the_rest_is_backed_up(new_store, tmp_path):
    wired, file = new_store(), tmp_path / "backup.gz"
    *seated, garbled = world.sign_up(wired, 3)
    sound, edited, replaced = (world.started(wired, seated) for _ in range(3))
    wired.store.call("XDEL", keys.game(edited), "1-0")
    wired.store.call("SET", keys.game(replaced), "not a stream")
    wired.store.call("HSET", f"nl:account:{{{garbled.id}}}", "profile", "{")
    done = ninelives("backup", file, environ=environ_of(wired), cwd=tmp_path)
    assert done.returncode == 1 and sound not in done.stderr
    assert all(
        each in done.stderr for each in (f"game {edited}", f"game {replaced}", f"account {garbled.id}")
    )
    with file.open("rb") as source:
        assert {each.id for each in check_backup(source).omitted} == {edited, replaced, garbled.id}
        assert list(world.all_games(restore_into(new_store(), source))) == [sound]


def test_a_game_that_trips_a_bug_in_the_reducer_stops_no_backup_or_rebuild(new_store, monkeypatch):
    wired, fold = new_store(), games.fold
    sound, tripping = (world.started(wired, world.sign_up(wired, 2)) for _ in range(2))
    earlier = backup_of(wired)
    monkeypatch.setattr(
        games, "fold", lambda game_id, *rest: fold(game_id, *rest) if game_id == sound else {}[0]
    )
    [omitted] = check_backup(file := backup_of(wired)).omitted
    assert omitted.id == tripping and "cannot replay it (KeyError)" in omitted.reason
    assert list(world.all_games(restore_into(new_store(), file))) == [sound]
    assert [each.game_id for each in wired.projector.rebuild()[1]] == [tripping]
    with pytest.raises(Unreadable, match=f"game {tripping}.*cannot replay it"):
        check_backup(earlier)


@pytest.mark.parametrize("holding", ["a player", "a key", "a game", "an archived game"])
def test_a_store_that_is_not_empty_is_refused(holding, new_store, tmp_path):
    wired = new_store(archive_url=tmp_path / "archive")
    file = backup_of(wired)
    if holding == "a key":
        wired.players.create_key(Role.AUDITOR, None)
    else:
        seated = world.sign_up(wired, 2)
    if "game" in holding:
        game_id = world.conceded(wired, seated)
        for player in seated:
            wired.erasure.erase(player)
    if "archived" in holding:
        wired.archiver.archive_game(game_id)
    with pytest.raises(RestoreRefused, match="already has accounts or games"):
        restore_into(wired, file)
    check_store(wired.store, wired.meta)


@pytest.mark.slow
def test_a_restore_cut_off_at_any_command_is_finished_by_running_it_again(
    new_store, stack, tmp_path, monkeypatch
):
    source = new_store(partitions=1)
    seated = world.sign_up(source, 2)
    app, _ = source.players.create_key(Role.APP, None)
    user, _ = source.players.create_for_app(app, "user", "User", world.unkeyed(source))
    world.dispute(source, seated[0], world.conceded(source, seated))
    lobby = source.games.get(world.lobby(source, seated)).state
    file, exchange = backup_of(source), Node.exchange
    whole = world.all_games(source), world.all_accounts(source)
    settings = {"archive_url": tmp_path / "archive", "archive_after_ms": 0, "partitions": 1}
    server = new_store()

    for allowed in count():
        server.store.topology.primaries()[0].ask("FLUSHALL")
        wired, sent = world.context(stack, server.settings.redis_url, **settings), count()

        def failing(node, commands, allowed=allowed, sent=sent):
            if next(sent) >= allowed:
                raise Unavailable("cut off")
            return exchange(node, commands)

        with monkeypatch.context() as patch, suppress(Unavailable):
            patch.setattr(Node, "exchange", failing)
            restore_into(wired, file)
            break
        if any(wired.accounts.ids()):
            with pytest.raises(CannotStart, match="has not finished"):
                check_store(wired.store, wired.meta)
        # As it would by itself, some seconds later.
        wired.store.call("PEXPIRE", BUILDING, 1)
        restore_into(wired, file)
        assert (world.all_games(wired), world.all_accounts(wired)) == whole
        assert (
            wired.standings.tally(seated[0].id).won == 1
            and wired.seating.invites.get(lobby.invite_code) == lobby.id
        )
        assert (
            wired.players.app_users.get(players.app_user(user)) == user.id and wired.meta.restoring() is None
        )
        wired.store.topology.close()
    assert allowed > 20


@pytest.mark.slow
def test_nothing_starts_on_a_half_restored_store(new_store, tmp_path):
    source, wired, file = new_store(), new_store("--appendfsync", "always"), tmp_path / "backup"
    other = backup_of(source)
    world.started(source, world.sign_up(source, 2))
    file.write_bytes(backup_of(source).getvalue())

    def interrupt(items, total, what):
        if what == "Games":
            raise KeyboardInterrupt
        return items

    with file.open("rb") as opened, pytest.raises(KeyboardInterrupt):
        restore_into(wired, opened, interrupt)
    options = {"environ": environ_of(wired), "cwd": tmp_path}
    for done in at_once(*(partial(ninelives, command, **options) for command in ("serve", "web", "worker"))):
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        assert "run `ninelives restore` again with the same file" in done.stderr
    with pytest.raises(RestoreRefused, match="part of another backup"):
        restore_into(wired, other)
    assert ninelives("restore", "-", input=file.read_text(), **options).returncode == 0
    check_store(wired.store, wired.meta)
    assert world.all_games(wired) == world.all_games(source)


def test_a_prompt_that_ran_out_before_the_restore_gets_its_time_again(new_store):
    source, wired = new_store(), new_store()
    game_id = world.started(source, world.sign_up(source, 2), turn_ms=100)
    before = source.games.get(game_id).state

    def beating():
        wired.heartbeats.beat()
        return wired.clock.now_ms() > before.deadline_ms + RECONNECT_MS

    # The new service has been up since before the deadline, so its beats show no outage.
    wired.store.call("SET", keys.beat(0), wired.clock.now_ms())
    wait_until(beating)
    restore_into(wired, backup_of(source))
    wired.deadlines.handler.handle(game_id)
    after = wired.games.get(game_id).state
    assert after.prompt.id == before.prompt.id and after.deadline_ms > before.deadline_ms


@pytest.mark.slow
def test_a_client_is_told_when_a_restore_replaced_its_event(new_service):
    service = new_service(workers=0)
    wired, (first, second) = service.wired, service.players(2)
    match = Match.started([first, second])
    file, kept = backup_of(wired), match.events()[-1]
    lost = match.act(0, "draw")["events"][0]
    with second.stream(match.path) as stream:
        next(stream)
        # Held still, so that it finds another event in that place, and not merely a shorter log.
        service.webs[0].signal_family(signal.SIGSTOP)
        service.redis.ask("FLUSHALL")
        restore_into(wired, file)
        wired.playing.concede(wired.accounts.get(first.id), match.id, wired.clock.now_ms())
        service.webs[0].signal_family(signal.SIGCONT)
        assert traffic.problem_on(stream) == "history_changed"
    assert match.events(after=kept["seq"], after_hash=kept["hash"])[0]["seq"] == lost["seq"]
    for part in ("/events", "/stream"):
        problem = first.refused("GET", match.path + part, after=lost["seq"], after_hash=lost["hash"])
        assert problem["code"] == "history_changed"
