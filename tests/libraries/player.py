"""A player on the Python library, for test_scenarios.py. player.mjs is its twin."""

import json
import sys
from itertools import count

from ninelives_client import Client, random_action


def say(**line):
    print(json.dumps(line), flush=True)


asked, prompts = json.loads(sys.argv[1]), count()
client = Client(
    asked["url"], asked["token"], storage=asked["folder"], on_foreign_move=lambda e, _: say(foreign=e["seq"])
)
way, argument = getattr(client, asked["way"]), asked["argument"]
game = way(**argument) if isinstance(argument, dict) else way(argument)
say(seated=game.id)
outcome = game.play(lambda view: say(skipped=True) if next(prompts) < asked["skips"] else random_action(view))
proof = None if outcome == "unseated" else game.proof("Zoë\u2019s")
say(outcome=outcome, id=game.id, sealed_deal=game.sealed_deal, receipts=game.receipts, proof=proof)
