import random
from collections import Counter

import pytest

from ninelives.events.cards import DECK
from tests.support.http_games import Match


def timeless(view):
    return view | {"server_time_ms": None}


@pytest.mark.slow
def test_a_past_view_is_what_that_seat_was_shown_then(service):
    match, rng, shown = Match.started(service.players(3)), random.Random(5), {}
    while True:
        views = [match.view(seat) for seat in range(3)]
        shown[views[0]["version"]] = views
        if views[0]["status"] != "playing":
            break
        match.move(views[0], rng)

    auditor, versions = service.key("auditor"), sorted(shown)
    for seq in range(4, versions[-1] + 1):
        end_of_append, seat = next(version for version in versions if version >= seq), seq % 3
        assert timeless(auditor.get(match.path, at=seq, seat=seat)) == timeless(shown[end_of_append][seat])


def test_a_past_view_of_the_lobby_follows_the_player_whose_seat_moved(service):
    host, second, third = service.players(3)
    match = Match.lobby([host, second])
    as_guest = second.get(match.path)
    host.post(f"{match.path}/leave")
    third.post(f"{match.path}/join", match.invite)
    second.post(f"{match.path}/start")
    assert timeless(second.get(match.path, at=2)) == timeless(as_guest)
    assert third.get(match.path, at=2)["you"] is None


def test_the_all_seeing_view_has_every_hand_and_the_draw_pile(service):
    match = Match.started(service.players(2))
    dealt = match.view()
    hands = [match.view(seat)["you"]["hand"] for seat in range(2)]
    match.act(0, "draw")
    drawn = match.events(after=dealt["version"])[0]["secret"]["data"]["card"]
    match.concede_to(0)

    revealed = match.view(1, at=dealt["version"], reveal="all")["revealed"]
    assert (revealed["hands"], revealed["draw_pile"][0]) == (hands, drawn)
    left_out = Counter(DECK) - Counter([*hands[0], *hands[1], *revealed["draw_pile"]])
    assert left_out == {"exploding_kitten": 3, "defuse": 2}
    assert match.view()["revealed"] is None


def test_a_moment_or_seat_that_does_not_exist_is_refused(service):
    match = Match.started(service.players(2)).concede_to(0)
    for query, code in [
        ({"at": 0}, "invalid_request"),
        ({"at": 999}, "history_changed"),
        ({"seat": 2}, "invalid_request"),
    ]:
        assert match.players[0].refused("GET", match.path, **query)["code"] == code
