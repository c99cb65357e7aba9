import gzip
import json
from types import SimpleNamespace

import pytest

from ninelives.service.accounts.accounts import Role
from ninelives.service.api.app import create_app
from tests.storage import world
from tests.support.http_games import Match
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def played(service):
    """One player's games: five finished, one cancelled, one running."""
    player, other = service.players(2)
    finished = [Match.started([player, other]).concede_to(0) for _ in range(5)]
    cancelled, running = Match.lobby([player]), Match.started([player, other])
    service.key("operator").post(f"{cancelled.path}/cancel")
    return SimpleNamespace(player=player, finished=finished[::-1], cancelled=cancelled, running=running)


def lines_of(content):
    return [json.loads(line) for line in content.splitlines()]


def test_staff_list_games_by_player_status_and_time_with_cursors(service, played):
    auditor, ids = service.key("auditor"), [match.id for match in played.finished]

    def listed(**query):
        found, cursor = [], {}
        while cursor is not None:
            page = auditor.get("/v1/games", player_id=played.player.id, limit=2, **query, **cursor)
            found += [each["id"] for each in page["items"]]
            cursor = page["next_cursor"] and {"cursor": page["next_cursor"]}
        return found

    wait_until(lambda: listed() == [played.cancelled.id, played.running.id, *ids])
    assert listed(status="finished") == ids
    assert listed(status="playing,cancelled") == [played.cancelled.id, played.running.id]
    ended_ms = [match.events()[-1]["at_ms"] for match in played.finished]
    assert listed(status="finished", since_ms=ended_ms[3], until_ms=ended_ms[0]) == ids[1:4]


def test_records_stream_as_ndjson_and_never_include_a_running_game(service, played):
    auditor = service.key("auditor", live=True)
    response = auditor.send("GET", "/v1/records", player_id=played.player.id)
    assert response.headers["Content-Type"] == "application/x-ndjson"
    assert lines_of(response.content) == [match.record() for match in (played.cancelled, *played.finished)]
    cancelled = auditor.send("GET", "/v1/records", player_id=played.player.id, status="cancelled")
    assert lines_of(cancelled.content) == [played.cancelled.record()]
    assert auditor.refused("GET", "/v1/records", status="playing")["code"] == "invalid_request"


def test_an_export_has_cancelled_games_too_and_verifies_as_it_is(service, played, tmp_path):
    export = tmp_path / "games.ndjson.gz"
    done = service.run("export", export, "--player", played.player.id, "--since", "2020-01-01")
    assert (done.returncode, done.stdout) == (0, "")
    assert "6/6" in done.stderr
    assert lines_of(gzip.decompress(export.read_bytes())) == [
        match.record() for match in (played.cancelled, *played.finished)
    ]

    verified = service.run("verify", export)
    assert (verified.returncode, "6 sound" in verified.stdout) == (0, True)
    assert service.wired.signer.public_key in verified.stdout


def test_an_export_is_complete_with_no_worker_running(redis, stack):
    wired = world.context(stack, redis.url)
    http, players, ids = create_app(wired).test_client(), world.sign_up(wired, 2), []
    headers = {"Authorization": f"Bearer {wired.players.create_key(Role.AUDITOR, None)[1]}"}
    for _ in range(2):
        ids.insert(0, world.conceded(wired, players))
        assert [each["game_id"] for each in lines_of(http.get("/v1/records", headers=headers).data)] == ids


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["missing/games.ndjson"], "Cannot write"), (["x", "--since", "soon"], "2026-12-25")],
)
def test_a_bad_export_names_the_cause(service, arguments, words):
    done = service.run("export", *arguments)
    assert done.returncode != 0
    assert words in done.stderr and "Traceback" not in done.stderr
