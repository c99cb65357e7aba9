"""The addresses here are only text in a header. Every request goes to loopback."""

import time
from functools import wraps
from itertools import count

import pytest

from tests.support.client import Client
from tests.support.http_games import Match, at_once
from tests.support.processes import running_service
from tests.support.waiting import wait_until

_addresses = count(1)


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    limits = {"requests_per_minute": 40, "signups_per_minute": 3, "invite_misses_per_minute": 3}
    folder = tmp_path_factory.mktemp("limited")
    with running_service(folder, webs=2, workers=0, rate_limits="on", trusted_proxies=1, **limits) as running:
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
    assert guest.post(join, match.invite, headers=new_address())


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


def test_with_no_trusted_proxy_a_forwarded_address_is_ignored(limited):
    web = limited.webs.index(limited.add_web(trusted_proxies=0))
    assert 429 in [sign_up(limited, new_address()["X-Forwarded-For"], web) for _ in range(7)]
