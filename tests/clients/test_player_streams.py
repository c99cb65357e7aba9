import json
import random
import threading
from contextlib import ExitStack
from itertools import islice

import pytest
from werkzeug.serving import make_server

from ninelives.projections.stored.inboxes import INBOX_LINES, Notice, inbox_key
from ninelives.service.api.app import create_app
from ninelives.service.api.schemas import following
from ninelives.service.api.schemas.games import GameSummary
from ninelives.service.wiring import Services
from tests.clients.steps import app_game, app_players, last_word, updates, wait_for_list
from tests.support.client import Client, fits
from tests.support.http_games import Match
from tests.support.waiting import wait_until

ME = "/v1/me"


class Ear:
    """Reads a player's stream, and keeps its cursor as a client would."""

    def __init__(self, stream):
        self._stream, self.cursor = stream, None

    def next(self):
        for event in islice(self._stream, 40):
            self.cursor = event.get("id", self.cursor)
            if "event" in event:
                return fits({"game": GameSummary, "notice": following.Notice}[event["event"]], event["data"])
        raise AssertionError("nothing came")

    def until(self, **wanted):
        while not wanted.items() <= (data := self.next()).items():
            pass
        return data


def rest(service, player, ear):
    """All that the stream has to tell, up to a notice that marks the end."""
    service.wired.inboxes.send(player.id, Notice("end", {}, "end"))
    return list(iter(lambda: None if (data := ear.next()).get("type") == "end" else data, None))


def settle(service):
    service.wired.projector.catch_up()


def seated(summary):
    return [each["player_id"] for each in summary["players"]]


@pytest.fixture
def unhelped(by_hand):
    """No worker, so that a test says when the feeds are read, and a Redis that passes on no wake-up."""
    by_hand.redis.ask("ACL", "SETUSER", "default", "-spublish")
    settle(by_hand)
    yield by_hand
    by_hand.redis.ask("ACL", "SETUSER", "default", "+spublish")


def test_it_starts_with_the_items_of_the_list_of_open_games(service):
    player, other = service.players(2)
    lobby, running = Match.lobby([player]), Match.started([player, other])
    Match.started([player, other]).concede_to(0)
    wait_for_list(player, "/v1/me/games", [running, lobby])
    with player.stream(ME, compress=True) as stream:
        assert rest(service, player, Ear(stream)) == player.get("/v1/me/games")["items"]


def test_it_tells_of_a_seat_the_deal_each_wait_and_its_end_and_of_no_other_move(service):
    host, guest = service.players(2)
    with guest.stream(ME) as stream:
        ear, match, rng = Ear(stream), Match.lobby([host, guest]), random.Random(1)
        assert seated(ear.next()) == [host.id, guest.id]
        view = host.post(f"{match.path}/start", {"first_seat": 0})["view"]
        assert ear.next()["status"] == "playing"
        for _ in range(12):
            before, view = view["prompt"], match.move(view, rng)["view"]
            if view["status"] != "playing":
                break
            settle(service)
            was, now = (each["id"] if 1 in each["waiting_for"] else None for each in (before, view["prompt"]))
            heard = [(each["version"], each["waiting_for_you"]) for each in rest(service, guest, ear)]
            assert heard == [(view["version"], bool(now))] * (was != now)
        else:
            match.concede_to(0)
        assert ear.next()["status"] == "finished"


def test_it_tells_a_player_who_is_not_waited_for_of_a_pause_and_of_going_out(service):
    match, operator = Match.started(service.players(3)), service.key("operator")
    settle(service)
    with match.players[2].stream(ME) as stream:
        ear = Ear(stream)
        ear.next()
        for route, status in (("pause", "paused"), ("resume", "playing")):
            operator.post(f"{match.path}/{route}")
            assert ear.next()["status"] == status
        operator.post(f"{match.path}/forfeit", {"seat": 2})
        assert ear.next()["players"][2]["place"] == 3


def test_someone_removed_from_a_private_lobby_learns_of_nothing_that_came_after(unhelped):
    service = unhelped
    host, guest, successor = service.players(3)
    match = Match.lobby([host, guest])
    settle(service)
    with guest.stream(ME) as stream:
        ear = Ear(stream)
        ear.next()
        host.delete(f"{match.path}/players/{guest.id}")
        successor.post(f"{match.path}/join", match.invite)
        host.post(f"{match.path}/start")
        settle(service)
        (parting,) = rest(service, guest, ear)
    assert (seated(parting), parting["status"]) == ([host.id], "lobby")


