"""The examples of openapi.yaml. They come from a real game, so they cannot drift from the rules."""

import random
from functools import cache

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.chain import EMPTY, Json
from ninelives.events.sealing import seal
from ninelives.events.signing import ReceiptKind, Signer
from ninelives.events.terms import Entrant
from ninelives.projections.view import public_view, view
from ninelives.projections.visibility import Viewer, shown_entries
from ninelives.service.api.problems import KINDS, problem
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules.commands import Act, Create
from ninelives.service.rules.decide import decide, too_late
from ninelives.service.rules.lobby import create
from ninelives.service.rules.offers import offered_actions

_GAME_ID = "00b5e1c49f27d08a6c31"
_NAMES = {"7c19e04b5a2fd8836e10": "Player one", "d24a6f90c13be7754b82": "Player two"}
_AT_MS = 1_798_166_400_000


def of_schemas() -> Json:
    update = _update()
    return {
        "Update": update,
        "View": update["view"],
        "Event": update["events"][0],
        "Receipt": update["receipt"],
        "Action": {"type": "play", "prompt": 17, "cards": ["tacocat", "tacocat"], "target": 1},
        "NewGame": {"max_players": 4, "visibility": "private", "options": {"nope_ms": 5_000}},
    }


def of_problem(code: Code) -> Json:
    special = {
        Code.TOO_LATE: too_late(420),
        Code.INVALID_REQUEST: invalid("/max_players", "Must be from 2 to 5."),
        Code.ILLEGAL_ACTION: Refusal(code, "You hold no Nope."),
    }
    return problem(special.get(code, Refusal(code, KINDS[code].when)), request_id="9b1f03c6e47a25d8")


@cache
def _update() -> Json:
    """Makes the reply to a first draw."""
    dealt = create(_GAME_ID, "5a" * 32, Create(tuple(map(Entrant, _NAMES)), 2, auto_start=True), _AT_MS)
    seat, prompt, at_ms = dealt.turn.seat, dealt.prompt.id, _AT_MS + 2_150
    drawn = decide(dealt.state, Act(seat, Answer(Action(ActionType.DRAW, prompt))), at_ms, at_ms)
    entries = seal(_GAME_ID, EMPTY, dealt.events + drawn.events, random.Random(0).randbytes)
    return {
        "events": shown_entries(entries[prompt:], Viewer(seat), over=False),
        "view": view(
            public_view(drawn.state, _NAMES, False), drawn.state, Viewer(seat), offered_actions, at_ms
        ),
        "receipt": Signer("00" * 32).sign(ReceiptKind.GAME, _GAME_ID, entries[-1]),
    }
