"""Who meets whom in quick match, and when they are dealt."""

import pytest

from ninelives.service.refusals import Code
from tests.support.table import refused

CHECK_MS, DAY_MS = 20_000, 86_400_000


def reason(room, table):
    return room.last_event(table)["data"].get("reason")


def test_like_meets_like_and_is_dealt_at_once(room):
    ann, bob, *others = room.players(5)
    table = room.queue(ann)
    unlike = [{"seats": 3}, {"turn_ms": 70_000}, {"rated": True}]
    assert table.id not in [room.queue(each, **terms).id for each, terms in zip(others, unlike, strict=True)]
    room.wait(5_000)
    assert (room.queue(bob).id, room.seated(table)) == (table.id, ("playing", ann.id, bob.id))


def test_nobody_is_seated_at_a_hosts_table(room):
    host, stranger = room.players(2)
    hosted = room.host([host], seats=2, public=True)
    room.wired.projector.catch_up()
    assert room.queue(stranger).id != hosted.id


def test_a_silent_seat_is_lost_and_the_table_waits_on(room):
    gone, bob, cat = room.players(3)
    table = room.queue(gone)
    room.wait(30_000)
    assert room.queue(bob).check_in.waiting_for == (0,)
    room.wait(CHECK_MS - 1)
    assert room.seated(table) == ("lobby", gone.id, bob.id)
    room.wait(1_000)
    room.request(bob)
    room.queue(cat)
    assert room.seated(table) == ("playing", bob.id, cat.id)


@pytest.mark.parametrize("sign", ["a request before", "a stream", "a request after", "checking in"])
def test_each_sign_of_life_gets_a_seat_dealt(room, sign):
    ann, bob = room.players(2)
    table, connections = room.queue(ann), room.wired.hub.connections
    room.wait(30_000)
    if sign == "a request before":
        room.request(ann)
    room.wait(4_900)
    if sign == "a stream":
        room.wired.heartbeats.beat()
        connections.opened(ann.id, table.id)
    if room.queue(bob).status == "lobby":
        room.wait(CHECK_MS - 1_000)
        {"a request after": room.request, "checking in": lambda who: room.join(who, table)}[sign](ann)
        room.wait(250)
    assert room.seated(table) == ("playing", ann.id, bob.id)


@pytest.mark.parametrize("also_stalled", [False, True])
def test_two_who_are_there_do_not_wait_for_someone_who_is_not(room, also_stalled):
    gone, other_gone, bob, cat = room.players(4)
    room.block(gone, other_gone)
    for each in (gone, other_gone)[: 1 + also_stalled]:
        room.queue(each)
    room.wait(30_000)
    tables = {each: room.queue(each) for each in (bob, cat)}
    for _ in range(4):
        room.wait(250)
        tables = {
            each: room.queue(each) if reason(room, table) == "requeue" else table
            for each, table in tables.items()
        }
    status, *people = room.seated(tables[bob])
    assert (status, set(people)) == ("playing", {bob.id, cat.id})


def test_a_slow_table_is_dealt_with_no_sign_of_life_and_no_reveal(room):
    ann, bob = room.players(2)
    table = room.queue(ann, turn_ms=DAY_MS, choice_ms=DAY_MS, sealed=True)
    room.wait(2 * 3_600_000)
    room.queue(bob, turn_ms=DAY_MS, choice_ms=DAY_MS)
    room.wait(60_000)
    assert room.seated(table) == ("playing", ann.id, bob.id)


@pytest.mark.parametrize("version", [1, 2])
def test_under_earlier_rules_the_silent_are_not_dealt_in_either(room, version):
    gone, bob, cat = room.players(3)
    room.queue(gone, rules_version=version)
    room.wait(30_000)
    table = room.queue(bob, rules_version=version)
    room.queue(cat, rules_version=version)
    assert (room.seated(table), table.host) == (("playing", bob.id, cat.id), None)


def test_a_table_where_all_are_alive_comes_before_an_older_one(room):
    gone, bob, cat = room.players(3)
    room.block(bob, gone)
    room.queue(gone)
    room.wait(30_000)
    assert room.queue(bob).id == room.queue(cat).id


def test_someone_who_queued_during_a_check_that_fails_is_requeued(room):
    ann, flake, cat = room.players(3)
    older = room.queue(ann)
    assert room.queue(flake, sealed=True).ready_check
    room.wait(1)
    younger = room.queue(cat)
    room.wait(CHECK_MS + 250)
    assert (room.seated(older), reason(room, younger)) == (("lobby", ann.id), "requeue")
    room.request(ann)
    assert (room.queue(cat).id, room.look(older).status) == (older.id, "playing")


