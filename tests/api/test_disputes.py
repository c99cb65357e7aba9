import pytest

from ninelives.service.disputes.disputes import MAX_DISPUTES_EACH
from tests.clients.steps import every_item
from tests.support.http_games import Match
from tests.support.waiting import wait_until

REASON = "I Noped in time <b>\x1b[31m\n🙀"


@pytest.fixture
def disputed(service):
    """Seat 1 Noped too late, and disputes the closing of the window. The game goes on."""
    match = Match.dealt(service.players(2), {0: "skip", 1: "nope"}, nope_ms=100)
    match.window = match.act(0, "play", cards=["skip"])["view"]["prompt"]["id"]
    wait_until(lambda: match.view()["prompt"]["id"] != match.window)
    match.late_by_ms = match.send(1, "nope", match.window).json()["late_by_ms"]
    match.send(0, "allow", match.window)
    closed = next(each for each in match.events() if each["type"] == "nope_window_closed")
    match.dispute = match.players[1].post(f"{match.path}/disputes", {"seq": closed["seq"], "reason": REASON})
    match.report = f"{match.path}/disputes/{match.dispute['id']}"
    return match


def listed(staff, status):
    return [each["id"] for each in every_item(staff, "/v1/disputes", status=status)]


def test_the_report_answers_i_noped_in_time(service, disputed):
    disputed.concede_to(0)
    report = service.key("auditor").get(disputed.report)
    assert report["dispute"] == disputed.dispute
    assert (report["dispute"]["reason"], report["dispute"]["status"]) == (REASON, "open")
    assert report["verdict"]["sound"]
    assert {"type": "nope", "prompt": disputed.window} in [
        offer["body"] for offer in report["view_before"]["you"]["actions"]
    ]
    (refused,) = report["refused_actions"]
    assert report["prompt"]["id"] == disputed.window
    assert refused["data"]["received_ms"] - report["prompt"]["deadline_ms"] == disputed.late_by_ms


def test_any_event_of_the_play_brings_up_the_window_and_its_deadline(disputed):
    player = disputed.players[1]
    for event in disputed.events(after=disputed.window - 2):
        dispute = player.post(f"{disputed.path}/disputes", {"seq": event["seq"], "reason": "r"})
        report = player.get(f"{disputed.path}/disputes/{dispute['id']}")
        assert (report["prompt"]["id"], len(report["refused_actions"])) == (disputed.window, 1)


def test_while_the_game_runs_a_report_shows_each_reader_only_what_they_may_see(service, disputed):
    own = disputed.players[1].get(disputed.report)
    assert own["view"]["you"]["seat"] == 1
    assert [each["data"]["seat"] for each in own["refused_actions"]] == [1]
    assert own["verdict"]["sound"]
    assert disputed.players[0].get(f"{disputed.path}/disputes")["items"] == []

    withheld = service.key("auditor").get(disputed.report)
    assert (withheld["secrets_withheld"], withheld["view"]["you"], withheld["refused_actions"]) == (
        True,
        None,
        None,
    )
    live = service.key("auditor", live=True)
    assert live.get(disputed.report)["refused_actions"][0]["data"] == own["refused_actions"][0]["data"]
    reads = [
        each["data"]
        for each in disputed.concede_to(0).record()["annex"]["events"]
        if each["type"] == "secrets_read"
    ]
    assert [(each["staff_id"], each["seat"]) for each in reads] == [(live.id, 1)]


def test_disputing_a_hidden_event_does_not_reveal_it(service):
    match = Match.started(service.players(2))
    for event in match.events(1):
        dispute = match.players[1].post(f"{match.path}/disputes", {"seq": event["seq"], "reason": "Rigged"})
        report = match.players[1].get(f"{match.path}/disputes/{dispute['id']}")
        assert report["event"] == event
        assert report["view"]["revealed"] is None


def test_a_ruling_is_final_can_void_the_result_and_rewrites_nothing(service, disputed):
    arbiter, ruling = (
        service.key("auditor", name="Arbiter"),
        {"outcome": "upheld", "note": "The clock was off.", "void": True},
    )
    assert arbiter.refused("POST", f"{disputed.report}/ruling", ruling)["code"] == "not_over"
    before = disputed.concede_to(0).record()
    wait_until(lambda: disputed.dispute["id"] in listed(arbiter, "open"))
    assert [disputed.view(seat)["voided"] for seat in (0, 1)] == [False, False]

    ruled = arbiter.post(f"{disputed.report}/ruling", ruling)
    assert (ruled["status"], ruled["ruling"]["note"], ruled["ruling"]["staff_name"]) == (
        "upheld",
        ruling["note"],
        "Arbiter",
    )
    assert arbiter.post(f"{disputed.report}/ruling", ruling) == ruled
    assert (
        arbiter.refused("POST", f"{disputed.report}/ruling", {"outcome": "rejected", "note": "No."})["code"]
        == "already_ruled"
    )

    after = disputed.record()
    assert (after["events"], after["receipt"], after["voided"]) == (before["events"], before["receipt"], True)
    assert [disputed.view(seat)["voided"] for seat in (0, 1)] == [True, True]
    assert "Noped" not in str(after) and "clock" not in str(after)
    assert arbiter.get(f"{disputed.path}/verdict")["sound"]
    wait_until(lambda: disputed.dispute["id"] in listed(arbiter, "ruled"))
    assert disputed.dispute["id"] not in listed(arbiter, "open")


def test_disputes_are_bounded_and_name_a_real_event(service):
    match = Match.started(service.players(2))
    player, path = match.players[0], f"{match.path}/disputes"
    for body in ({"seq": 99, "reason": "r"}, {"seq": 1, "reason": ""}, {"seq": 1, "reason": "r" * 2_001}):
        assert player.refused("POST", path, body)["code"] == "invalid_request"
    for number in range(MAX_DISPUTES_EACH):
        player.post(path, {"seq": 1, "reason": str(number)})
    assert player.refused("POST", path, {"seq": 1, "reason": "r"})["code"] == "limit_reached"


def test_a_pause_stops_the_clock_and_a_resume_starts_it_again(service):
    match, staff = Match.started(service.players(2), turn_ms=500, grace_ms=0), service.key("auditor")
    update = staff.post(f"{match.path}/pause")
    paused, prompt = update["events"][-1], update["view"]["prompt"]["id"]
    wait_until(lambda: match.view()["server_time_ms"] > paused["at_ms"] + 600)

    view = match.view()
    assert (view["status"], view["version"], view["you"]["actions"]) == ("paused", paused["seq"], [])
    assert staff.post(f"{match.path}/resume")["view"]["prompt"]["id"] == prompt
    wait_until(lambda: match.view()["prompt"]["id"] != prompt)
    assert staff.get(f"{match.concede_to(0).path}/verdict")["pauses"] == [paused["seq"]]
