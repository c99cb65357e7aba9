"""A complete player, which moves at random: python bot.py SERVER_URL [INVITE_CODE]"""

import json
import random
import sys
import time
import uuid
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

server, token = sys.argv[1].rstrip("/"), ""


def call(path, body=None):
    """POST the body, or GET if there is none. When the outcome is unknown, send the same again."""
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": uuid.uuid4().hex}
    request = Request(server + path, None if body is None else json.dumps(body).encode(), headers)
    for _ in range(60):
        try:
            with urlopen(request, timeout=40) as reply:
                return json.load(reply)
        except HTTPError as error:
            if error.code < 500 and error.code != 429:
                problem = json.load(error)
                if problem["code"] in ("stale_prompt", "too_late", "not_playing"):
                    return problem["update"]  # The game has moved on without us.
                sys.exit(problem["detail"])
            time.sleep(int(error.headers.get("Retry-After", 1)))
        except (OSError, HTTPException) as error:
            print(f"Trying again: {error}", file=sys.stderr)
            time.sleep(1)
    sys.exit("The server does not answer.")


token = call("/v1/players", {"name": "Example bot"})["token"]
if len(sys.argv) > 2:
    invite = {"invite_code": sys.argv[2]}
    game = "/v1/games/" + call("/v1/invites/lookup", invite)["id"]
    view = call(f"{game}/join", invite)["view"]
else:
    game = "/v1/games/" + call("/v1/games", {})["view"]["id"]
    call(f"{game}/bots", {})
    view = call(f"{game}/start", {})["view"]
print(f"Playing {game}")

while view["status"] not in ("finished", "cancelled"):
    update = None
    if view["prompt"] and view["you"]["seat"] in view["prompt"]["waiting_for"] and view["you"]["actions"]:
        offer = random.choice(view["you"]["actions"])
        choices = {name: random.choice(values) for name, values in offer["choose"].items()}
        update = call(f"{game}/actions", offer["body"] | choices)
    view = (update or call(f"{game}/events?after={view['version']}&wait_ms=25000"))["view"]
print({None: "Cancelled.", view["you"]["seat"]: "I won."}.get(view["winner"], "I lost."))