@pytest.mark.parametrize("asks_again", [True, False])
def test_an_unblock_brings_two_tables_together(room, asks_again):
    ann, bob = room.players(2)
    room.block(ann, bob)
    older = room.queue(ann)
    room.wait(1)
    younger = room.queue(bob)
    room.wait(60_000)
    assert (room.queue(ann).id, room.queue(bob).id) == (older.id, younger.id)
    room.wired.blocks.unblock(ann.id, bob.id)
    if not asks_again:
        room.wait(1_000)
        assert reason(room, younger) == "requeue"
    room.request(ann)
    room.queue(bob)
    assert (room.seated(older), room.look(younger).status) == (("playing", ann.id, bob.id), "cancelled")


def test_a_table_is_requeued_if_some_of_its_players_would_fill_an_older_one(room):
    ann, bob, cat, dan = room.players(4)
    for each in (cat, dan):
        room.block(ann, each)
    room.queue(ann, 3)
    room.queue(bob, 3)
    room.wait(1)
    younger = room.queue(cat, 3)
    assert room.queue(dan, 3).id == younger.id
    room.wired.blocks.unblock(ann.id, dan.id)
    room.wait(1_000)
    assert reason(room, younger) == "requeue"


def test_the_older_table_is_requeued_if_only_its_players_can_fill_the_other(room):
    ann, bob, cat, dan = room.players(4)
    for each in (cat, dan):
        room.block(ann, each)
    older, _ = (room.queue(each, 3) for each in (ann, bob))
    room.wait(1)
    younger, _ = (room.queue(each, 3) for each in (cat, dan))
    room.wait(1_000)
    assert reason(room, older) == "requeue"
    room.queue(ann, 3)
    room.queue(bob, 3)
    assert room.seated(younger) == ("playing", cat.id, dan.id, bob.id)


def test_a_queue_that_redis_has_lost_mends_itself(room, bare_redis):
    ann, bob = room.players(2)
    older = room.queue(ann)
    room.wait(600_000)
    bare_redis.ask("DEL", *bare_redis.ask("KEYS", "nl:queue:*"))
    younger = room.queue(bob)
    room.wait(60_000)
    assert (room.look(older).status, reason(room, younger)) == ("lobby", "requeue")


def test_a_table_is_requeued_before_failed_checks_can_cancel_it(room):
    ann, *flakes = room.players(5)
    table = room.queue(ann)
    for flake in flakes:
        room.request(ann)
        assert room.queue(flake, sealed=True).id == table.id
        room.wait(CHECK_MS + 250)
    assert reason(room, table) == "requeue"


def test_bots_come_once_every_seat_has_waited_as_it_asked(room):
    ann, bob, cat = room.players(3)
    table = room.queue(ann, 4, bots_after_ms=1_000)
    room.queue(bob, 4)
    room.wait(10_000)
    room.queue(bob, 4, bots_after_ms=12_000)
    room.request(ann)
    room.wait(1_999)
    assert len(room.look(table).players) == 2
    room.wait(1)
    assert (room.seated(table), room.look(table).full) == (("playing", ann.id, bob.id), True)
    assert room.queue(cat, 4).id != table.id


def test_asking_again_for_bots_now_deals_at_once(room):
    (ann,) = room.players(1)
    table = room.queue(ann, bots_after_ms=60_000)
    room.wait(30_000)
    assert (room.queue(ann, bots_after_ms=0).id, room.look(table).status) == (table.id, "playing")


@pytest.mark.parametrize("terms", [{"rated": True}, {"rules_version": 2}])
def test_a_request_for_bots_that_cannot_be_met_seats_nobody(room, terms):
    (ann,) = room.players(1)
    with refused(Code.INVALID_REQUEST):
        room.queue(ann, bots_after_ms=0, **terms)
    assert room.wired.seating.open_games.held(ann.id) == {}


@pytest.mark.parametrize("key", [None, "tonight"])
def test_sent_again_it_gives_the_same_table_before_and_after_the_deal(room, key):
    ann, bob, cat = room.players(3)
    table = room.queue(ann, key=key)
    assert room.queue(ann, key=key).id == room.queue(bob, key=key).id == table.id
    waiting = room.queue(cat)
    room.wired.projector.catch_up()
    assert room.queue(ann, key=key).id == room.queue(bob, key=key).id == table.id
    assert room.queue(ann, key="another").id == waiting.id


def test_with_no_key_it_finds_a_new_game_once_the_player_is_out_or_a_slow_one_is_under_way(room):
    ann, bob, cat = room.players(3)
    *_, quick = (room.queue(each, 3) for each in (ann, bob, cat))
    room.wired.playing.concede(ann, quick.id, room.now)
    assert room.queue(ann, 3).id != quick.id
    *_, slow = (room.queue(each, turn_ms=DAY_MS) for each in (ann, bob))
    assert room.queue(ann, turn_ms=DAY_MS).id == slow.id
    room.wait(15 * 60_000)
    assert room.queue(ann, turn_ms=DAY_MS).id != slow.id
