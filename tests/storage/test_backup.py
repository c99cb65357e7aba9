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
from ninelives.events.store.uptime import RECONNECT_MS
from ninelives.projections.stored.generation import BUILDING
from ninelives.service.directory.accounts import Role
from ninelives.service.processes.preflight import check_store
from ninelives.service.settings import CannotStart
from ninelives.service.usecases import apps, lobbies, players, playing
from ninelives.service.usecases.archiving import archive_game
from ninelives.service.usecases.backup import back_up, untracked
from ninelives.service.usecases.restore import RestoreRefused, check_backup, restore
from ninelives.service.usecases.ticks import tick
from tests.storage import traffic, world
from tests.support.http_games import Match, at_once
from tests.support.processes import SIGNING_KEY, clean_environ, ninelives
from tests.support.waiting import wait_until


def backup_of(ctx, track=untracked):
    back_up(ctx, file := io.BytesIO(), track)
    return file


def restore_into(ctx, file, track=untracked):
    assert restore(ctx, file, check_backup(file), track) == []
    return ctx


def environ_of(ctx):
    return clean_environ(REDIS_URL=ctx.settings.redis_url, NINELIVES_SIGNING_KEY=SIGNING_KEY, PORT=0)


def test_a_restored_service_tells_everyone_what_the_old_one_did(new_service, tmp_path):
    file = tmp_path / "backup.gz"
    old = new_service(workers=0, archive_url=tmp_path / "old", partitions=64)
    made = world.populate(old.ctx)
    archive_game(old.ctx, made["games"]["disputed"])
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
    ctx, games = new.ctx, made["games"]
    ctx.meta.refresh()
    assert (world.all_games(ctx), world.all_accounts(ctx)) == (
        world.all_games(old.ctx),
        world.all_accounts(old.ctx),
    )
    assert {name for name, game_id in games.items() if not world.in_redis(ctx, game_id)} == set(world.OVER)
    assert ctx.invites.get(made["invite_code"]) == games["lobby"]
    app = ctx.accounts.get(made["ids"]["app"])
    assert ctx.webhooks.of(app.app_id) == old.ctx.webhooks.of(app.app_id)
    assert apps.create_player(ctx, app, "user 1042", "Again", world.unkeyed(ctx))[0].id == made["ids"]["user"]
    due_ms = ctx.store.call("ZSCORE", keys.deadlines(keys.partition_of(games["running"])), games["running"])
    assert int(due_ms) == ctx.games.get(games["running"]).state.deadline_ms
    world.play_out(ctx, games["running"])
    assert new.client(made["tokens"]["Ann"]).get(f"/v1/games/{games['running']}/verdict")["sound"]


def test_what_changes_during_a_backup_leaves_it_whole(new_store, stack, tmp_path):
    ctx = new_store(archive_url=tmp_path / "archive")
    seated = world.sign_up(ctx, 2)
    moved, rotated, joined = world.conceded(ctx, seated), world.started(ctx, seated), world.lobby(ctx, seated)

    def meanwhile(items, total, what):
        if what == "Games":
            archive_game(ctx, moved)
            later = world.context(stack, ctx.settings.redis_url, signing_key="22" * 32)
            playing.concede(later, seated[0], rotated, later.clock.now_ms())
            [newcomer] = world.sign_up(ctx, 1)
            lobbies.join(ctx, newcomer, joined, ctx.games.get(joined).state.invite_code, ctx.clock.now_ms())
        else:
            players.erase(ctx, seated[1])
        return items

    restored = restore_into(new_store(), backup_of(ctx, meanwhile))
    assert world.all_games(restored) == world.all_games(ctx)
    assert world.all_accounts(restored) == world.all_accounts(ctx) and len(world.all_accounts(ctx)) == 2


def test_what_is_damaged_is_named_and_the_rest_is_backed_up(new_store, tmp_path):
    ctx, file = new_store(), tmp_path / "backup.gz"
    *seated, garbled = world.sign_up(ctx, 3)
    sound, edited, replaced = (world.started(ctx, seated) for _ in range(3))
    ctx.store.call("XDEL", keys.game(edited), "1-0")
    ctx.store.call("SET", keys.game(replaced), "not a stream")
    ctx.store.call("HSET", f"nl:account:{{{garbled.id}}}", "profile", "{")
    done = ninelives("backup", file, environ=environ_of(ctx), cwd=tmp_path)
    assert done.returncode == 1 and sound not in done.stderr
    assert all(
        each in done.stderr for each in (f"game {edited}", f"game {replaced}", f"account {garbled.id}")
    )
    with file.open("rb") as source:
        assert {each.id for each in check_backup(source).omitted} == {edited, replaced, garbled.id}
        assert list(world.all_games(restore_into(new_store(), source))) == [sound]


@pytest.mark.parametrize("holding", ["a player", "a key", "a game", "an archived game"])
def test_a_store_that_is_not_empty_is_refused(holding, new_store, tmp_path):
    ctx = new_store(archive_url=tmp_path / "archive")
    file = backup_of(ctx)
    if holding == "a key":
        players.create_key(ctx, Role.AUDITOR, None)
    else:
        seated = world.sign_up(ctx, 2)
    if "game" in holding:
        game_id = world.conceded(ctx, seated)
        for player in seated:
            players.erase(ctx, player)
    if "archived" in holding:
        archive_game(ctx, game_id)
    with pytest.raises(RestoreRefused, match="already has accounts or games"):
        restore_into(ctx, file)
    check_store(ctx)


