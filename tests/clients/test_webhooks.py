"""Every address in this file is that of the test's own receiver."""

import json
import random
from itertools import pairwise

import pytest
import standardwebhooks

from ninelives.service.api.schemas.webhooks import MESSAGES
from ninelives.service.webhooks import outbox
from tests.clients.receiver import Receiver
from tests.clients.steps import app_game, app_players
from tests.support.client import fits
from tests.support.http_games import Match, types_of
from tests.support.waiting import wait_until

PATH = "/v1/app/webhooks"
_OPENS_A_PROMPT = {"turn_opened": "seat", "kitten_defused": "seat", "favor_asked": "target"}


@pytest.fixture
def app(tight, receiver):
    """Its webhooks are deleted while the receiver still holds their port."""
    key = tight.key("app")
    yield key
    for each in key.get(PATH)["items"]:
        key.delete(f"{PATH}/{each['id']}")


def prompts_of(match):
    """The id of each prompt, with each seat that it waited for."""
    found = []
    for event in match.events():
        if field := _OPENS_A_PROMPT.get(event["type"]):
            found.append((event["seq"], event["data"][field]))
        elif event["type"] == "nope_window_opened":
            found += [(event["seq"], seat) for seat in event["data"]["waiting_for"]]
    return found


def waiting(service, webhook):
    """The ids of its messages that are still to be delivered."""
    due = (service.redis.ask("ZRANGE", outbox.due_key(each), 0, -1) for each in service.wired.meta.partitions)
    return [each.decode() for found in due for each in found if each.endswith(webhook["id"].encode())]


def failures(service, webhook):
    lines = (line for line in service.logs().splitlines(keepends=True) if line.endswith("}\n"))
    return [
        json.loads(line)["failure"] for line in lines if "webhook_failed" in line and webhook["id"] in line
    ]


@pytest.mark.slow
@pytest.mark.ci
def test_a_receiver_that_fails_hangs_and_recovers_gets_every_message(tight, app, receiver):
    webhook = app.post(PATH, {"url": receiver.url})
    receiver.mood = "fail"
    match = app_game(app, app_players(app, 2))
    wait_until(lambda: receiver.met("fail"), "a failed attempt")
    receiver.mood = "hang"
    last = match.play_out(random.Random(8))
    wait_until(lambda: receiver.met("hang"), "an attempt that hangs")
    receiver.mood = "accept"
    prompts = prompts_of(match)
    wait_until(lambda: len({each.id for each in receiver.met("accept")}) > len(prompts), "every message", 120)

    assert sorted((each["prompt"], each["seat"]) for each in receiver.accepted("seat.must_act")) == prompts
    (over,) = receiver.accepted("game.over")
    assert (over["game_id"], over["version"], over["winner"]) == (match.id, last["version"], last["winner"])
    assert [each["external_id"] for each in over["players"]] == [
        each.get("/v1/me")["external_id"] for each in match.players
    ]
    for each in receiver.deliveries:
        message = standardwebhooks.Webhook(webhook["secret"]).verify(each.body, each.headers)
        # The schemas allow no other field, so no card can be in it.
        fits(MESSAGES[message["type"]], message)
        assert webhook["secret"] not in str(each)
    assert len({each.id for each in receiver.deliveries}) == len({each.body for each in receiver.deliveries})
    wait_until(lambda: not waiting(tight, webhook), "the outbox to empty")
    assert webhook["secret"] not in tight.logs()
    assert receiver.url not in tight.logs()


@pytest.mark.slow
def test_a_nope_window_closes_while_a_receiver_hangs(new_service, receiver):
    service = new_service(webhooks_allow_private="on", webhook_timeout_ms=30_000)
    app = service.key("app")
    match = Match.dealt(service.players(2), {0: "skip"}, nope_ms=100)
    webhook = app.post(PATH, {"url": receiver.url})
    receiver.mood = "hang"
    app_game(app, app_players(app, 2))
    wait_until(lambda: receiver.met("hang"), "an attempt that hangs")
    match.act(0, "play", cards=["skip"])

    def logged():
        # Straight from the log, since a read through the API would close the window itself.
        return types_of(service.wired.log.load(match.id).events)

    wait_until(lambda: "nope_window_closed" in logged(), "the worker to close the window", 20)
    assert (failures(service, webhook), len(receiver.deliveries)) == ([], 1)


def test_a_receiver_that_hung_is_rested_so_that_it_cannot_hold_up_others(by_hand, receiver):
    service = by_hand
    app, wired = service.key("app"), service.wired
    receiver.mood = "hang"
    with Receiver() as healthy:
        hung, sound = (app.post(PATH, {"url": each.url}) for each in (receiver, healthy))
        players = app_players(app, 2)
        for _ in range(3):
            app_game(app, players)
        wired.feeds.step(wired.outbox)
        for message_id in waiting(service, hung) + waiting(service, sound):
            wired.deliveries.deliver(message_id)
        assert (len(receiver.deliveries), len(waiting(service, hung))) == (1, 3)
        assert (len(healthy.deliveries), len(waiting(service, sound))) == (3, 0)


