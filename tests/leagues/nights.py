"""Apps, their players and their tournaments, over HTTP."""

import uuid

from tests.support.client import Client
from tests.support.http_games import UNHURRIED, Match
from tests.support.waiting import wait_until


class App:
    """A pool of its own, so that no other test's players are in its lists."""

    def __init__(self, service):
        self.service, self.key = service, service.key("app")
        self.id = self.key.get("/v1/me")["app_id"]

    def players(self, count):
        return [self._player(f"Player {number}") for number in range(count)]

    def staff(self, role, live=False):
        return self.service.key(role, live=live, app_id=self.id)

    def game(self, players, **body):
        body = {"player_ids": [each.id for each in players], "options": UNHURRIED, "start": True, **body}
        return Match(players, self.key.post("/v1/app/games", body)["view"])

    def _player(self, name):
        player_id = self.key.post("/v1/app/players", {"name": name, "external_id": uuid.uuid4().hex})["id"]
        return Client(self.key.url, self.key.post(f"/v1/app/players/{player_id}/tokens")["token"], player_id)


class Night:
    def __init__(self, organiser, players, **terms):
        self.organiser, self.players = organiser, {}
        body = {"name": "Night", "rounds": 1, "table_size": 4, "options": UNHURRIED, **terms}
        self.id = organiser.post("/v1/tournaments", body)["id"]
        self.path = f"/v1/tournaments/{self.id}"
        for player in players:
            self.enter(player)

    def enter(self, player):
        self.players[player.id] = player
        return player.post(f"{self.path}/join")

    def start(self):
        return self.tables(self.organiser.post(f"{self.path}/start"))

    def read(self):
        return self.organiser.get(self.path)

    def when(self, **wanted):
        return wait_until(lambda: wanted.items() <= (now := self.read()).items() and now, wanted, 60)

    def tables(self, shown):
        return [
            Match(
                [self.players[each] for each in table["player_ids"]],
                {"id": table["game_id"], "invite_code": None},
            )
            for table in shown["tables"]
        ]

    def points(self):
        return {row["player_id"]: row["points"] for row in self.read()["standings"]}


def check_in(table):
    for player in table.players:
        player.post(f"{table.path}/join")
    return table


def finish(table):
    """Its players concede from the last seat down, so that their places are in seat order."""
    for player in table.players[:0:-1]:
        player.post(f"{table.path}/concede")
    return table


def void(referee, table):
    dispute = referee.post(f"{table.path}/disputes", {"seq": 1, "reason": "Collusion."})
    return referee.post(
        f"{table.path}/disputes/{dispute['id']}/ruling", {"outcome": "upheld", "note": "Void.", "void": True}
    )


def code_of(caller, method, path, body=None):
    return caller.refused(method, path, body)["code"]


def listed(caller, path, field="player_id", **params):
    return [each[field] for each in caller.get(path, **params)["items"]]
