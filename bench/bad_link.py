"""How often a phone on a bad link misses a Nope window, with grace and without."""

import json
import subprocess
from collections import Counter
from pathlib import Path

from bench.machine import measured
from tests.support import bad_link as proxy

TABLES, SECONDS = 30, 55
GRACES_MS = (2_000, 0)


def bad_link():
    """Players on the JavaScript library, who react in 1.2 to 1.8 s. Both kinds of table share the link."""
    with measured(rate_limits="off") as service, proxy.bad_link(service.url) as link:
        terms = {"server": service.url, "link": link.url, "tables": TABLES, "seconds": SECONDS}
        command = ["node", Path(__file__).with_suffix(".mjs"), json.dumps(terms | {"graces_ms": GRACES_MS})]
        played = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=SECONDS + 120)
        logs = [service.wired.log.load(game_id).events for game_id in json.loads(played.stdout)]
    asked, missed = Counter(), Counter()
    for log in logs:
        grace_ms = log[0]["data"]["options"].get("grace_ms", 0)
        for waited_for, answers in _windows(log):
            asked[grace_ms] += waited_for
            missed[grace_ms] += waited_for - answers
    for each in GRACES_MS:
        share = f"{missed[each]:,} of {asked[each]:,} ({missed[each] / asked[each]:.1%})"
        yield f"Answers that miss a 2 s Nope window on a bad link, `grace_ms` {each:,}", share


def _windows(log):
    """From the log, so that a window that never reached a player counts as missed."""
    for entry in log:
        if entry["type"] == "nope_window_opened":
            waited_for, answers = len(entry["data"]["waiting_for"]), 0
        elif entry["type"] == "play_allowed":
            answers += 1
        elif entry["type"] == "nope_window_closed":
            yield waited_for, answers
