from tests.support.http_games import Match, at_once, types_of
from tests.support.waiting import wait_until

HURRIED = {"nope_ms": 100, "turn_ms": 100, "choice_ms": 100}


def left_to_the_workers(service, match, condition):
    """Watches the store, since a read through the API would apply an overdue timeout itself."""
    wait_until(lambda: condition(service.wired.games.get(match.id).state), timeout_s=120)


def test_games_whose_clients_all_vanish_end_by_themselves_and_no_deadline_fires_early(service):
    matches = at_once(
        *(lambda seats=seats: Match.started(service.players(seats), **HURRIED) for seats in (2, 3, 4, 5))
    )
    for match in matches:
        left_to_the_workers(service, match, lambda state: state.over)
        events, timeouts, deadline_ms = match.record()["events"], 0, None
        for event in events:
            if event["data"].get("by") == "deadline":
                timeouts += 1
                assert event["at_ms"] >= deadline_ms
            deadline_ms = event["data"].get("deadline_ms", deadline_ms)
        assert timeouts >= 3
        assert "player_went_away" in types_of(events)
        assert events[-1]["type"] == "game_finished"
        assert match.players[0].get(f"{match.path}/verdict")["sound"]


def test_a_worker_closes_a_nope_window_and_then_answers_the_favor(service):
    match = Match.dealt(service.players(2), {0: "favor"}, nope_ms=150, choice_ms=150, early_close=False)
    window = match.act(0, "play", cards=["favor"], target=1)["view"]["prompt"]
    assert window["waiting_for"] == []
    left_to_the_workers(service, match, lambda state: state.prompt.kind == "turn")

    events = [each for each in match.events(after=window["id"]) if each["type"] != "prompt_extended"]
    closed, asked, given, _ = events
    assert types_of(events) == ["nope_window_closed", "favor_asked", "card_given", "turn_opened"]
    assert (closed["data"]["by"], given["data"]["by"]) == ("deadline", "deadline")
    assert closed["at_ms"] >= window["deadline_ms"]
    assert asked["data"]["deadline_ms"] == asked["at_ms"] + 150
    assert [player["cards"] for player in match.view()["players"]] == [8, 7]
