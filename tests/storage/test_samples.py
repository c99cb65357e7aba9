"""A backup, an archive and the raw keys of a store, as earlier releases wrote them, still open."""

import json
import shutil

import pytest

from ninelives.projections.stored.game_lists import GameFilter
from ninelives.projections.stored.model import Paging
from ninelives.service.accounts import players
from ninelives.service.audit.saved_files import keys_in
from ninelives.service.audit.verifier import verify
from ninelives.service.backup.restore import check_backup
from ninelives.service.cli.verify import verify as verify_command
from ninelives.service.leagues.tournaments.audit import audit
from ninelives.service.processes.preflight import check_store
from tests.audit.records import run
from tests.storage import in_play, world, world_1_1
from tests.storage.samples import SETS, raw_commands, write
from tests.support.processes import clean_environ, ninelives


@pytest.fixture(
    scope="module",
    params=[*SETS, pytest.param(None, marks=pytest.mark.slow)],
    ids=lambda folder: folder.name if folder else "written now",
)
def folder(request, tmp_path_factory):
    """Each stored set, and the one that would be stored if this were a release."""
    if request.param:
        return request.param
    write(fresh := tmp_path_factory.mktemp("samples") / "set")
    return fresh


def assert_holds_the_world(wired, folder):
    made = json.loads((folder / "world.json").read_text())
    games, ids = made["games"], made["ids"]
    later = made.get("1.1", {"keys": {}, "games": []})
    for name, game_id in games.items():
        stored = wired.log.load(game_id)
        assert stored.receipt["hash"] == made["heads"][name]
        assert verify(stored.record, made["signing_keys"], running=name not in world.OVER).sound
    callers = {name: wired.accounts.authenticate(token) for name, token in made["tokens"].items()}
    assert {name for name, caller in callers.items() if not caller} == {"revoked", "Erased"}
    ann, auditor, app, user = (callers[name].account for name in ("Ann", "auditor", "app", "user"))
    assert (ann.name, auditor.role, auditor.live, user.app_id) == ("Ann", "auditor", True, app.app_id)
    assert {each.id for each in wired.accounts.key_accounts() if each.name != "Floor"} == {
        *(ids[name] for name in ("operator", "app", "auditor", "revoked")),
        *later["keys"].values(),
    }
    assert wired.players.app_users.get(players.app_user(user)) == user.id
    assert [each.secret for each in wired.webhooks.of(app.app_id).values()] == ["whsec_c2VjcmV0"]
    assert wired.seating.invites.get(made["invite_code"]) == games["lobby"]
    ruled = wired.disputes.disputes_of(auditor, games["disputed"])[-1]
    assert (ruled["reason"], ruled["ruling"]["note"], ruled["ruling"]["voided"]) == (
        world.REASON,
        world.NOTE,
        True,
    )
    wired.projector.catch_up()
    places = wired.game_lists.summaries([games["played"]])[games["played"]]
    shown = wired.updates.update_for(ann, wired.games.get(games["played"]))["view"]
    assert (sorted(each["place"] for each in shown["players"]), places.place_of(shown["winner"])) == (
        [1, 2],
        1,
    )
    assert made["statistics"].items() <= wired.standings.tally(ann.id)._asdict().items()
    assert set(dict(wired.game_lists.games(GameFilter(), Paging(None, 100)).items)) == {
        *games.values(),
        *later["games"],
        *made.get("in_play", {"heads": ()})["heads"],
    }
    if "1.1" in made:
        world_1_1.assert_holds(wired, later, made["signing_keys"])

    wired.heartbeats.beat()
    assert wired.playing.concede(ann, games["running"], wired.clock.now_ms()).state.winner == 1
    assert verify(wired.log.load(games["running"]).record, wired.keyring.public_keys()).sound


def test_the_backup_restores(folder, new_store):
    wired = new_store(signing_key="22" * 32)
    with (folder / "backup.ndjson.gz").open("rb") as file:
        assert wired.restore.restore(file, check_backup(file)) == []
    assert_holds_the_world(wired, folder)


def test_the_raw_keys_and_their_archive_are_a_working_store(folder, redis, stack, tmp_path):
    for command in raw_commands(folder):
        redis.ask(*command)
    wired = world.context(
        stack, redis.url, archive_url=shutil.copytree(folder / "archive", tmp_path / "archive")
    )
    check_store(wired.store, wired.meta)
    # Notices are in no backup.
    if later := json.loads((folder / "world.json").read_text()).get("1.1"):
        assert world_1_1.notices(wired, later["players"][0]) == later["notices"] != []
    assert_holds_the_world(wired, folder)


@pytest.mark.slow
@pytest.mark.parametrize("kept_as", [pytest.param("raw keys", marks=pytest.mark.ci), "backup"])
def test_running_games_and_a_running_tournament_play_on(kept_as, redis, new_service, tmp_path):
    folder = SETS[0].with_name("1.1.0")
    archive = shutil.copytree(folder / "archive", tmp_path / "archive")
    if kept_as == "backup":
        environ = clean_environ(REDIS_URL=redis.url, NINELIVES_ARCHIVE_URL=archive)
        # Release 1.1 answers no roll call, so the operator has to say that the original is gone.
        for command in (("restore", folder / "backup.ndjson.gz"), ("ledger", "resume")):
            done = ninelives(*command, environ=environ)
            assert done.returncode == 0, done.stderr
    else:
        redis.node.exchange(list(map(tuple, raw_commands(folder))))
    service = new_service(redis_url=redis.url, archive_url=archive)
    in_play.assert_plays_on(service, json.loads((folder / "world.json").read_text())["in_play"])


def test_an_archived_game_verifies_as_it_is(folder):
    files = list((folder / "archive").rglob("*-*-*.json.gz"))
    [key] = json.loads((folder / "world.json").read_text())["signing_keys"].values()
    done = run(verify_command, *files, "--public-key", key)
    assert done.exit_code == 0, done.output


@pytest.mark.parametrize(
    "saved", [each / "saved" for each in SETS if (each / "saved").exists()], ids=lambda each: each.parent.name
)
def test_the_files_that_users_saved_still_verify(saved):
    keys, ledger = ("--keys", saved / "keys.json"), ("--ledger", saved / "ledger.ndjson.gz")
    for arguments in ((saved / "records.ndjson.gz", *ledger, "--complete"), (saved / "bundle.json",)):
        done = run(verify_command, *arguments, *keys)
        assert done.exit_code == 0, done.output
    found = audit(json.loads((saved / "tournament.json").read_text()), keys_in(str(keys[1])))
    assert (found.state.status, found.unchecked) == ("finished", [])
