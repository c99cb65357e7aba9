from contextlib import closing

import pytest

from ninelives.service.rules.commands import Create
from ninelives.service.settings import read_settings
from ninelives.service.wiring import Services
from tests.storage import world
from tests.support.http_games import Match, types_of
from tests.support.processes import variables
from tests.support.waiting import wait_until


def seated(view):
    return [player["player_id"] for player in view["players"]]


def test_a_new_game_is_private_with_five_seats_and_the_default_options(service):
    host = service.player()
    response = host.send("POST", "/v1/games")
    view = response.json()["view"]
    assert response.status_code == 201
    assert (view["status"], view["visibility"], view["max_players"]) == ("lobby", "private", 5)
    assert view["options"] == {
        "nope_ms": 5000,
        "turn_ms": 60000,
        "choice_ms": 20000,
        "special_combos": True,
        "early_close": True,
        "deal": "one_defuse",
        "grace_ms": 2000,
        "ready_check": True,
    }
    assert view["you"] == {"seat": 0, "hand": [], "known_cards": [], "actions": []}


def test_a_private_game_without_its_code_looks_like_no_game(service):
    match, stranger = Match.lobby([service.player()]), service.player()
    headers = {"X-Request-Id": "same"}
    missing = stranger.refused("POST", "/v1/games/00000000000000000000/join", headers=headers)
    for body in (None, {"invite_code": "AAAAAAAA"}, {"invite_code": "ü"}):
        assert stranger.refused("POST", f"{match.path}/join", body, headers=headers) == missing
    assert missing["code"] == "not_found"


@pytest.mark.parametrize("typed", [str.lower, lambda code: f" {code[:4]}-{code[4:]} ", " ".join])
def test_an_invite_code_is_taken_as_people_type_it(service, typed):
    match = Match.lobby([service.player()])
    joined = service.player().post(f"{match.path}/join", {"invite_code": typed(match.invite["invite_code"])})
    assert joined["view"]["you"]["seat"] == 1


def test_a_second_different_seed_is_refused_and_not_dropped_silently(service):
    match = Match.lobby(service.players(2))
    added = match.players[1].post(f"{match.path}/seed", {"seed": "C0" * 20})["events"][-1]
    assert added["data"]["seed"] == "c0" * 20
    assert (
        match.players[1].refused("POST", f"{match.path}/seed", {"seed": "1" * 32})["code"] == "already_seeded"
    )


def test_seats_close_up_when_the_host_leaves(service):
    host, second, third = service.players(3)
    match = Match.lobby([host, second, third])
    for _ in range(2):
        assert host.send("POST", f"{match.path}/leave").status_code == 204
    assert host.refused("GET", match.path)["code"] == "not_found"
    assert seated(second.post(f"{match.path}/start")["view"]) == [second.id, third.id]


def test_leaving_never_concedes_a_started_game(service):
    match = Match.started(service.players(2))
    assert match.players[1].refused("POST", f"{match.path}/leave")["code"] == "not_in_lobby"
    assert match.view()["status"] == "playing"


def test_a_lobby_is_cancelled_when_its_last_human_leaves(service):
    host = service.player()
    match = Match.lobby([host], visibility="public")
    host.post(f"{match.path}/bots")
    host.post(f"{match.path}/leave")
    assert host.get(match.path)["status"] == "cancelled"
    assert service.player().refused("POST", f"{match.path}/join")["code"] == "not_in_lobby"


def test_a_worker_cancels_an_idle_lobby(service):
    host, hasty = service.player(), Services(read_settings(service.environ | variables(lobby_idle_ms=300)))
    with closing(hasty.store):
        hasty.check_in()
        made = hasty.lobbies.create(hasty.accounts.get(host.id), Create((), 2), world.unkeyed(hasty))
    match = Match([host], {"id": made.state.id, "invite_code": None})
    # Looking through the API would apply the timeout too.
    wait_until(lambda: service.wired.games.get(match.id).state.over)
    created, cancelled = match.record()["events"]
    assert (cancelled["type"], cancelled["data"]["reason"]) == ("game_cancelled", "idle")
    assert cancelled["at_ms"] >= created["at_ms"] + 300


def test_who_may_start_and_when(service):
    host, guest, late = service.players(3)
    match = Match.lobby([host], max_players=2)
    start = f"{match.path}/start"
    assert host.refused("POST", start)["code"] == "not_enough_players"
    guest.post(f"{match.path}/join", match.invite)
    assert late.refused("POST", f"{match.path}/join", match.invite)["code"] == "game_full"
    assert guest.refused("POST", start)["code"] == "forbidden"
    assert host.refused("POST", start, {"first_seat": 2})["errors"][0]["pointer"] == "/first_seat"
    assert guest.refused("POST", f"{match.path}/concede")["code"] == "not_playing"

    update = host.post(start, {"first_seat": 1})
    assert update["view"]["turn"] == {"seat": 1, "turns_left": 1, "under_attack": False}
    assert types_of(update["events"])[0] == "game_created"
    assert late.refused("POST", f"{match.path}/join", match.invite)["code"] == "not_in_lobby"
    assert guest.refused("POST", f"{match.path}/seed", {"seed": "0" * 32})["code"] == "not_in_lobby"
