"""The addresses here are only text in a header. Every request goes to loopback."""

import time
from functools import wraps
from itertools import count

import pytest

from ninelives.service.accounts.accounts import Role
from ninelives.service.accounts.rates import Stored
from ninelives.service.api.app import create_app
from ninelives.service.settings import Settings
from ninelives.service.wiring import Services
from tests.storage import world
from tests.support.client import Client
from tests.support.http_games import Match, at_once
from tests.support.processes import SIGNING_KEY, running_service
from tests.support.waiting import wait_until

_addresses = count(1)


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    limits = {"requests_per_minute": 40, "signups_per_minute": 3, "invite_misses_per_minute": 3}
    folder = tmp_path_factory.mktemp("limited")
    with running_service(folder, webs=2, workers=0, rate_limits="on", **limits) as running:
        yield running


def in_one_window(test):
    """Counts start again with each minute, so a run that a minute's end cut in two is made again."""

    @wraps(test)
    def run(limited):
        minute = time.time() // 60
        try:
            test(limited)
        except AssertionError:
            if time.time() // 60 == minute:
                raise
            test(limited)

    return run


def new_address():
    return {"X-Forwarded-For": f"192.0.2.{next(_addresses)}"}


def new_player(service):
    made = service.client().post("/v1/players", {"name": "Player"}, headers=new_address())
    return Client(service.url, made["token"], made["id"])


def sign_up(service, forwarded_for, web=0):
    headers = {"X-Forwarded-For": forwarded_for}
    return service.client(web=web).send("POST", "/v1/players", {"name": "Player"}, headers).status_code


