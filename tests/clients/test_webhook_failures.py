"""Receivers that refuse, and stored things that cannot be read. Every address is the test's own receiver."""

import io
from datetime import UTC, datetime

import orjson
import pytest
from prometheus_client.parser import text_string_to_metric_families

from ninelives.events.store import keys
from ninelives.service.backup.restore import check_backup
from ninelives.service.webhooks import outbox, receivers
from tests.clients.steps import app_game, app_players
from tests.clients.test_webhooks import PATH, waiting
from tests.support.waiting import wait_until


def deliver(service, webhook):
    service.wired.feeds.step(service.wired.outbox)
    for message_id in waiting(service, webhook):
        service.wired.deliveries.deliver(message_id)


def total(operator, name, **labels):
    families = text_string_to_metric_families(operator.send("GET", "/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


def test_a_410_switches_a_webhook_off_until_its_app_switches_it_on(by_hand, receiver):
    app, receiver.mood = by_hand.key("app"), "gone"
    webhook, players = app.post(PATH, {"url": receiver.url}), app_players(app, 2)
    for _ in range(2):
        app_game(app, players)
    deliver(by_hand, webhook)
    (listed,) = app.get(PATH)["items"]
    assert listed["disabled_reason"] == "gone" and listed["disabled_ms"] >= listed["created_ms"]
    app_game(app, players)
    by_hand.wired.feeds.step(by_hand.wired.outbox)
    assert (len(receiver.deliveries), waiting(by_hand, webhook)) == (1, [])

    enable, receiver.mood = f"{PATH}/{webhook['id']}/enable", "accept"
    assert by_hand.key("app").refused("POST", enable)["code"] == "not_found"
    assert app.post(enable) | {"secret": webhook["secret"]} == webhook
    match = app_game(app, players)
    deliver(by_hand, webhook)
    assert [each["game_id"] for each in receiver.accepted("seat.must_act")] == [match.id]


def test_retry_after_holds_back_every_message_to_that_receiver(by_hand, receiver):
    app, wired = by_hand.key("app"), by_hand.wired
    webhook, players = app.post(PATH, {"url": receiver.url}), app_players(app, 2)
    receiver.mood, receiver.retry_after = "busy", "120"
    for _ in range(2):
        app_game(app, players)
    before_ms = wired.clock.now_ms()
    deliver(by_hand, webhook)
    wired.webhooks.rest(webhook["id"], 1)
    assert len(receiver.deliveries) == 1 and wired.webhooks.rest_left_ms(webhook["id"]) > 100_000
    due_ms = [
        int(by_hand.redis.ask("ZSCORE", outbox.due_key(keys.partition_of(each)), each))
        for each in waiting(by_hand, webhook)
    ]
    assert len(due_ms) == 2 and all(119_900 <= each - before_ms < 140_000 for each in due_ms)


@pytest.mark.parametrize(
    ("header", "wait_s"),
    [
        (" 90 ", 90),
        ("Fri, 01 Jan 2027 00:02:00 GMT", 120),
        ("Friday, 01-Jan-27 00:02:00 GMT", 120),
        ("Fri Jan  1 00:02:00 2027", 120),
        ("Thu, 31 Dec 2026 00:00:00 GMT", 0),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 3_600),
        pytest.param("9" * 5_000, 3_600, id="huge"),
        *((each, 0) for each in ("", "-5", "soon", "nan", "Fri, 99 Jan 2027 00:00:00 GMT")),
    ],
)
def test_retry_after_is_seconds_or_a_date_and_is_bounded(header, wait_s):
    assert receivers.retry_after_ms(header, datetime(2027, 1, 1, tzinfo=UTC)) == wait_s * 1_000


@pytest.mark.parametrize("spoil", [("HSET", "profile", "{"), ("HDEL", "name"), ("SET", "no hash")])
def test_an_unreadable_account_costs_only_its_own_name(by_hand, receiver, spoil):
    app = by_hand.key("app")
    webhook, (garbled, sound) = app.post(PATH, {"url": receiver.url}), app_players(app, 2)
    spoiled, other = app_game(app, [garbled, sound]), app_game(app, [sound, garbled])
    broken_key = by_hand.key("auditor")
    for each in (garbled, broken_key):
        by_hand.redis.ask(spoil[0], f"nl:account:{{{each.id}}}", *spoil[1:])
    by_hand.redis.ask("SPUBLISH", "nl:{account-changes}", garbled.id)
    deliver(by_hand, webhook)
    told = {each["game_id"]: each["external_id"] for each in receiver.accepted("seat.must_act")}
    assert told == {spoiled.id: None, other.id: sound.get("/v1/me")["external_id"]}
    wait_until(lambda: [each["name"] for each in other.view()["players"]] == ["Player 1", None], "the view")
    other.act(0, "draw")
    listed = {each.id for each in by_hand.wired.accounts.key_accounts()}
    assert app.id in listed and broken_key.id not in listed
    by_hand.redis.ask("DEL", f"nl:account:{{{garbled.id}}}", f"nl:account:{{{broken_key.id}}}")


def test_an_unreadable_webhook_line_or_message_holds_up_no_other(by_hand, receiver):
    app, wired, ask = by_hand.key("app"), by_hand.wired, by_hand.redis.ask
    webhook, players = app.post(PATH, {"url": receiver.url}), app_players(app, 2)
    app_id = app.get("/v1/me")["app_id"]
    no_events = orjson.dumps({"id": "2", "url": "", "events": None, "secret": "", "created_ms": 1})
    ask("HSET", f"nl:webhooks:{{{app_id}}}", "1", "{", "2", no_events)
    other = by_hand.key("app")
    app_game(other, app_players(other, 2))
    ask("SET", f"nl:webhooks:{{{other.get('/v1/me')['app_id']}}}", "no hash")
    misshapen = orjson.dumps([1, [1, "finished", False, app_id, *[None] * 12], []])
    for partition in wired.meta.partitions:
        for facts in (misshapen, b"\xff"):
            ask("XADD", keys.feed(partition), "*", "game", "nonsense", "facts", facts)
    match = app_game(app, players)
    garbled, partition = f"{match.id}_0_{webhook['id']}", keys.partition_of(match.id)
    ask("HSET", outbox.outbox_key(partition), garbled, "[]")
    ask("ZADD", outbox.due_key(partition), 0, garbled)

    deliver(by_hand, webhook)
    assert [each["game_id"] for each in receiver.accepted("seat.must_act")] == [match.id]
    assert (waiting(by_hand, webhook), wired.feeds.step(wired.outbox)) == ([], [])
    assert [each["id"] for each in app.get(PATH)["items"]] == [webhook["id"]]
    _, omitted = wired.backup.back_up(io.BytesIO())
    assert {f"1 of {app_id}", f"2 of {app_id}"} <= {each.id for each in omitted}
    assert not any(webhook["id"] in each.id for each in omitted)


def test_pending_messages_are_delivered_after_a_restore(by_hand, new_service, receiver):
    app, receiver.mood = by_hand.key("app"), "fail"
    webhook = app.post(PATH, {"url": receiver.url, "prompt_kinds": ["turn"], "when_disconnected": True})
    off = app.post(PATH, {"url": receiver.url, "unanswered_after_ms": 0})
    players = app_players(app, 2)
    tried = app_game(app, players)
    deliver(by_hand, webhook)
    receiver.mood = "gone"
    deliver(by_hand, off)
    still_in_the_feed = app_game(app, players)
    by_hand.wired.backup.back_up(file := io.BytesIO())

    new = new_service(webs=0, workers=0, webhooks_allow_private="on", partitions=1)
    new.wired.restore.restore(file, check_backup(file))
    new.wired.ownership.take_over()
    receiver.mood = "accept"
    deliver(new, webhook)
    assert {each["game_id"] for each in receiver.accepted("seat.must_act")} == {
        tried.id,
        still_in_the_feed.id,
    }
    assert receiver.met("fail")[0].id in {each.id for each in receiver.met("accept")}
    app_id = app.get("/v1/me")["app_id"]
    assert new.wired.webhooks.of(app_id) == by_hand.wired.webhooks.of(app_id)


@pytest.mark.slow
def test_failed_deliveries_are_in_the_metrics(tight, receiver):
    app, operator, receiver.mood = tight.key("app"), tight.key("operator"), "fail"

    def counts():
        failures = (
            total(operator, "ninelives_webhook_failures_total", reason=each) for each in ("status", "gone")
        )
        return [*failures, total(operator, "ninelives_webhook_deliveries_total")]

    status, gone, delivered = counts()
    app.post(PATH, {"url": receiver.url})
    players = app_players(app, 2)
    app_game(app, players)
    wait_until(lambda: counts()[0] > status, "a failure")
    receiver.mood = "accept"
    wait_until(lambda: counts()[2] > delivered, "a delivery")
    receiver.mood = "gone"
    app_game(app, players)
    wait_until(lambda: counts()[1] > gone, "a 410")
    assert counts() == [status + len(receiver.met("fail")), gone + 1, delivered + 1]


@pytest.mark.slow
def test_failed_archiving_is_in_the_metrics(new_service, tmp_path):
    service = new_service(archive_url=tmp_path / "archive", archive_after_ms=0, partitions=1)
    app, operator = service.key("app"), service.key("operator")
    players = app_players(app, 2)
    app_game(app, players).concede_to(0)
    wait_until(lambda: total(operator, "ninelives_archived_games_total") == 1, "a game to be archived")
    assert total(operator, "ninelives_archive_failures_total") == 0
    (tmp_path / "archive").rename(tmp_path / "unmounted")
    app_game(app, players).concede_to(0)
    wait_until(lambda: total(operator, "ninelives_archive_failures_total", process="slow-jobs"), "a failure")
