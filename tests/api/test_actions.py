import random

from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until


def test_the_reply_holds_every_event_after_the_answered_prompt(service):
    match = Match.dealt(service.players(3), {0: "skip"})
    window = match.act(0, "play", cards=["skip"])["view"]["prompt"]["id"]
    match.act(1, "allow")
    update = match.act(2, "allow")
    assert types_of(update["events"]) == ["play_allowed", "play_allowed", "nope_window_closed", "turn_opened"]
    assert update["events"][0]["seq"] == window + 1
    assert update["events"][1]["data"] == {"seat": 2, "prompt": window, "by": "player", "think_ms": None}


def test_the_same_answer_is_a_replay_however_much_later_and_on_any_process(service):
    match = Match.started(service.players(2))
    prompt = match.view()["prompt"]["id"]
    assert "Idempotent-Replayed" not in match.send(0, "draw", prompt).headers
    version = match.play_out(random.Random(3))["version"]

    for web in service.webs:
        again = (
            match.players[0].on(web).send("POST", f"{match.path}/actions", {"type": "draw", "prompt": prompt})
        )
        assert (again.status_code, again.headers["Idempotent-Replayed"]) == (200, "true")
        assert (again.json()["events"][0]["seq"], again.json()["view"]["version"]) == (prompt + 1, version)
    assert match.record()["annex"]["events"] == []


def test_a_different_answer_to_an_answered_prompt_is_stale(service):
    match = Match.dealt(service.players(3), {0: "skip", 1: "nope"})
    turn = match.view()["prompt"]["id"]
    match.act(0, "play", cards=["skip"])
    version = match.act(1, "allow")["view"]["version"]

    for response in (match.send(0, "draw", turn), match.send(1, "nope"), match.send(0, "draw", 9999)):
        problem = response.json()
        assert (problem["status"], problem["code"]) == (409, "stale_prompt")
        assert problem["update"]["view"]["version"] == version


def test_an_answer_after_its_deadline_is_too_late_and_keeps_its_card(service):
    match = Match.dealt(service.players(2), {0: "skip", 1: "nope"}, nope_ms=100)
    window = match.act(0, "play", cards=["skip"])["view"]["prompt"]
    wait_until(lambda: match.view(1)["server_time_ms"] > window["deadline_ms"] + 50)

    problem = match.send(1, "nope", window["id"]).json()
    assert (problem["status"], problem["code"]) == (409, "too_late")
    assert problem["late_by_ms"] >= 50
    assert "nope" in problem["update"]["view"]["you"]["hand"]


def test_an_action_that_is_not_on_offer_names_the_rule_and_changes_nothing(service):
    match = Match.started(service.players(2))
    before = match.view()
    for seat, action, words in [
        (1, {"type": "draw"}, "is for seat 0"),
        (0, {"type": "play", "cards": ["defuse"]}, "cannot be played alone"),
        (0, {"type": "allow"}, "answered with play or draw"),
    ]:
        problem = match.send(seat, **action).json()
        assert (problem["status"], problem["code"]) == (422, "illegal_action")
        assert words in problem["detail"]
    assert match.view() | {"server_time_ms": 0} == before | {"server_time_ms": 0}


def test_a_process_whose_cache_is_behind_neither_refuses_nor_shows_the_past(service):
    first, second = service.webs
    match = Match.started([player.on(first) for player in service.players(2)])
    view, rng = match.view(), random.Random(4)
    for _ in range(15):
        if view["status"] == "playing":
            match.players = [
                player.on(second if player.url == first.url else first) for player in match.players
            ]
            view = match.move(view, rng)["view"]
            assert {match.players[0].on(web).get(match.path)["version"] for web in service.webs} == {
                view["version"]
            }


def test_a_cursor_beyond_the_log_or_on_another_event_is_history_changed(service):
    match = Match.started(service.players(2))
    events, player = match.events(), match.players[0]
    assert match.events(after=2, after_hash=events[1]["hash"]) == events[2:]
    assert match.events(after=len(events)) == []
    for cursor in ({"after": len(events) + 1}, {"after": 2, "after_hash": events[0]["hash"]}):
        assert player.refused("GET", f"{match.path}/events", **cursor)["code"] == "history_changed"
