from itertools import pairwise

import pytest

from ninelives.projections.feed_payload import unpack_payload
from ninelives.service.wiring import Services
from tests.faults.staging import AlwaysUp
from tests.ledger.feeds import feed_entries
from tests.support.http_games import Match, at_once, types_of
from tests.support.waiting import wait_until

HURRIED = {"nope_ms": 100, "turn_ms": 100, "choice_ms": 100}


def left_to_the_workers(service, match, condition):
    """Watches the store, since a read through the API would apply an overdue timeout itself."""
    wait_until(lambda: condition(service.wired.games.get(match.id).state), timeout_s=120)


@pytest.mark.slow
def test_games_whose_clients_all_vanish_end_by_themselves(service):
    matches = at_once(
        *(lambda seats=seats: Match.started(service.players(seats), **HURRIED) for seats in (2, 3, 4, 5))
    )
    for match in matches:
        left_to_the_workers(service, match, lambda state: state.over)
        events = match.record()["events"]
        assert sum(event["data"].get("by") == "deadline" for event in events) >= 3
        assert "player_went_away" in types_of(events)
        assert events[-1]["type"] == "game_finished"
        assert match.players[0].get(f"{match.path}/verdict")["sound"]


@pytest.mark.slow
def test_no_deadline_fires_early(new_service):
    """A timeout's own `at_ms` is never before its deadline, so this asks when Redis took its feed line."""
    service = new_service(workers=0, partitions=1)
    match = Match.started(service.players(2), **HURRIED)
    timers = service.wired.deadlines

    def over():
        # Far more often than a worker would, and so at every moment before each deadline.
        timers.work([[match.id]])
        return service.wired.games.get(match.id).state.over

    wait_until(over, timeout_s=120)
    lines = [(line.at_ms, unpack_payload(line.payload).summary) for line in feed_entries(service.wired)]
    margins = [at_ms - before.prompt[2] for (_, before), (at_ms, _) in pairwise(lines) if before.prompt]
    assert len(margins) >= 3 and min(margins) >= 0


def test_redis_refuses_a_timeout_that_a_process_sends_early(service):
    hasty = Services(service.wired.settings, availability=AlwaysUp())
    match = Match.started(service.players(2))
    game = hasty.games.get(match.id)
    assert hasty.games.timeouts.apply(hasty.games, game) is None
    assert match.view()["version"] == game.state.version
    hasty.store.close()


def test_a_worker_closes_a_nope_window_and_then_answers_the_favor(service):
    match = Match.dealt(service.players(2), {0: "favor"}, nope_ms=150, choice_ms=150, early_close=False)
    window = match.act(0, "play", cards=["favor"], target=1)["view"]["prompt"]
    assert window["waiting_for"] == []
    left_to_the_workers(service, match, lambda state: state.prompt.kind == "turn")

    events = [each for each in match.events(after=window["id"]) if each["type"] != "prompt_extended"]
    closed, asked, given, _ = events
    assert types_of(events) == ["nope_window_closed", "favor_asked", "card_given", "turn_opened"]
    assert (closed["data"]["by"], given["data"]["by"]) == ("deadline", "deadline")
    assert asked["data"]["deadline_ms"] == asked["at_ms"] + 150
    assert [player["cards"] for player in match.view()["players"]] == [8, 7]
