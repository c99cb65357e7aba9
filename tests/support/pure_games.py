"""Whole games played through the pure rules, with no Redis."""

import random

from ninelives.events.actions import Action
from ninelives.events.chain import EMPTY
from ninelives.events.record import record_of
from ninelives.events.sealing import seal
from ninelives.events.signing import ReceiptKind, Signer
from ninelives.events.terms import Entrant, Options
from ninelives.projections.state import Status
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from ninelives.service.rules.offers import offers

SIGNER = Signer("11" * 32)


def random_action(rng, state, seat):
    offer = rng.choice(offers(state, seat))
    choices = {name: rng.choice(values) for name, values in offer.choose.items()}
    return Action(offer.type, state.prompt.id, offer.cards, **choices)


def random_command(rng, state):
    """Mostly answers, with some of everything else that can happen to a running game."""
    if state.status is Status.PAUSED:
        return rng.choice([do.Resume("staff"), do.Expire()])
    able = [seat for seat in state.living if offers(state, seat)]
    away = [seat for seat in state.living if state.players[seat].away]
    luck = rng.random()
    if luck < 0.004:
        return do.Concede(rng.choice(state.living))
    if luck < 0.008:
        return do.Pause("staff")
    if luck < 0.012:
        return do.Extend()
    if luck < 0.1 and away:
        return do.ComeBack(rng.choice(away))
    if luck < 0.2 or not able:
        return do.Expire()
    seat = rng.choice(able)
    return do.Answer(seat, random_action(rng, state, seat))


def random_game(seed, seats=None):
    """The decisions of one game, from its creation to its end."""
    rng = random.Random(seed)
    seats = seats or rng.randint(2, 5)
    options = Options(special_combos=rng.random() < 0.8, early_close=rng.random() < 0.8)
    terms = do.Create((Entrant("player0"),), options=options)
    drafts = [create(rng.randbytes(10).hex(), rng.randbytes(32).hex(), terms, 1_798_166_400_000)]

    def send(command):
        state = drafts[-1].state
        if isinstance(command, do.Expire | do.Extend):
            received_ms = state.deadline_ms + rng.randint(0, 50)
        else:
            received_ms = min(state.at_ms + rng.randint(0, 900), state.deadline_ms)
        drafts.append(decide(state, command, received_ms, received_ms + rng.randint(0, 2)))

    for seat in range(1, seats):
        send(do.Join(f"player{seat}"))
        if rng.random() < 0.5:
            send(do.AddSeed(seat, rng.randbytes(16).hex()))
    send(do.Start(rng.choice([None, 0])))
    while not drafts[-1].state.over:
        send(random_command(rng, drafts[-1].state))
    return drafts


def record_from(game_id, timed_events, signer=SIGNER):
    """Seal and sign `(at_ms, event)` pairs, as the server would."""
    entries = seal(game_id, EMPTY, timed_events, random.Random(game_id).randbytes)
    receipt = signer.sign(ReceiptKind.GAME, game_id, entries[-1])
    return record_of(entries, receipt, {"events": [], "receipt": None})


def random_record(seed, seats=None):
    drafts = random_game(seed, seats)
    return record_from(drafts[0].state.id, [timed for draft in drafts for timed in draft.events])
