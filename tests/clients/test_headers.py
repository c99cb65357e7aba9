import pytest

from tests.support.http_games import Match
from tests.support.waiting import wait_until

OURS, THEIRS = {"Origin": "https://app.example"}, {"Origin": "https://other.example"}


def test_a_view_is_a_304_on_any_process_until_what_its_viewer_sees_changes(service):
    match = Match.started(service.players(2))
    player, other = match.players

    def status(viewer, tag):
        return viewer.send("GET", match.path, headers={"If-None-Match": tag}).status_code

    tag = player.send("GET", match.path).headers["ETag"]
    assert tag.startswith('W/"')
    same = player.on(service.webs[1]).send("GET", match.path, headers={"If-None-Match": f'"old", {tag}'})
    assert (same.status_code, same.content, same.headers["ETag"]) == (304, b"", tag)
    assert (status(other, tag), status(service.player(), "*")) == (200, 404)
    player.patch("/v1/me", {"name": "Renamed"})
    assert status(player, tag) == 200
    tag = player.send("GET", match.path).headers["ETag"]
    match.act(0, "draw")
    assert status(player, tag) == 200


@pytest.mark.parametrize(
    ("accepted", "encoding"), [("br, gzip", "gzip"), ("gzip;q=0", None), ("identity", None)]
)
def test_large_replies_are_gzipped_for_those_who_take_it(service, accepted, encoding):
    match, headers = Match.started(service.players(5)), {"Accept-Encoding": accepted}
    large = match.players[0].send("GET", f"{match.path}/events", headers=headers)
    assert (large.headers.get("Content-Encoding"), large.headers["Vary"]) == (encoding, "Accept-Encoding")
    assert large.json()["events"] == match.events()
    assert "Content-Encoding" not in match.players[0].send("GET", "/v1/me", headers=headers).headers


def test_cors_is_for_the_origins_in_the_setting_alone(service, tight):
    wanted = "authorization, idempotency-key"
    asks = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": f"{wanted}, x-other"}
    preflight = tight.client().send("OPTIONS", "/v1/games", headers=OURS | asks)
    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Origin"]) == (204, OURS["Origin"])
    assert preflight.headers["Access-Control-Allow-Headers"] == wanted
    refusal = tight.client().send("GET", "/v1/me", headers=OURS)
    assert refusal.headers["Access-Control-Allow-Origin"] == OURS["Origin"]
    assert "Retry-After" in refusal.headers["Access-Control-Expose-Headers"]
    for method in ("OPTIONS", "GET"):
        stranger = tight.client().send(method, "/healthz", headers=THEIRS)
        assert "Origin" in stranger.headers["Vary"]
        assert "Access-Control-Allow-Origin" not in stranger.headers
        assert (
            "Access-Control-Allow-Origin"
            not in service.client().send(method, "/healthz", headers=OURS).headers
        )


def test_a_request_id_is_in_the_header_the_problem_and_the_log(tight):
    def id_of(**headers):
        response = tight.client().send("GET", "/v1/me", headers=headers)
        assert response.json()["request_id"] == response.headers["X-Request-Id"]
        return response.headers["X-Request-Id"]

    made = id_of()
    assert made != id_of()
    wait_until(lambda: made in tight.logs(), "the access log")
    assert id_of(**{"X-Request-Id": "phone-7:42"}) == "phone-7:42"
    for unfit in ('" forged', "x" * 65):
        assert len(id_of(**{"X-Request-Id": unfit})) == 16
