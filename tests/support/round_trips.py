"""Counts the round trips to Redis between a move's request and its reply."""

import random
import time
from typing import NamedTuple
from unittest.mock import patch

from ninelives.events.store.node import Node
from ninelives.service.api.app import create_app
from ninelives.service.wiring import Services
from tests.support.client import random_action

LULL_S = 60


class RoundTrips(NamedTuple):
    warm: int
    after_a_lull: int


def round_trips_of_a_move(settings):
    """The most that any of twenty moves takes, with the application in this process and no loops."""
    wired, rng = Services(settings), random.Random(0)
    wired.check_in()
    http = create_app(wired).test_client()
    players = [http.post("/v1/players", json={"name": "Seat"}).json for _ in range(4)]
    headers = [{"Authorization": f"Bearer {player['token']}"} for player in players]
    view = http.post("/v1/games", headers=headers[0]).json["view"]
    path = f"/v1/games/{view['id']}"
    for guest in headers[1:]:
        http.post(f"{path}/join", headers=guest, json={"invite_code": view["invite_code"]})
    view = http.post(f"{path}/start", headers=headers[0]).json["view"]

    counts, started_s, passed_s = {False: [], True: []}, time.monotonic(), 0
    while view["status"] == "playing" and len(counts[True]) < 10:
        seat, lull = view["prompt"]["waiting_for"][0], len(counts[False]) > len(counts[True])
        action = random_action(http.get(path, headers=headers[seat]).json, rng)
        with patch.object(time, "monotonic", lambda: started_s + passed_s):  # noqa: B023
            wired.accounts.refresh()
            passed_s += 1
            for player in players:
                wired.accounts.fresh(player["id"])
            for _ in range(LULL_S // 4 if lull else 0):
                passed_s += 4
                wired.accounts.refresh()
            with patch.object(Node, "exchange", autospec=True, side_effect=Node.exchange) as exchange:
                view = http.post(f"{path}/actions", headers=headers[seat], json=action).json["view"]
        counts[lull].append(exchange.call_count)
    wired.store.topology.close()
    return RoundTrips(max(counts[False]), max(counts[True]))
