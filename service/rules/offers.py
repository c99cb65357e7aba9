"""The legal actions. An action is legal because it is on offer, so the list and the check cannot disagree."""

from ninelives.events.chain import Json
from ninelives.projections.state import State, Status
from ninelives.service.rules.prompts import PROMPTS, Offer


def offers(state: State, seat: int) -> list[Offer]:
    """Everything that this seat may answer to the open prompt."""
    prompt = state.prompt
    if prompt is None or state.status is not Status.PLAYING or not state.players[seat].alive:
        return []
    rules = PROMPTS[prompt.kind]
    return rules.offers(state, seat) if rules.open_to_all or seat in prompt.waiting_for else []


def offered_actions(state: State, seat: int) -> list[Json]:
    """The offers as `you.actions` shows them."""
    shown = []
    for kind, cards, choose in offers(state, seat):
        assert state.prompt
        body: Json = {"type": kind, "prompt": state.prompt.id}
        if cards:
            body["cards"] = cards
        shown.append({"body": body, "choose": choose})
    return shown
