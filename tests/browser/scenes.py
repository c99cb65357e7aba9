"""Moments that tests start from."""

from tests.support.http_games import Match
from tests.support.waiting import wait_until


def in_a_window(players, holding, **options):
    """Seat 0 has played a Skip."""
    match = Match.dealt(players, {0: "skip", **holding}, **options)
    match.window = match.act(0, "play", cards=["skip"])["view"]["prompt"]["id"]
    return match


def draw_until_a_kitten(match, seat):
    """Whoever else draws one puts it back on top, until `seat` has one to hide."""
    while (prompt := match.view()["prompt"])["kind"] == "turn" or prompt["waiting_for"] != [seat]:
        answer = {"type": "draw"} if prompt["kind"] == "turn" else {"type": "place_kitten", "position": 0}
        match.act(prompt["waiting_for"][0], prompt=prompt["id"], **answer)


def draw_until_an_explosion(match):
    """Gives the seat that exploded."""
    while all(each["alive"] for each in match.view()["players"]):
        seat = match.view()["prompt"]["waiting_for"][0]
        if match.act(seat, "draw")["view"]["turn"] and match.view()["prompt"]["kind"] == "place_kitten":
            match.act(seat, "place_kitten", position=0)
    return seat


def with_a_kitten_on_top(players):
    """It is seat 1's turn, and they have a Defuse."""
    while True:
        match = Match.started(players)
        while (prompt := match.view()["prompt"])["kind"] == "turn":
            match.act(prompt["waiting_for"][0], "draw", prompt["id"])
        if prompt["waiting_for"] == [0]:
            match.act(0, "place_kitten", position=0)
            return match
        match.concede_to(0)


def with_a_late_nope(service, players):
    """Seat 1 disputes a Nope that came after a window which was paused. The game goes on."""
    arbiter = service.key("auditor", name="Night desk")
    match = in_a_window(players, {1: "nope"}, nope_ms=3_000, grace_ms=500)
    arbiter.post(f"{match.path}/pause")
    arbiter.post(f"{match.path}/resume")
    wait_until(lambda: match.view()["prompt"]["id"] != match.window, "the deadline")
    match.send(1, "nope", match.window, think_ms=3_200)
    complaint = {"seq": match.window, "reason": "I pressed Nope with time still on the clock."}
    dispute = players[1].post(f"{match.path}/disputes", complaint)
    match.dispute = f"{match.path}/disputes/{dispute['id']}"
    match.case = f"replay/{match.id}?dispute={dispute['id']}"
    return match
