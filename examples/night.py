"""A night of 32 players who move at random, over three rounds: python night.py SERVER_URL"""

import json
import random
import sys
import time
from urllib.request import Request, urlopen

server = sys.argv[1].rstrip("/")


def call(path, token="", body=None):
    data = None if body is None else json.dumps(body).encode()
    return json.load(urlopen(Request(server + path, data, {"Authorization": f"Bearer {token}"})))


organiser, *players = (call("/v1/players", body={"name": f"Player {n}"}) for n in range(33))
tokens = {player["id"]: player["token"] for player in players}
terms = {"name": "Friday night", "rounds": 3, "table_size": 4, "visibility": "public"}
night = "/v1/tournaments/" + call("/v1/tournaments", organiser["token"], terms)["id"]
for token in tokens.values():
    call(f"{night}/join", token, {})
call(f"{night}/start", organiser["token"], {})

while (now := call(night))["status"] == "running":
    for table in (each for each in now["tables"] if each["ending"] is None):
        game = f"/v1/games/{table['game_id']}"
        view = [call(f"{game}/join", tokens[each], {}) for each in table["player_ids"]][-1]["view"]
        while view["status"] == "playing":
            token = tokens[view["players"][view["prompt"]["waiting_for"][0]]["player_id"]]
            offer = random.choice(call(game, token)["you"]["actions"])
            choices = {name: random.choice(values) for name, values in offer["choose"].items()}
            view = call(f"{game}/actions", token, offer["body"] | choices)["view"]
    time.sleep(0.5)
print(urlopen(f"{server}{night}/standings.csv").read().decode("utf-8-sig"))
