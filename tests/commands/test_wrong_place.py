"""A command that is run in the wrong folder, on the wrong Redis or twice by a slip."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from ninelives.events.signing import Signer
from ninelives.service.cli.main import main
from ninelives.service.processes.data_folder import DEFAULT_FOLDER, DataFolder
from tests.storage import world
from tests.support.client import Client
from tests.support.processes import NINELIVES, Process, clean_environ
from tests.support.waiting import wait_until

CREATE = ("keys", "create", "--role", "operator")
NEED_DATA = [("keys", "list"), ("backup", "file"), ("export", "file"), ("projections", "rebuild")]
STRANGER = Signer("77" * 32).public_key


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "here").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr("ninelives.service.cli.connecting.configure_logs", lambda *_: None)
    return folder


def run(*arguments, redis=None):
    environ = {"REDIS_URL": redis and redis.url, "NINELIVES_DATA_DIR": None}
    return CliRunner().invoke(main, arguments, env=environ, catch_exceptions=False)


def folder_of_make_run():
    folder = DataFolder(Path(DEFAULT_FOLDER))
    folder.archive.mkdir(parents=True)
    folder.public_keys(folder.redis_url).write_text(STRANGER)
    (folder.path / "redis-server.json").write_text('{"family": "redis", "version": [7, 0]}')
    return folder


@pytest.mark.parametrize(
    "command", [CREATE, (*CREATE, "--data-dir", "mistyped"), ("signing-key", "--rotate"), *NEED_DATA]
)
def test_no_command_makes_a_store_in_the_wrong_folder(command, own_folder):
    result = run(*command)
    assert (result.exit_code, result.stdout) == (1, "") and "holds no Nine Lives data" in result.stderr
    assert list(own_folder.iterdir()) == []


@pytest.mark.parametrize("command", NEED_DATA)
def test_the_wrong_redis_replaces_no_file_with_an_empty_one(command, redis, own_folder):
    (own_folder / "file").write_text("last night's")
    result = run(*command, redis=redis)
    assert result.exit_code == 1 and "holds no Nine Lives data" in result.stderr
    assert ((own_folder / "file").read_text(), redis.ask("DBSIZE")) == ("last night's", 0)


def test_a_key_for_a_redis_that_no_service_has_used_says_so(redis):
    assert "this store is new" in run(*CREATE, redis=redis).stderr


def test_a_second_app_of_one_name_is_refused(redis):
    def create(name, *more):
        return run("keys", "create", "--role", "app", "--name", name, *more, redis=redis)

    def listed():
        return json.loads(run("keys", "list", "--json", redis=redis).stdout)

    create("Zoë's Café")
    [first] = listed()
    run("keys", "revoke", first["id"], redis=redis)
    for name in ("Zoë's Café", " zoe\u0308's  CAFÉ"):
        result = create(name)
        assert (result.exit_code, result.stdout) == (1, "") and f"--app {first['app_id']}" in result.stderr
    assert create("Zoë's Café", "--app", first["app_id"]).exit_code == create("Other").exit_code == 0
    assert (len(listed()), len({key["app_id"] for key in listed()})) == (3, 2)


def test_a_command_given_a_redis_takes_nothing_from_a_folder_of_another(redis, stack, own_folder):
    folder, wired = folder_of_make_run(), world.context(stack, redis.url)
    world.conceded(wired, world.sign_up(wired, 2))
    assert "Backed up 1 game" in run("backup", "file", redis=redis).stderr
    redis.ask("FLUSHALL")
    assert run("restore", "file", redis=redis).exit_code == 0
    assert folder.public_keys(folder.redis_url).read_text() == STRANGER
    assert list(folder.archive.iterdir()) == []


@pytest.mark.slow
def test_serve_given_a_redis_keeps_keys_for_it_and_commands_find_its_archive(redis, stack, tmp_path):
    folder, wired = folder_of_make_run(), world.context(stack, redis.url)
    seated = [wired.players.sign_up("Ann") for _ in range(2)]
    game_id = world.conceded(wired, [account for account, _ in seated])
    environ = clean_environ(REDIS_URL=redis.url, NINELIVES_ARCHIVE_AFTER_MS=0)
    stack.callback((serve := Process([NINELIVES, "serve", "--port", 0], tmp_path / "log", environ)).kill)
    assert Client(serve.printed_url(), seated[0][1]).get(f"/v1/games/{game_id}")["status"] == "finished"
    wait_until(lambda: not world.in_redis(wired, game_id), "the archiving")
    assert "Backed up 1 game" in run("backup", "file", redis=redis).stderr
    assert folder.public_keys(folder.redis_url).read_text() == STRANGER


def test_the_keys_that_release_1_1_trusted_for_a_redis_url_stay_in_force(own_folder):
    (own_folder / "public-keys").write_text(STRANGER)
    (folder := DataFolder(own_folder)).note_serving("redis://127.0.0.1:1")
    assert folder.public_keys("redis://:new-password@127.0.0.1:1/0").read_text() == STRANGER


def test_a_folders_key_is_not_rotated_while_another_is_in_use(monkeypatch):
    key = (folder := folder_of_make_run()).signing_key()
    monkeypatch.setenv("NINELIVES_SIGNING_KEY", "77" * 32)
    result = run("signing-key", "--rotate")
    assert (result.exit_code, folder.signing_key()) == (1, key) and "is not the one in use" in result.stderr