@pytest.mark.parametrize(("mood", "failure"), [("redirect", "status 307"), ("trickle", "timeout")])
def test_a_redirect_or_an_endless_reply_is_a_failure(tight, app, receiver, mood, failure):
    webhook = app.post(PATH, {"url": receiver.url})
    receiver.mood = mood
    app_game(app, app_players(app, 2))
    wait_until(lambda: failure in failures(tight, webhook), "the failure")
    assert waiting(tight, webhook) and {each.path for each in receiver.deliveries} == {"/hook"}


def test_retries_back_off_to_an_hour_and_end_after_three_days(by_hand, receiver, monkeypatch):
    service = by_hand
    app, wired = service.key("app"), service.wired
    webhook, receiver.mood = app.post(PATH, {"url": receiver.url}), "fail"
    match = app_game(app, app_players(app, 2))
    times = [wired.clock.now_ms()]
    monkeypatch.setattr(wired.clock, "now_ms", lambda: times[-1])
    wired.feeds.step(wired.outbox)
    (message_id,) = waiting(service, webhook)
    while True:
        wired.deliveries.deliver(message_id)
        if not (due_ms := service.redis.ask("ZSCORE", outbox.due_key(int(match.id[:3], 16)), message_id)):
            break
        times.append(int(float(due_ms)))
    waits_s = [(later - earlier) // 1_000 for earlier, later in pairwise(times)]
    assert (waits_s[:4], max(waits_s)) == ([1, 2, 4, 8], 3_600)
    assert (times[-1] - times[0]) // 3_600_000 == 72


def test_a_webhook_gets_only_its_topics_of_its_own_apps_games(tight, app, receiver):
    webhook = app.post(PATH, {"url": receiver.url, "events": ["game.over"]})
    other = tight.key("app")
    app_game(other, app_players(other, 2)).concede_to(0)
    Match.started(tight.players(2)).concede_to(0)
    match = app_game(app, app_players(app, 2))
    app.post(f"{match.path}/cancel")
    wait_until(lambda: receiver.met("accept") and not waiting(tight, webhook), "the message")
    assert {each.id for each in receiver.deliveries} == {receiver.deliveries[0].id}
    (over,) = receiver.accepted("game.over")
    assert (over["game_id"], over["status"], over["winner"]) == (match.id, "cancelled", None)


def test_webhooks_are_bounded_listed_without_secrets_and_deleted_with_their_messages(tight, app, receiver):
    receiver.mood = "fail"
    made = [app.post(PATH, {"url": receiver.url}, headers={"Idempotency-Key": key}) for key in "abcdea"]
    assert made[0] == made[-1]
    assert app.refused("POST", PATH, {"url": receiver.url})["code"] == "limit_reached"
    other = tight.key("app")
    other.delete(f"{PATH}/{made[0]['id']}")
    assert other.get(PATH)["items"] == []
    assert [set(each) for each in app.get(PATH)["items"]] == [set(made[0]) - {"secret"}] * 5
    app_game(app, app_players(app, 2))
    wait_until(lambda: waiting(tight, made[0]), "a message")
    app.delete(f"{PATH}/{made[0]['id']}")
    wait_until(lambda: not waiting(tight, made[0]), "the message to be dropped")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda url: url.replace("http", "ftp"),
        lambda url: url.removeprefix("http://"),
        lambda url: f"{url}\n",
        lambda url: f"{url} two",
        lambda url: url.replace("/hook", "\\hook"),
    ],
)
def test_a_malformed_url_is_refused(app, receiver, spoil):
    assert app.refused("POST", PATH, {"url": spoil(receiver.url)})["errors"][0]["pointer"] == "/url"


@pytest.mark.slow
def test_a_private_address_is_refused_at_registration_and_at_delivery(new_service, receiver):
    service = new_service(workers=0)
    app = service.key("app")
    assert "private address" in app.refused("POST", PATH, {"url": receiver.url})["detail"]
    webhook = app.on(service.add_web(webhooks_allow_private="on")).post(PATH, {"url": receiver.url})
    guarded = service.add_worker()
    app_game(app, app_players(app, 2))
    assert wait_until(lambda: failures(service, webhook), "a refused attempt")[0] == "InvalidIPAddress"
    assert receiver.connections == 0
    guarded.stop()
    service.add_worker(webhooks_allow_private="on")
    wait_until(lambda: receiver.accepted("seat.must_act"), "the message, once it is allowed", 60)
