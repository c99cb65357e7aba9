"""With no worker, the log's deadlines still decide, and it is not an outage."""

import pytest

from ninelives.service.audit.verifier import verify
from tests.faults.ledger import deadlines_met
from tests.faults.staging import now_ms
from tests.support.http_games import Match
from tests.support.processes import running_service
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def workerless(tmp_path_factory):
    with running_service(tmp_path_factory.mktemp("no-worker"), workers=0) as service:
        # Deadlines in the first second after a start count as falling in an outage.
        ready_ms = now_ms()
        wait_until(lambda: now_ms() > ready_ms + 1_000)
        yield service


def overdue_by(service, late_ms):
    match = Match.started(service.players(2), turn_ms=300, grace_ms=0)
    prompt = service.wired.games.get(match.id).state.prompt
    wait_until(lambda: now_ms() > prompt.deadline_ms + late_ms)
    assert service.wired.games.get(match.id).state.prompt == prompt
    return match, prompt


def assert_timed_out(event, prompt):
    assert (event["type"], event["data"]["by"], event["data"]["prompt"]) == (
        "card_drawn",
        "deadline",
        prompt.id,
    )
    assert event["at_ms"] >= prompt.deadline_ms


def test_a_late_action_is_too_late(workerless):
    match, prompt = overdue_by(workerless, 50)
    problem = match.send(0, "draw", prompt.id).json()
    assert (problem["code"], problem["late_by_ms"] > 0) == ("too_late", True)
    assert_timed_out(problem["update"]["events"][0], prompt)


def test_a_read_applies_one_overdue_timeout_and_they_do_not_cascade(workerless):
    match, prompt = overdue_by(workerless, 1_000)
    events = match.events(after=prompt.id)
    assert_timed_out(events[0], prompt)
    assert len(list(deadlines_met(match.events()[: events[-1]["seq"]]))) == 1


def test_a_long_poll_applies_the_timeout_that_it_waits_for(workerless):
    match, prompt = overdue_by(workerless, -300)
    assert_timed_out(match.events(after=prompt.id, wait_ms=30_000)[0], prompt)


def test_a_game_with_timeouts_is_played_to_its_end_and_verifies(workerless):
    match, _ = overdue_by(workerless, 600)
    while (view := match.view())["status"] == "playing":
        seat, placing = view["turn"]["seat"], view["prompt"]["kind"] == "place_kitten"
        kind, fields = ("place_kitten", {"position": 0}) if placing else ("draw", {})
        assert match.send(seat, kind, view["prompt"]["id"], **fields).status_code in (200, 409)
    record = match.record()
    assert verify(record, workerless.wired.keyring.public_keys()).sound
    assert list(deadlines_met(record["events"]))
