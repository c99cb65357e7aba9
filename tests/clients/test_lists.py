import pytest

from ninelives.projections.stored import game_lists
from ninelives.projections.stored.game_lists import GameFilter
from ninelives.projections.stored.model import Paging
from tests.clients.steps import app_game, app_players, every_item, void, wait_for_list
from tests.support.http_games import Match
from tests.support.waiting import wait_until


@pytest.fixture
def app(service):
    return service.key("app")


def latest_first(matches, event):
    return sorted(matches, key=lambda each: (each.events()[event]["at_ms"], each.id), reverse=True)


def test_lobbies_are_listed_while_they_are_public_and_have_a_free_seat(app):
    host, guest = app_players(app, 2)
    Match.lobby([host])
    listed = latest_first([Match.lobby([host], "public", max_players=2) for _ in range(5)], 0)
    wait_for_list(guest, "/v1/lobbies", listed)
    full, started, left, *rest = listed
    guest.post(f"{full.path}/join")
    host.post(f"{started.path}/bots")
    host.post(f"{started.path}/start")
    host.post(f"{left.path}/leave")
    wait_for_list(guest, "/v1/lobbies", rest)
    guest.post(f"{full.path}/leave")
    wait_for_list(guest, "/v1/lobbies", [full, *rest])


def test_a_cursor_keeps_its_place_while_the_list_changes(app):
    (host,) = app_players(app, 1)
    listed = latest_first([Match.lobby([host], "public") for _ in range(4)], 0)
    wait_for_list(host, "/v1/lobbies", listed)
    cursor = host.get("/v1/lobbies", limit=2)["next_cursor"]
    host.post(f"{listed[1].path}/leave")
    wait_for_list(host, "/v1/lobbies", [Match.lobby([host], "public"), listed[0], *listed[2:]])
    wait_for_list(host, "/v1/lobbies", listed[2:], cursor=cursor)


def test_my_games_put_those_waiting_on_me_first(service):
    me, other = service.players(2)
    theirs, lobby, mine = Match.started([other, me]), Match.lobby([me]), Match.started([me, other])
    Match.started([me, other]).concede_to(0)
    wait_for_list(me, "/v1/me/games", [mine, theirs, lobby])
    assert [each["waiting_for_you"] for each in every_item(me, "/v1/me/games")] == [True, False, False]
    while (view := theirs.view())["prompt"]["waiting_for"] != [1]:
        theirs.move(view)
    wait_for_list(me, "/v1/me/games", [theirs, mine, lobby], limit=1)


def test_a_history_shows_private_games_only_to_those_who_may_see_them(service):
    me, other, stranger = service.players(3)
    ended = [Match.started([me, other], visibility=each).concede_to(0) for each in ["private", "public"] * 3]
    Match.started([me, other])
    path = f"/v1/players/{me.id}/history"
    for reader in (me, other, service.key("auditor")):
        wait_for_list(reader, path, latest_first(ended, -1))
    wait_for_list(stranger, path, latest_first(ended[1::2], -1), limit=1)
    cursor = stranger.get(path, limit=1)["next_cursor"]
    assert not any(each.id in cursor for each in ended[::2])
    assert me.refused("GET", "/v1/players/nobody/history")["code"] == "not_found"


def test_a_filter_that_matches_little_gives_short_pages_whose_cursors_name_no_game(service, monkeypatch):
    players = service.players(2)
    ended = [
        Match.started(players, visibility="private" if n % 6 else "public").concede_to(0) for n in range(13)
    ]
    wait_for_list(players[0], f"/v1/players/{players[0].id}/history", latest_first(ended, -1), limit=50)
    monkeypatch.setattr(game_lists, "MAX_SCANNED", 3)
    wanted, pages = GameFilter(player_id=players[0].id, also=lambda summary: summary.public), []
    while not pages or pages[-1].next_cursor:
        pages.append(
            service.wired.game_lists.games(wanted, Paging(pages[-1].next_cursor if pages else None, 2))
        )
    assert [game_id for page in pages for game_id, _ in page.items] == [each.id for each in ended[::-6]]
    assert any(not page.items for page in pages)
    assert not any(each.id in page.next_cursor for each in ended for page in pages[:-1])


def test_standings_and_statistics_leave_out_bots_and_cancelled_and_voided_games(service, app):
    ace, busy, tied, twin = app_players(app, 4)
    for winner, loser in [(ace, busy), (ace, busy), (tied, busy), (twin, busy)]:
        app_game(app, [winner, loser]).concede_to(0)
    app.post(f"{app_game(app, [ace, busy]).path}/cancel")
    voided = app_game(app, [busy, ace]).concede_to(0)
    with_bot = Match.lobby([ace])
    ace.post(f"{with_bot.path}/bots")
    ace.post(f"{with_bot.path}/start")
    with_bot.concede_to(1)

    def statistics(player):
        found = player.get(f"/v1/players/{player.id}/statistics")
        return [found[name] for name in ("played", "won", "conceded", "played_with_bots", "won_with_bots")]

    def standings(order):
        rows = every_item(ace, "/v1/standings", order=order)
        return [(each["rank"], each["player_id"], each["won"], each["played"]) for each in rows]

    wait_until(lambda: statistics(busy) == [5, 1, 4, 0, 0])
    void(service.key("operator"), voided)
    wait_until(lambda: (statistics(busy), statistics(ace)) == ([4, 0, 4, 0, 0], [2, 2, 0, 1, 0]))
    pair = sorted([tied.id, twin.id])
    assert standings("wins") == [(1, ace.id, 2, 2), *((2, each, 1, 1) for each in pair), (4, busy.id, 0, 4)]
    assert standings("played") == [(1, busy.id, 0, 4), (2, ace.id, 2, 2), *((3, each, 1, 1) for each in pair)]


def test_games_are_filtered_by_player_status_and_time(service, app):
    first, second, third = app_players(app, 3)
    lobby, running = app_game(app, [first], start=False), app_game(app, [first, second])
    ended = app_game(app, [second, third]).concede_to(0)
    ended_ms = ended.events()[-1]["at_ms"]
    wait_for_list(app, "/v1/games", [ended], status="finished")
    wait_for_list(app, "/v1/games", [ended, running, lobby])
    wait_for_list(app, "/v1/games", [ended, lobby], status="lobby,finished")
    wait_for_list(app, "/v1/games", [ended], since_ms=ended_ms)
    wait_for_list(app, "/v1/games", [running, lobby], until_ms=ended_ms)
    wait_for_list(service.key("auditor"), "/v1/games", [ended, running], player_id=second.id)
    assert first.refused("GET", "/v1/games")["code"] == "forbidden"


@pytest.mark.parametrize("query", [{"limit": 0}, {"limit": 101}, {"cursor": "a b"}, {"page": 2}])
def test_bad_paging_is_refused_by_name(service, query):
    problem = service.player().refused("GET", "/v1/lobbies", **query)
    assert [each["pointer"] for each in problem["errors"]] == [f"/{name}" for name in query]