def test_a_restore_cut_off_at_any_command_is_finished_by_running_it_again(
    new_store, stack, tmp_path, monkeypatch
):
    source = new_store(partitions=1)
    seated = world.sign_up(source, 2)
    app, _ = players.create_key(source, Role.APP, None)
    user, _ = apps.create_player(source, app, "user", "User", world.unkeyed(source))
    world.dispute(source, seated[0], world.conceded(source, seated))
    lobby = source.games.get(world.lobby(source, seated)).state
    file, exchange = backup_of(source), Node.exchange
    whole = world.all_games(source), world.all_accounts(source)
    settings = {"archive_url": tmp_path / "archive", "archive_after_ms": 0, "partitions": 1}
    server = new_store()

    for allowed in count():
        server.store.topology.primaries()[0].ask("FLUSHALL")
        ctx, sent = world.context(stack, server.settings.redis_url, **settings), count()

        def failing(node, commands, allowed=allowed, sent=sent):
            if next(sent) >= allowed:
                raise Unavailable("cut off")
            return exchange(node, commands)

        with monkeypatch.context() as patch, suppress(Unavailable):
            patch.setattr(Node, "exchange", failing)
            restore_into(ctx, file)
            break
        if any(ctx.accounts.ids()):
            with pytest.raises(CannotStart, match="has not finished"):
                check_store(ctx)
        # As it would by itself, some seconds later.
        ctx.store.call("PEXPIRE", BUILDING, 1)
        restore_into(ctx, file)
        assert (world.all_games(ctx), world.all_accounts(ctx)) == whole
        assert ctx.queries.tally(seated[0].id).won == 1 and ctx.invites.get(lobby.invite_code) == lobby.id
        assert ctx.app_users.get(players.app_user(user)) == user.id and ctx.meta.restoring() is None
        ctx.store.topology.close()
    assert allowed > 20


def test_nothing_starts_on_a_half_restored_store(new_store, tmp_path):
    source, ctx, file = new_store(), new_store("--appendfsync", "always"), tmp_path / "backup"
    other = backup_of(source)
    world.started(source, world.sign_up(source, 2))
    file.write_bytes(backup_of(source).getvalue())

    def interrupt(items, total, what):
        if what == "Games":
            raise KeyboardInterrupt
        return items

    with file.open("rb") as opened, pytest.raises(KeyboardInterrupt):
        restore_into(ctx, opened, interrupt)
    options = {"environ": environ_of(ctx), "cwd": tmp_path}
    for done in at_once(*(partial(ninelives, command, **options) for command in ("serve", "web", "worker"))):
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        assert "run `ninelives restore` again with the same file" in done.stderr
    with pytest.raises(RestoreRefused, match="part of another backup"):
        restore_into(ctx, other)
    assert ninelives("restore", "-", input=file.read_text(), **options).returncode == 0
    check_store(ctx)
    assert world.all_games(ctx) == world.all_games(source)


def test_a_prompt_that_ran_out_before_the_restore_gets_its_time_again(new_store):
    source, ctx = new_store(), new_store()
    game_id = world.started(source, world.sign_up(source, 2), turn_ms=100)
    before = source.games.get(game_id).state

    def beating():
        ctx.uptime.beat()
        return ctx.clock.now_ms() > before.deadline_ms + RECONNECT_MS

    # The new service has been up since before the deadline, so its beats show no outage.
    ctx.store.call("SET", keys.beat(0), ctx.clock.now_ms())
    wait_until(beating)
    restore_into(ctx, backup_of(source))
    tick(ctx, game_id)
    after = ctx.games.get(game_id).state
    assert after.prompt.id == before.prompt.id and after.deadline_ms > before.deadline_ms


def test_a_client_is_told_when_a_restore_replaced_its_event(new_service):
    service = new_service(workers=0)
    ctx, (first, second) = service.ctx, service.players(2)
    match = Match.started([first, second])
    file, kept = backup_of(ctx), match.events()[-1]
    lost = match.act(0, "draw")["events"][0]
    with second.stream(match.path) as stream:
        next(stream)
        # Held still, so that it finds another event in that place, and not merely a shorter log.
        service.webs[0].signal_family(signal.SIGSTOP)
        service.redis.ask("FLUSHALL")
        restore_into(ctx, file)
        playing.concede(ctx, ctx.accounts.get(first.id), match.id, ctx.clock.now_ms())
        service.webs[0].signal_family(signal.SIGCONT)
        assert traffic.problem_on(stream) == "history_changed"
    assert match.events(after=kept["seq"], after_hash=kept["hash"])[0]["seq"] == lost["seq"]
    for part in ("/events", "/stream"):
        problem = first.refused("GET", match.path + part, after=lost["seq"], after_hash=lost["hash"])
        assert problem["code"] == "history_changed"
