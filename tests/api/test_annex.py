from ninelives.service.games.annex import MAX_OTHER_REFUSALS
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until


def annex_of(match, viewer):
    return viewer.get(f"{match.path}/annex")


def test_a_late_nope_is_kept_as_evidence_and_hidden_from_the_others_until_the_end(service):
    match = Match.dealt(service.players(2), {0: "skip", 1: "nope"}, nope_ms=100)
    window = match.act(0, "play", cards=["skip"])["view"]["prompt"]
    wait_until(lambda: match.view()["prompt"]["id"] != window["id"])
    problem = match.send(1, "nope", window["id"]).json()
    match.send(1, "nope", window["id"])

    assert annex_of(match, match.players[0]) == {"events": [], "receipt": None, "staff": []}
    (own,) = annex_of(match, match.players[1])["events"]
    assert (own["data"]["code"], own["data"]["late_by_ms"]) == ("too_late", problem["late_by_ms"])
    assert own["secret"]["data"]["action"]["type"] == "nope"

    match.concede_to(0)
    (kept,) = match.record()["annex"]["events"]
    assert (kept["data"], kept["secret"]) == (own["data"], own["secret"])
    assert annex_of(match, match.players[0])["events"] == [kept]


def test_a_seat_cannot_count_the_refusals_of_others(service):
    match = Match.started(service.players(2))
    match.send(1, "nope")
    match.send(0, "allow")
    annex = annex_of(match, match.players[0])
    assert [(each["seq"], each["hash"], each["data"]["code"]) for each in annex["events"]] == [
        (None, None, "illegal_action")
    ]
    assert annex["receipt"] is None


def test_refusals_are_bounded_for_each_seat_and_never_crowd_out_a_nope(service):
    match = Match.started(service.players(2))
    for prompt in range(1_000, 1_005 + MAX_OTHER_REFUSALS):
        assert match.send(1, "allow", prompt).json()["code"] == "stale_prompt"
    match.send(1, "nope", 1_000)
    match.send(0, "allow", 1_000)
    match.concede_to(0)
    kept = [
        (each["data"]["seat"], each["secret"]["data"]["action"]["type"])
        for each in match.record()["annex"]["events"]
    ]
    assert kept == [(1, "allow")] * MAX_OTHER_REFUSALS + [(1, "nope"), (0, "allow")]


def test_players_see_afterwards_who_looked_at_their_cards_and_when(service):
    match, auditor = Match.started(service.players(2)), service.key("auditor", live=True, name="Night desk")
    version = match.view()["version"]
    assert auditor.get(match.path)["you"] is None
    auditor.get(f"{match.path}/events")
    assert auditor.get(match.path, seat=1)["you"] == match.view(1)["you"]
    auditor.get(f"{match.path}/events", reveal="all")
    assert annex_of(match, match.players[1])["events"] == []

    ended_ms = match.concede_to(0).events()[-1]["at_ms"]
    auditor.get(match.path, reveal="all")
    annex = annex_of(match, match.players[1])
    assert types_of(annex["events"]) == ["secrets_read"] * 2
    assert [each["data"] for each in annex["events"]] == [
        {"game_seq": version, "staff_id": auditor.id, "seq": version, "seat": seat} for seat in (1, None)
    ]
    assert annex["events"][-1]["at_ms"] <= ended_ms + 5
    assert annex["staff"] == [{"id": auditor.id, "name": "Night desk"}]
    assert auditor.get(f"{match.path}/verdict")["sound"]
