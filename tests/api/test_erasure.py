"""An erased player leaves every place where they wait or are listed."""

from ninelives.service.erasure import ERASURES
from tests.clients.steps import app_game, app_players, every_item, wait_for_list
from tests.support.http_games import Match
from tests.support.waiting import wait_until


def ranked(reader):
    return [(each["rank"], each["player_id"]) for each in every_item(reader, "/v1/standings")]


def test_they_leave_their_lobbies_and_concede_their_games(service):
    gone, friend, other = app_players(service.key("app"), 3)
    running = Match.started([gone, friend, other])
    alone, shared = Match.lobby([gone], "public"), Match.lobby([gone, friend], "public")
    wait_for_list(other, "/v1/lobbies", [shared, alone])
    gone.delete("/v1/me")

    other.post(f"{shared.path}/join")
    assert friend.post(f"{shared.path}/start")["view"]["status"] == "playing"
    assert other.get(alone.path)["status"] == "cancelled"
    view = running.view(1)
    assert ([each["alive"] for each in view["players"]], view["turn"]["seat"]) == ([False, True, True], 1)
    wait_for_list(other, "/v1/lobbies", [])


def test_a_paused_game_is_conceded_once_it_resumes(service):
    match, staff = Match.started(service.players(2)), service.key("auditor")
    staff.post(f"{match.path}/pause")
    match.players[0].delete("/v1/me")
    staff.post(f"{match.path}/resume")

    def conceded():
        # Stands for the half minute between a worker's passes.
        service.redis.ask("ZADD", ERASURES, "XX", 0, f"{match.players[0].id} ")
        return match.view(1)["winner"] == 1

    wait_until(conceded)


def test_they_lose_their_rank_and_a_later_game_does_not_bring_it_back(service):
    app = service.key("app")
    best, second, third = app_players(app, 3)
    for winner, loser in [(best, third), (best, third), (second, third)]:
        app_game(app, [winner, loser]).concede_to(0)
    app_game(app, [best, second])
    wait_until(lambda: ranked(app) == [(1, best.id), (2, second.id), (3, third.id)])
    app.delete(f"/v1/app/players/{best.id}")
    wait_until(lambda: second.get(f"/v1/players/{second.id}/statistics")["won"] == 2)
    wait_until(lambda: ranked(app) == [(1, second.id), (2, third.id)])