def test_a_reconnect_to_another_process_brings_all_that_was_missed_and_only_once(service):
    player, other = service.players(2)
    ending, left = Match.started([player, other]), Match.lobby([other, player])
    settle(service)
    with player.stream(ME) as stream:
        ear = Ear(stream)
        assert len(rest(service, player, ear)) == 2
    ending.concede_to(0)
    player.post(f"{left.path}/leave")
    whole, joined = Match.started([player, other]).concede_to(1), Match.lobby([other, player])
    other.post(f"{ending.path}/rematch")
    settle(service)
    for expected in ([joined.id, ending.id, left.id, whole.id, "rematch_offered"], [joined.id]):
        with player.on(service.webs[1]).stream(ME, {"Last-Event-ID": ear.cursor}) as stream:
            ear = Ear(stream)
            heard = [each.get("id") or each["type"] for each in rest(service, player, ear)]
        assert sorted(heard) == sorted(expected)


def test_a_stream_with_nothing_to_tell_still_gives_a_cursor(service):
    player = service.player()
    with player.stream(ME) as stream:
        cursor = next(stream)["id"]
    service.wired.inboxes.send(player.id, Notice("missed", {}, "something"))
    with player.stream(ME, after=cursor) as stream:
        assert Ear(stream).next()["type"] == "missed"


def test_an_inbox_is_bounded_and_only_a_player_who_follows_has_games_in_one(service):
    player, other = service.players(2)
    Match.started([player, other]).concede_to(0)
    for number in range(INBOX_LINES + 5):
        service.wired.inboxes.send(player.id, Notice("many", {}, str(number)))
    settle(service)
    assert [service.redis.ask("XLEN", inbox_key(each.id)) for each in (player, other)] == [INBOX_LINES, 0]
    assert service.redis.ask("PTTL", inbox_key(player.id)) > 0


def test_nothing_is_missed_with_every_wake_up_lost_or_told_again_after_a_rebuild(unhelped):
    service = unhelped
    player, other, third = service.players(3)
    with player.stream(ME) as stream:
        ear, match = Ear(stream), Match.started([player, other])
        settle(service)
        assert ear.next()["waiting_for_you"]
        other.post(f"{match.concede_to(0).path}/rematch")
        settle(service)
        assert [each.get("status") or each["type"] for each in rest(service, player, ear)] == [
            "finished",
            "rematch_offered",
        ]
        second = Match.started([player, third])
        settle(service)
        assert ear.next()["id"] == second.id
        second.concede_to(0)
        service.wired.projector.rebuild()
        assert [(each["id"], each["status"]) for each in rest(service, player, ear)] == [
            (second.id, "finished")
        ]


@pytest.mark.slow
def test_a_stream_outlasts_redis_and_resumes_elsewhere_when_its_process_is_killed(new_service):
    service = new_service(webs=2)
    player, other = service.players(2)
    with player.on(service.webs[1]).stream(ME) as stream:
        ear = Ear(stream)
        service.redis.kill()
        service.redis.start()
        for web in service.webs:
            web.wait()
        match = Match.started([player, other.on(service.webs[0])])
        ear.until(id=match.id, status="playing")
        service.webs[1].kill()
    match.concede_to(0)
    with player.stream(ME, after=ear.cursor) as stream:
        assert Ear(stream).until(status="finished")["id"] == match.id


def test_a_ticket_opens_only_the_stream_that_it_is_for_and_ends_with_its_token(service):
    match = Match.lobby(service.players(1))
    (player,), nobody = match.players, service.client(web=1)
    issued = player.post("/v1/me/tokens")
    own = service.client(issued["token"]).post("/v1/me/tickets")["ticket"]
    of_game = player.post(f"{match.path}/tickets")["ticket"]
    assert nobody.refused("GET", "/v1/me/stream", ticket=of_game)["code"] == "unauthenticated"
    assert nobody.refused("GET", f"{match.path}/stream", ticket=own)["code"] == "unauthenticated"
    with nobody.stream(ME, ticket=own) as stream:
        assert Ear(stream).next()["id"] == match.id
        player.delete(f"/v1/me/tokens/{issued['id']}")
        assert last_word(stream) == "unauthenticated"


@pytest.mark.parametrize("cursor", ["7", "1-", "-", "1-1\n", "9" * 30 + "-0"])
def test_a_cursor_that_is_not_an_id_is_refused(service, cursor):
    assert service.player().refused("GET", "/v1/me/stream", after=cursor)["errors"][0]["pointer"] == "/after"


def test_own_streams_count_towards_the_bound_on_streams(tight):
    player = tight.player()
    with player.stream(ME), player.stream(ME), player.stream(ME):
        assert player.refused("GET", "/v1/me/stream")["code"] == "rate_limited"


