"""Games played over HTTP."""

import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.support.client import random_action

# Long enough that no deadline falls during a test that is not about deadlines.
UNHURRIED = {"nope_ms": 600_000, "turn_ms": 600_000, "choice_ms": 600_000}


class Match:
    def __init__(self, players, view):
        self.players, self.id, self.path = players, view["id"], f"/v1/games/{view['id']}"
        self.invite = {"invite_code": view["invite_code"]}

    @classmethod
    def lobby(cls, players, visibility="private", max_players=5, rules_version=None, **options):
        body = {"visibility": visibility, "max_players": max_players, "options": UNHURRIED | options}
        match = cls(players, players[0].post("/v1/games", body | {"rules_version": rules_version})["view"])
        for guest in players[1:]:
            guest.post(f"{match.path}/join", match.invite)
        return match

    @classmethod
    def started(cls, players, **options):
        """Seat 0 goes first."""
        match = cls.lobby(players, **options)
        players[0].post(f"{match.path}/start", {"first_seat": 0})
        return match

    @classmethod
    def dealt(cls, players, holding, **options):
        """A started game in which each seat of `holding` has that card. Other deals are conceded."""
        for _ in range(500):
            match = cls.started(players, **options)
            if all(card in match.view(seat)["you"]["hand"] for seat, card in holding.items()):
                return match
            match.concede_to(0)
        raise AssertionError(f"no deal gave {holding}")

    def view(self, seat=0, **params):
        return self.players[seat].get(self.path, **params)

    def events(self, seat=0, **params):
        return self.players[seat].get(f"{self.path}/events", **params)["events"]

    def record(self):
        return self.players[0].get(f"{self.path}/record")

    def send(self, seat, type, prompt=None, **fields):
        """Gives the response. The prompt is the open one, unless it is named."""
        body = {"type": type, "prompt": prompt or self.view(seat)["prompt"]["id"], **fields}
        return self.players[seat].send("POST", f"{self.path}/actions", body)

    def act(self, seat, type, prompt=None, **fields):
        response = self.send(seat, type, prompt, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def move(self, view, rng=random):
        """One random action by a seat that the prompt waits for. Gives the Update."""
        seat = rng.choice(view["prompt"]["waiting_for"])
        own = view if view["you"]["seat"] == seat else self.view(seat)
        return self.players[seat].post(f"{self.path}/actions", random_action(own, rng))

    def play_out(self, rng=random):
        """Gives the last view."""
        view = self.view()
        while view["status"] == "playing":
            view = self.move(view, rng)["view"]
        return view

    def concede_to(self, winner):
        for seat in self.view()["players"]:
            if seat["alive"] and seat["seat"] != winner:
                self.players[seat["seat"]].post(f"{self.path}/concede")
        return self


def at_once(*calls):
    """Run the calls on threads that are released together, and give their results."""
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def types_of(events):
    return [event["type"] for event in events]