@in_one_window
def test_a_tokens_requests_are_counted_across_processes(limited):
    player, minute = new_player(limited), time.time() // 60
    assert [player.send("GET", "/v1/me").status_code for _ in range(41)] == [200] * 40 + [429]
    assert 1 <= int(player.send("GET", "/v1/me").headers["Retry-After"]) <= 60
    elsewhere = player.on(limited.webs[1])
    counter = limited.wired.accounts.authenticate(player.token).token_id

    def shared():
        return int(limited.redis.ask("HGET", f"nl:rates:{{{int(time.time() // 60)}}}", counter) or 0)

    # A process learns the total from the reply to adding its own count, which may come after we have seen
    # that count. These few requests are far from the limit there.
    for total in range(40, 45):
        wait_until(lambda: shared() >= total or time.time() // 60 != minute)  # noqa: B023
        if elsewhere.send("GET", "/v1/me").status_code == 429:
            break
    assert elsewhere.refused("GET", "/v1/me")["code"] == "rate_limited"
    assert new_player(limited).get("/v1/me")


@in_one_window
def test_sign_ups_are_counted_by_the_address_that_the_trusted_proxy_saw(limited):
    address = new_address()["X-Forwarded-For"]
    claims = [f"198.51.100.{each}, {address}" for each in range(3)] + [f"{address}:4711"]
    assert [sign_up(limited, each) for each in claims] == [201] * 3 + [429]
    assert sign_up(limited, f"{address}, {new_address()['X-Forwarded-For']}") == 201
    network = f"2001:db8:{next(_addresses)}"
    assert [sign_up(limited, f"{network}::{each}") for each in range(1, 5)] == [201] * 3 + [429]


@in_one_window
def test_only_wrong_invite_codes_count_and_at_the_limit_right_ones_are_refused_too(limited):
    match, guest, headers = Match.lobby([new_player(limited)]), new_player(limited), new_address()
    wrong, lookup, join = {"invite_code": "00000000"}, "/v1/invites/lookup", f"{match.path}/join"
    attempts = [(lookup, match.invite)] * 4 + [(lookup, wrong), (join, wrong), (lookup, wrong)]
    attempts += [(lookup, match.invite), (join, match.invite)]
    statuses = [guest.send("POST", *each, headers).status_code for each in attempts]
    assert statuses == [200] * 4 + [404] * 3 + [429] * 2
    assert guest.send("POST", join, match.invite, new_address()).status_code == 429
    assert new_player(limited).post(join, match.invite, headers=headers)


@in_one_window
def test_guesses_sent_at_once_get_no_more_answers_than_the_limit(limited):
    guest, headers = new_player(limited), new_address()
    guess = {"invite_code": "00000000"}
    responses = at_once(*[lambda: guest.send("POST", "/v1/invites/lookup", guess, headers)] * 30)
    assert sorted(each.status_code for each in responses) == [404] * 3 + [429] * 27


@in_one_window
def test_wrong_tokens_are_counted_by_address_and_health_checks_not_at_all(limited):
    nobody, headers = limited.client("wrong"), new_address()
    assert [nobody.send("GET", "/v1/me", None, headers).status_code for _ in range(41)] == [401] * 40 + [429]
    assert nobody.get("/readyz", headers=headers)
    assert new_player(limited).get("/v1/me", headers=headers)


class Frozen:
    """The application in this process, with no setting but those given, and a minute that never ends."""

    def __init__(self, redis, **settings):
        self.wired = Services(Settings(redis_url=redis.url, signing_key=SIGNING_KEY, **settings))
        self.wired.check_in()
        now_ms = self.wired.clock.now_ms()
        self.wired.clock.now_ms = lambda: now_ms
        self._http = create_app(self.wired).test_client()

    def post(self, path, token=None, body=None, peer="127.0.0.1", forwarded=None):
        headers = {"Authorization": f"Bearer {token}"} | ({"X-Forwarded-For": forwarded} if forwarded else {})
        return self._http.post(path, json=body, headers=headers, environ_base={"REMOTE_ADDR": peer})

    def use_up(self, kind, name, limit):
        """All but one."""
        self.wired.rates.check("", 1, "requests that open the minute")
        self.wired.rates.count(f"{kind.name} {name}", limit - 1)


@pytest.mark.parametrize(
    ("peer", "settings", "told_apart"),
    [
        ("127.0.0.1", {}, True),
        ("10.1.2.3", {}, True),
        ("::ffff:172.17.0.1", {}, True),
        ("8.8.8.8", {}, False),
        ("8.8.8.8", {"trusted_proxies": 1}, True),
        ("127.0.0.1", {"trusted_proxies": 0}, False),
    ],
)
def test_a_forwarded_address_is_believed_from_a_private_proxy_and_not_from_the_internet(
    redis, peer, settings, told_apart
):
    web = Frozen(redis, **settings)

    def guess(forwarded):
        return web.post("/v1/sign-in", None, {"code": "AAAAA-AAAAA"}, peer, forwarded).status_code

    assert [guess(f"192.0.2.{claim}, 198.51.100.1") for claim in range(11)] == [401] * 10 + [429]
    assert guess("198.51.100.2") == (401 if told_apart else 429)


def test_signing_up_again_does_not_bring_invite_guesses_without_end(redis):
    web = Frozen(redis, invite_misses_per_minute=1)
    tokens = [web.wired.players.sign_up("Ana")[1] for _ in range(11)]
    replies = [web.post("/v1/invites/lookup", each, {"invite_code": "00000000"}) for each in tokens]
    assert [each.status_code for each in replies] == [404] * 10 + [429]


TOURNAMENT = {"name": "Cup", "rounds": 1, "table_size": 2}


@pytest.mark.parametrize(
    ("kind", "path", "body"),
    [
        (Stored.GAMES, "/v1/games", {}),
        (Stored.GAMES, "{game}/rematch", {}),
        (Stored.QUICK_MATCHES, "/v1/quick-match", {}),
        (Stored.TOURNAMENTS, "/v1/tournaments", TOURNAMENT),
        (Stored.COMPLAINTS, "{game}/disputes", {"seq": 1, "reason": "Why?"}),
        (Stored.COMPLAINTS, "/v1/reports", None),
        (Stored.TOKENS, "/v1/me/tokens", {}),
        (Stored.CHANGES, "/v1/me/tickets", {}),
    ],
)
def test_whatever_is_stored_has_a_rate_for_a_player_and_one_for_an_address(redis, kind, path, body):
    web = Frozen(redis)
    (ana, token), (bo, neighbour) = (web.wired.players.sign_up(name) for name in ("Ana", "Bo"))
    path = path.format(game=f"/v1/games/{world.conceded(web.wired, [ana, bo])}")

    def made(token, other, **where):
        sent = {"player_id": other.id, "reason": "Rude"} if body is None else body
        status = web.post(path, token, sent, **where).status_code
        assert status in (200, 201, 429)
        return status != 429

    web.use_up(kind, ana.id, kind.by_a_player)
    web.use_up(kind, "127.0.0.1", kind.by_a_crowd - 1)
    second = web.wired.players.issue_token(ana, None)[1]
    assert [made(token, bo), made(second, bo)] == [True, False]
    assert [made(neighbour, ana), made(neighbour, ana), made(neighbour, ana, peer="::1")] == [
        True,
        False,
        True,
    ]


def test_a_player_who_makes_tournaments_flat_out_is_stopped_and_an_app_is_not(redis):
    web = Frozen(redis)
    player, app = (
        web.wired.players.sign_up("Ana")[1],
        web.wired.players.create_key(Role.APP, "App", False, None)[1],
    )
    for token, last in ((player, 429), (app, 201)):
        for _ in range(Stored.TOURNAMENTS.by_a_player):
            made = web.post("/v1/tournaments", token, TOURNAMENT).json
            assert web.post(f"/v1/tournaments/{made['id']}/cancel", token).status_code == 200
        assert web.post("/v1/tournaments", token, TOURNAMENT).status_code == last


def test_past_its_rates_a_seat_can_still_play_though_its_refusals_are_not_kept(redis):
    web = Frozen(redis)
    (ana, token), (bo, _) = (web.wired.players.sign_up(name) for name in ("Ana", "Bo"))
    path = f"/v1/games/{world.started(web.wired, [ana, bo])}"
    web.use_up(Stored.ANNEX_ENTRIES, ana.id, Stored.ANNEX_ENTRIES.by_a_player)
    web.use_up(Stored.CHANGES, ana.id, Stored.CHANGES.by_a_player + 1)
    problems = [web.post(f"{path}/actions", token, {"type": "draw", "prompt": each}).json for each in (1, 2)]
    assert [(each["code"], bool(each["annex_receipt"])) for each in problems] == [
        ("stale_prompt", True),
        ("stale_prompt", False),
    ]
    assert web.post(f"{path}/concede", token).status_code == 200
