"""How often a phone on a bad link misses a Nope window."""

import json
import subprocess
from pathlib import Path

from bench.machine import measured
from tests.support import bad_link as proxy

TABLES, SECONDS = 25, 70
_QUICK = {"react_ms": (1_200, 1_800)}
KINDS = {
    "the default 5 s window, with no options and no `think_ms`": {"react_ms": (3_000, 4_700), "plain": True},
    "a 2 s window, on the library": _QUICK | {"options": {"nope_ms": 2_000}},
    "a 2 s window with no grace, on the library": _QUICK | {"options": {"nope_ms": 2_000, "grace_ms": 0}},
}


def bad_link():
    """Players who take most of each window to react. Every kind of table shares the link."""
    with measured(rate_limits="off") as service, proxy.bad_link(service.url) as link:
        terms = {"server": service.url, "link": link.url, "tables": TABLES, "seconds": SECONDS}
        command = [
            "node",
            Path(__file__).with_suffix(".mjs"),
            json.dumps(terms | {"kinds": [*KINDS.values()]}),
        ]
        played = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=SECONDS + 180)
        logs = [[service.wired.log.load(each).events for each in ids] for ids in json.loads(played.stdout)]
    for kind, games in zip(KINDS, logs, strict=True):
        asked, answered = map(sum, zip(*(window for log in games for window in _windows(log)), strict=True))
        share = f"{asked - answered:,} of {asked:,} ({1 - answered / asked:.1%})"
        yield f"Answers on a bad link that miss {kind}", share


def _windows(log):
    """From the log, so that a window that never reached a player counts as missed."""
    for entry in log:
        if entry["type"] == "nope_window_opened":
            waited_for, answers = len(entry["data"]["waiting_for"]), 0
        elif entry["type"] == "play_allowed":
            answers += 1
        elif entry["type"] == "nope_window_closed":
            yield waited_for, answers
