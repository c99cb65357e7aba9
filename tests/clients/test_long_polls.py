import random
from concurrent.futures import ThreadPoolExecutor

from tests.support.http_games import Match, at_once, types_of
from tests.support.waiting import wait_until


def test_long_polls_on_alternate_processes_give_each_event_once(service):
    match, heard = Match.started(service.players(2)), []

    def follow():
        while not heard or heard[-1]["type"] != "game_finished":
            reader = match.players[1].on(service.webs[len(heard) % 2])
            cursor = {"after": len(heard)} | ({"after_hash": heard[-1]["hash"]} if heard else {})
            events = reader.get(f"{match.path}/events", wait_ms=30_000, **cursor)["events"]
            assert events
            heard.extend(events)

    at_once(follow, lambda: match.play_out(random.Random(4)))
    assert heard == match.events(1)


def test_with_nothing_new_a_poll_waits_its_time_and_gives_no_events(service):
    match = Match.started(service.players(2))
    before = match.view()
    update = match.players[0].get(f"{match.path}/events", after=before["version"], wait_ms=300)
    assert (update["events"], update["receipt"]["seq"]) == ([], before["version"])
    assert update["view"]["server_time_ms"] >= before["server_time_ms"] + 250


def test_a_poll_is_woken_by_a_deadline(service):
    match = Match.lobby(service.players(2), turn_ms=200)
    version = match.players[0].post(f"{match.path}/start")["view"]["version"]
    assert types_of(match.events(after=version, wait_ms=30_000))[0] in ("card_drawn", "prompt_extended")


def test_a_wait_that_is_too_long_is_refused(service):
    match = Match.lobby(service.players(1))
    problem = match.players[0].refused("GET", f"{match.path}/events", after=1, wait_ms=30_001)
    assert problem["errors"] == [{"pointer": "/wait_ms", "detail": "Must be from 0 to 30000."}]


def test_a_revoked_token_loses_its_waiting_polls(tight):
    match = Match.lobby(tight.players(1))
    (player,) = match.players
    issued, path = player.post("/v1/me/tokens"), f"{match.path}/events"
    device = tight.client(issued["token"], web=1)
    with ThreadPoolExecutor() as pool:
        polls = [pool.submit(device.refused, "GET", path, after=1, wait_ms=30_000) for _ in range(4)]
        # The one that is over the bound shows that the other three are waiting.
        wait_until(lambda: any(each.done() for each in polls))
        player.delete(f"/v1/me/tokens/{issued['id']}")
    assert sorted(each.result()["code"] for each in polls) == ["rate_limited"] + ["unauthenticated"] * 3
