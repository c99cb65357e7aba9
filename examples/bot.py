"""A complete player, which moves at random: python bot.py SERVER_URL [INVITE_CODE]"""

import json
import sys

from ninelives_client import Client, random_action

if len(sys.argv) < 2:
    sys.exit(__doc__)
client = Client(sys.argv[1])
client.sign_up("Example bot")
if len(sys.argv) > 2:
    game = client.join(sys.argv[2])
else:
    game = client.create_game()
    game.post("bots")
    game.post("start")
print(f"Playing {game.path}", flush=True)

outcome = game.play(random_action)
print({"won": "I won.", "lost": "I lost.", "unseated": "I lost my seat."}.get(outcome, "Cancelled."))
print(f"Keep this for `ninelives verify --receipt`:\n{json.dumps(game.receipts)}")
