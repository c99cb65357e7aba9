"""Running a bot: one function from a view to an action."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, cast

from ninelives_client.game import Bot, Game
from ninelives_client.shapes import Action, Outcome, View


def random_action(view: View) -> Action | None:
    """Picks any of the seat's offers, and any value for each of its choices. It is a whole bot."""
    if not (view["you"] and view["you"]["actions"]):
        return None
    offer = random.choice(view["you"]["actions"])
    choices = cast(dict[str, list[Any]], offer["choose"])
    return cast(Action, offer["body"] | {name: random.choice(values) for name, values in choices.items()})


def play(bot: Bot, *games: Game) -> list[Outcome | None]:
    """Plays games at once, each in a thread, and gives their outcomes. An error in one stops them all."""
    stop = threading.Event()
    with ThreadPoolExecutor(len(games) or 1) as threads:
        try:
            playing = [threads.submit(game.play, bot, stop) for game in games]
            for each in as_completed(playing):
                each.result()
        finally:
            stop.set()
    return [each.result() for each in playing]
