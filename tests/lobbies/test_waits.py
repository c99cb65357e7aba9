"""A wait ends when its player is dealt in elsewhere, or blocks someone at the table."""

import pytest

from ninelives.service.refusals import Code
from tests.support.table import refused

DAY_MS = 86_400_000
NOT_OPEN, YOUR_BLOCK = (
    "This table is not open to you.",
    "You have blocked one of these players. Unblock them to play.",
)
WAITS = {
    "rematch": lambda room, who, other: room.rematch(who, room.played([who, other])),
    "quick match": lambda room, who, other: room.queue(who, 3, rated=True),
    "public guest": lambda room, who, other: room.host([other, who], public=True),
    "private guest": lambda room, who, other: room.host([other, who]),
    "host": lambda room, who, other: room.host([who, other], public=True),
    "slow": lambda room, who, other: room.queue(who, 3, turn_ms=DAY_MS),
}
DEALS = {
    "quick match": lambda room, pair: [room.queue(each, rated=True) for each in pair],
    "host": lambda room, pair: room.start(pair[0], room.host(pair)),
    "slow": lambda room, pair: [room.queue(each, turn_ms=DAY_MS) for each in pair],
}
ENDED = {"quick match", "rematch", "public guest", "private guest"}


@pytest.mark.parametrize("deal", DEALS)
def test_which_waits_a_deal_ends(room, deal):
    ann, bob, cat = room.players(3)
    tables = {name: wait(room, ann, cat) for name, wait in WAITS.items()}
    room.wired.projector.catch_up()
    DEALS[deal](room, [ann, bob])
    ended = {name for name, table in tables.items() if ann.id not in room.look(table).people}
    assert ended == (set() if deal == "slow" else ENDED)


def test_a_wait_that_was_still_being_stored_at_a_deal_gives_no_second_game(room, monkeypatch):
    ann, bob, cat = room.players(3)
    late = room.queue(ann, rated=True)
    room.wait(1)
    with monkeypatch.context() as patch:
        patch.setattr(room.wired.games, "before_deal", lambda state: None)
        room.start(bob, room.host([bob, ann]))
    room.wired.projector.catch_up()
    room.queue(cat, rated=True)
    assert room.seated(late) == ("lobby", cat.id)


def test_of_two_ready_checks_only_the_first_to_end_deals(room):
    ann, bob, cat = room.players(3)
    casual, rated = room.queue(ann), room.queue(ann, rated=True)
    room.queue(bob, sealed=True)
    room.queue(cat, rated=True, sealed=True)
    room.reveal(cat, rated)
    assert (room.seated(rated), room.seated(casual)) == (("playing", ann.id, cat.id), ("lobby", bob.id))


def test_of_two_deals_at_the_same_moment_exactly_one_stands(room, monkeypatch):
    ann, bob, cat = room.players(3)
    casual, rated, unseat = room.queue(ann), room.queue(ann, rated=True), room.wired.waits.unseat

    def overtaken(*arguments):
        monkeypatch.undo()
        room.queue(cat, rated=True)
        return unseat(*arguments)

    monkeypatch.setattr(room.wired.waits, "unseat", overtaken)
    room.queue(bob)
    assert (room.seated(casual), room.seated(rated)) == (("playing", ann.id, bob.id), ("lobby", cat.id))


@pytest.mark.parametrize("busy", [True, False])
def test_a_full_public_lobby_starts_without_its_host_unless_they_play_elsewhere(room, busy):
    host, guest, other = room.players(3)
    table = room.host([host, guest], seats=2, public=True)
    if busy:
        room.start(host, room.host([host, other]))
    room.wait(60_000)
    assert room.seated(table) == (("lobby", guest.id) if busy else ("playing", host.id, guest.id))


@pytest.mark.parametrize(("turn_ms", "idle_ms"), [(600_000, 3_600_000), (DAY_MS, 7 * DAY_MS)])
def test_a_slow_table_and_its_invitation_outlast_an_idle_hour(room, turn_ms, idle_ms):
    host, guest = room.players(2)
    table = room.host([host], turn_ms=turn_ms)
    room.wait(idle_ms - 1)
    assert room.wired.lobbies.find_by_invite(guest, table.invite_code).state.id == table.id
    room.wait(1)
    assert room.look(table).status == "cancelled"


def test_a_host_who_blocks_removes_and_a_guest_who_blocks_leaves(room):
    host, pest, ann, bob = players = room.players(4)
    table = room.host(players)
    room.block(host, pest)
    room.block(ann, bob)
    assert room.seated(table) == ("lobby", host.id, bob.id)
    with refused(Code.FORBIDDEN, YOUR_BLOCK):
        room.join(ann, table)


@pytest.mark.parametrize("told", [True, False], ids=["at once", "at the deal"])
def test_a_block_during_a_ready_check_stops_the_deal(room, told):
    ann, bob = room.players(2)
    table = room.queue(ann)
    room.queue(bob, sealed=True)
    if told:
        room.block(ann, bob)
    else:
        room.wired.blocks.block(ann.id, bob.id, room.now)
        with refused(Code.STALE_PROMPT):
            room.reveal(bob, table)
    assert room.seated(table) == ("lobby", bob.id)


@pytest.mark.parametrize("blocker_first", [True, False])
def test_a_third_players_rematch_seats_only_the_first_of_two_who_are_kept_apart(room, blocker_first):
    blocker, blocked, cat = players = room.players(3)
    game = room.played(players)
    room.block(blocker, blocked)
    first, second = (blocker, blocked) if blocker_first else (blocked, blocker)
    table = room.rematch(cat, game)
    room.rematch(first, game)
    with refused(Code.FORBIDDEN, NOT_OPEN if blocker_first else YOUR_BLOCK):
        room.rematch(second, game)
    with refused(Code.NOT_FOUND):
        room.wired.rematches.find(second, game.id)
    assert room.seated(table) == ("lobby", cat.id, first.id)


def test_no_offer_of_a_rematch_stands_between_two_who_are_kept_apart(room):
    ann, bob = players = room.players(2)
    game = room.played(players)
    offer = room.rematch(ann, game)
    room.block(ann, bob)
    assert room.look(offer).status == "cancelled"
    for who, words in ((ann, YOUR_BLOCK), (bob, NOT_OPEN)):
        with refused(Code.FORBIDDEN, words):
            room.rematch(who, game)
