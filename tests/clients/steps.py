"""Steps that several of these tests take."""

from itertools import count

from tests.support.client import Client
from tests.support.http_games import UNHURRIED, Match
from tests.support.waiting import wait_until

_users = count()


def app_player(app, name="Player"):
    """An app's players meet nobody else, so their lists hold only their own test's games."""
    player = app.post("/v1/app/players", {"external_id": f"user-{next(_users)}", "name": name})
    return Client(app.url, app.post(f"/v1/app/players/{player['id']}/tokens")["token"], player["id"])


def app_players(app, number):
    return [app_player(app, f"Player {each}") for each in range(number)]


def app_game(app, players, start=True, **options):
    body = {"player_ids": [each.id for each in players], "options": UNHURRIED | options}
    body |= {"start": True, "first_seat": 0} if start else {}
    return Match(players, app.post("/v1/app/games", body)["view"])


def every_item(client, path, limit=2, **params):
    items = []
    while True:
        page = client.get(path, limit=limit, **params)
        assert len(page["items"]) <= limit
        items += page["items"]
        if page["next_cursor"] is None:
            return items
        params["cursor"] = page["next_cursor"]


def wait_for_list(client, path, matches, **params):
    """Waits until the list, read by cursor, is these games in this order."""
    wanted = [each.id for each in matches]
    wait_until(lambda: [each["id"] for each in every_item(client, path, **params)] == wanted, path)


def updates(stream):
    return (each["data"] for each in stream if each.get("event") == "update")


def last_word(stream):
    """The code of the problem that a stream ends with."""
    *_, last = stream
    assert last["event"] == "problem"
    return last["data"]["code"]


def void(operator, match):
    dispute = match.players[0].post(f"{match.path}/disputes", {"seq": 1, "reason": "Unfair."})
    ruling = {"outcome": "upheld", "note": "So it was.", "void": True}
    operator.post(f"{match.path}/disputes/{dispute['id']}/ruling", ruling)
