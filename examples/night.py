"""A night of 32 players who move at random, over three rounds: python night.py SERVER_URL"""

import sys
import time

from ninelives_client import Client, play, random_action

if len(sys.argv) < 2:
    sys.exit(__doc__)
organiser, *clients = (Client(sys.argv[1]) for _ in range(33))
organiser.sign_up("Organiser")
players = {client.sign_up(f"Player {n}")["id"]: client for n, client in enumerate(clients, 1)}
made = organiser.post("/v1/tournaments", name="Friday night", rounds=3, table_size=4, visibility="public")
night = f"/v1/tournaments/{made['id']}"
for client in clients:
    client.post(f"{night}/join")
organiser.post(f"{night}/start")

while (now := organiser.get(night))["status"] == "running":
    seats = [(each, t["game_id"]) for t in now["tables"] if not t["ending"] for each in t["player_ids"]]
    play(random_action, *(players[each].join(game_id=game_id) for each, game_id in seats))
    time.sleep(0.5)
print(organiser.text(f"{night}/standings.csv").removeprefix("\ufeff"))
