"""The bot, which plays from one seat's View and nothing else."""

from ninelives.events.actions import Action
from ninelives.events.chain import Json
from ninelives.service.rules.prompts import PROMPTS
from ninelives.service.rules.strategy import Pick


def choose(view: Json, pick: Pick) -> Action | None:
    """Picks the seat's answer. None if nothing is on offer, or if it lets a Nope window pass."""
    if not view["you"] or not view["you"]["actions"]:
        return None
    return PROMPTS[view["prompt"]["kind"]].bot(view, pick)
