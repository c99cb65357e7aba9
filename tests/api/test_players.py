import pytest

from tests.support.http_games import Match
from tests.support.waiting import wait_until


@pytest.mark.parametrize("name", ["A", "ليلى", "猫", "🙀" * 40, "👩‍👩‍👧", "<b>&amp;", "x" * 40])
def test_a_name_may_be_in_any_script(service, name):
    assert service.player(name).get("/v1/me")["name"] == name


@pytest.mark.parametrize("name", ["", "   ", "x" * 41, "a\nb", "\x1b[31m", "a\u202eb", "\u200b", 7, None])
def test_a_name_is_one_visible_line_of_at_most_40_characters(service, name):
    assert service.client().refused("POST", "/v1/players", {"name": name})["errors"][0]["pointer"] == "/name"


def test_a_new_name_shows_in_games_on_every_process(service):
    match = Match.started(service.players(2))
    assert match.view(1)["players"][0]["name"] == "Player 0"
    assert match.players[0].patch("/v1/me", {"name": "Renamed"})["name"] == "Renamed"
    assert match.view(0)["players"][0]["name"] == "Renamed"
    wait_until(lambda: match.view(1)["players"][0]["name"] == "Renamed")


def test_erasing_a_player_ends_their_tokens_and_name_and_leaves_their_games_whole(service):
    leaver, other = service.player("Erasable Name"), service.player(web=1)
    match = Match.started([other, leaver]).concede_to(0)
    tablet, record = service.client(leaver.post("/v1/me/tokens")["token"], web=1), match.record()
    tablet.get("/v1/me")

    leaver.delete("/v1/me")
    assert leaver.refused("GET", "/v1/me")["code"] == "unauthenticated"
    wait_until(lambda: tablet.send("GET", "/v1/me").status_code == 401)
    wait_until(lambda: match.view()["players"][1]["name"] is None)
    assert match.record() == record
    assert service.wired.accounts.fresh(leaver.id) is None


def test_each_device_has_a_token_that_can_be_revoked_alone(service):
    phone = service.player()
    phone.on(service.webs[1]).get("/v1/me")
    issued = phone.post("/v1/me/tokens", {"name": "Tablet"})
    tablet = service.client(issued["token"], web=1)
    assert tablet.get("/v1/me")["id"] == phone.id
    assert [(each["name"], each["current"]) for each in tablet.get("/v1/me/tokens")["items"]] == [
        (None, False),
        ("Tablet", True),
    ]

    service.player().delete(f"/v1/me/tokens/{issued['id']}")
    assert tablet.send("GET", "/v1/me").status_code == 200
    phone.delete(f"/v1/me/tokens/{issued['id']}")
    wait_until(lambda: tablet.send("GET", "/v1/me").status_code == 401)
    assert len(phone.get("/v1/me/tokens")["items"]) == 1


def test_no_token_reaches_the_disk(service):
    player = service.player("Written Down")
    keyed = player.post("/v1/me/tokens", headers={"Idempotency-Key": "k"})["token"]
    stored = b"".join(path.read_bytes() for path in (service.folder / "redis").rglob("*.aof"))
    assert b"Written Down" in stored
    for token in (player.token, keyed):
        assert token.rpartition("_")[2].encode() not in stored


def test_a_token_with_the_right_id_and_the_wrong_secret_is_refused(service):
    player = service.player()
    forged = player.token[:-1] + ("0" if player.token[-1] != "0" else "1")
    assert service.client(forged).refused("GET", "/v1/me")["code"] == "unauthenticated"
