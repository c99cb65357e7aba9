"""Whatever text the service accepts, a backup and a restore give the same store."""

import gzip
import io
import json
from collections import Counter
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from ninelives.events.canonical import canonical
from ninelives.service.accounts.accounts import Role
from ninelives.service.api.app import create_app
from ninelives.service.backup.restore import check_backup
from ninelives.service.moderation.reports import Report
from tests.storage import world
from tests.storage.test_backup import backup_of, restore_into
from tests.support.http_games import UNHURRIED

AWKWARD = ',{}[]"\\\n\r\x00\x1a\x85\u2028\ufeff🙀e\u0308'
TEXTS = st.text(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), min_size=1, max_size=30)


def write_everywhere(wired, text):
    """Offers the text to every field that is stored, and counts the fields that took it."""
    http, taken = create_app(wired).test_client(), Counter()
    app, app_token = wired.players.create_key(Role.APP, None)
    staff = wired.players.create_key(Role.OPERATOR, None)[1]
    users = [
        wired.players.create_for_app(app, uuid4().hex, "User", world.unkeyed(wired))[0] for _ in range(2)
    ]
    token, other_id = wired.players.issue_token(users[0], None)[1], users[1].id
    game = f"/v1/games/{world.conceded(wired, users)}"

    def send(field, caller, path, body, method="POST"):
        headers = {"Authorization": f"Bearer {caller}", "Content-Type": "application/json"}
        response = http.open(path, method=method, data=json.dumps(body), headers=headers)
        assert response.status_code in (200, 201, 400, 422), (field, response.text)
        taken[field] += response.status_code < 400
        return response.json.get("id")

    send("name", token, "/v1/me", {"name": text}, "PATCH")
    send("token", token, "/v1/me/tokens", {"name": text})
    send("external id", app_token, "/v1/app/players", {"name": "User", "external_id": text})
    send("webhook", app_token, "/v1/app/webhooks", {"url": f"http://127.0.0.1:9/{text}"})
    send("tournament", token, "/v1/tournaments", {"name": text, "rounds": 1, "table_size": 2})
    table = {"player_ids": [each.id for each in users], "options": UNHURRIED, "label": text}
    send("label", app_token, "/v1/app/games", table)
    verdict = {"outcome": "upheld", "note": text}
    if dispute_id := send("dispute", token, f"{game}/disputes", {"seq": 2, "reason": text}):
        send("ruling", staff, f"{game}/disputes/{dispute_id}/ruling", verdict)
    if report_id := send("report", token, "/v1/reports", {"player_id": other_id, "reason": text}):
        send("closing", staff, f"/v1/reports/{report_id}/close", verdict)
    send("renaming", staff, f"/v1/players/{other_id}", {"name": text, "reason": text}, "PATCH")
    send("suspension", staff, f"/v1/players/{other_id}/suspend", {"reason": text})
    return taken


def lines_of(file):
    """Less the header and the trailer, which hold the time."""
    return sorted(canonical(json.loads(line)) for line in file.getvalue().splitlines()[1:-1])


@pytest.mark.slow
@pytest.mark.ci
def test_any_accepted_text_comes_back(new_store, stack):
    servers, taken = [new_store() for _ in range(2)], Counter()

    @settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(TEXTS)
    @example("plain")
    @example("half a pair \ud800")
    @example("," * 2_000)
    def comes_back(text):
        for each in servers:
            each.store.topology.primaries()[0].ask("FLUSHALL")
        source, restored = (
            world.context(stack, each.settings.redis_url, rate_limits="off", webhooks_allow_private="on")
            for each in servers
        )
        taken.update(write_everywhere(source, text))
        restore_into(restored, file := backup_of(source))
        assert check_backup(file).omitted == []
        assert world.all_games(restored) == world.all_games(source)
        assert world.all_accounts(restored) == world.all_accounts(source)
        assert lines_of(backup_of(restored)) == lines_of(file)

    comes_back()
    assert len(+taken) == 12, taken


def test_a_backup_that_is_nearly_all_commas_restores(new_store):
    source = new_store()
    reporter, reported = world.sign_up(source, 2)
    for number in range(1_300):
        source.reports.put(Report(f"{number:020x}", None, reporter.id, reported.id, None, "," * 2_000, 1))
    packed = io.BytesIO(gzip.compress(backup_of(source).getvalue()))
    assert check_backup(packed).counts["report"] == 1_300
    assert len(dict(restore_into(new_store(), packed).reports.every())) == 1_300