def test_a_rematch_offer_reaches_those_who_listen_and_those_who_come_later_until_it_is_withdrawn(service):
    match = Match.started(service.players(3)).concede_to(0)
    asker, listener, latecomer = match.players
    settle(service)

    def afresh(player):
        settle(service)
        with player.stream(ME) as stream:
            return [each for each in rest(service, player, Ear(stream)) if "type" in each]

    with listener.stream(ME) as stream:
        ear, rematch = Ear(stream), asker.post(f"{match.path}/rematch")["view"]
        offer = ear.next()
        named = {"type": "rematch_offered", "game_id": match.id, "rematch_id": rematch["id"]}
        assert offer == named | {"player_id": asker.id, "at_ms": offer["at_ms"]}
        assert (afresh(latecomer), afresh(asker)) == ([offer], [])
        latecomer.post(f"{match.path}/rematch")
        assert afresh(latecomer) == []
        asker.delete(f"{match.path}/rematch")
        assert afresh(listener) == [offer]
        for _ in range(2):
            latecomer.delete(f"{match.path}/rematch")
        assert ear.until(type="rematch_withdrawn")["rematch_id"] == rematch["id"]
    assert afresh(listener) == []
    assert listener.refused("GET", f"{match.path}/rematch")["code"] == "not_found"


def test_a_rematch_that_has_started_cannot_be_withdrawn_from(service):
    match = Match.started(service.players(2)).concede_to(0)
    for player in match.players:
        player.post(f"{match.path}/rematch")
    assert match.players[0].refused("DELETE", f"{match.path}/rematch")["code"] == "not_in_lobby"


@pytest.mark.parametrize(
    ("turn_ms", "lasts_ms"), [(5_000, 300_000), (60_000, 3_600_000), (86_400_000, 7 * 86_400_000)]
)
def test_a_rematch_offer_lasts_in_proportion_to_the_games_turns(service, turn_ms, lasts_ms):
    match = Match.started(service.players(2), turn_ms=turn_ms).concede_to(0)
    created = match.players[0].post(f"{match.path}/rematch")["events"][0]
    assert created["data"]["lobby_idle_ms"] == lasts_ms


def test_watch_lists_the_running_public_games_of_ones_own_app_newest_first(service):
    app = service.key("app")
    *players, viewer = app_players(app, 3)
    first, second, third = (Match.started(players, visibility="public") for _ in range(3))
    app_game(app, players), Match.lobby(players, visibility="public")
    Match.started(service.players(2), visibility="public")
    service.key("operator").post(f"{first.path}/pause")
    wait_for_list(viewer, "/v1/watch", [third, second, first])
    second.concede_to(0)
    wait_for_list(viewer, "/v1/watch", [third, first])


def test_two_games_that_differ_only_in_secrets_look_alike_on_every_way_of_following(service):
    """In one, the seat that is waited for holds a Nope. What may differ is ids, times and hashes."""

    def seen(with_nope):
        *players, viewer = app_players(service.key("app"), 3)
        while True:
            match = Match.dealt(players, {0: "skip"}, visibility="public")
            if ("nope" in match.view(1)["you"]["hand"]) == with_nope:
                break
            match.concede_to(0)
        settle(service)
        with ExitStack() as stack:
            ears = [Ear(stack.enter_context(each.stream(ME))) for each in players]
            watching = stack.enter_context(viewer.stream(match.path, compress=True, presence=True))
            shown = [next(watching)["data"]["view"], next(watching)]
            for seat, action in ((0, {"type": "play", "cards": ["skip"]}), (1, {"type": "allow"})):
                shown += [rest(service, *each) for each in zip(players, ears, strict=True)]
                match.act(seat, **action)
                settle(service)
                shown += [
                    next(updates(watching)),
                    viewer.get("/v1/watch"),
                    viewer.get(f"{match.path}/presence"),
                ]
            shown += [rest(service, *each) for each in zip(players, ears, strict=True)]
        chance = {"id", "game_id", "player_id", "hash", "signature", "seed_commitment"}
        return json.loads(
            json.dumps(shown),
            object_hook=lambda found: {
                name: None if name in chance or name.endswith("_ms") else value
                for name, value in found.items()
            },
        )

    assert seen(with_nope=True) == seen(with_nope=False)


def test_streams_work_on_a_threaded_server_that_lends_no_socket(service):
    wired = Services(service.wired.settings)
    wired.check_in()
    wired.heartbeats.beat()
    server = make_server("127.0.0.1", 0, create_app(wired), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        host, guest = service.players(2)
        match, there = Match.lobby([host]), Client(f"http://127.0.0.1:{server.port}", host.token, host.id)
        with there.stream(ME) as own, there.stream(match.path, compress=True, presence=True) as stream:
            assert Ear(own).next()["id"] == match.id
            next(stream)
            assert next(stream)["event"] == "presence"
            guest.post(f"{match.path}/join", match.invite)
            assert next(updates(stream))["events"][0]["type"] == "player_joined"
            wired.hub.close()
            assert list(own) == []
        wait_until(lambda: not wired.hub._by_account, "the streams to give up their places")
    finally:
        server.shutdown()
        server.server_close()
        wired.store.close()
