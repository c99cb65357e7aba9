"""Whole games played through the pure rules, with no Redis."""

import random

from ninelives.events.actions import Action, Answer
from ninelives.events.chain import EMPTY
from ninelives.events.game import StakesSet
from ninelives.events.record import record_of, with_public_keys
from ninelives.events.sealing import seal
from ninelives.events.seeds import hash_of_seed
from ninelives.events.signing import ReceiptKind, Signer
from ninelives.events.terms import Deal, Entrant, Options, Visibility
from ninelives.projections.state import Status
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from ninelives.service.rules.offers import offers
from ninelives.service.rules.quick_tables import bots_due_ms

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
    away = [seat for seat in state.living if state.players[seat].away and not state.players[seat].on_notice]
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
    return do.Act(seat, Answer(random_action(rng, state, seat)))


def random_game(seed, seats=None):
    """The decisions of one game of rules version 1, from its creation to its end."""
    rng = random.Random(seed)
    seats = seats or rng.randint(2, 5)
    options = Options(special_combos=rng.random() < 0.8, early_close=rng.random() < 0.8)
    terms = do.Create((Entrant("player0"),), options=options, rules_version=1)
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


class SealedSeeds:
    """What the players keep to themselves: the seed behind each hash that they sent."""

    def __init__(self, rng):
        self._rng, self._seeds = rng, {}

    def new_hash(self):
        seed = self._rng.randbytes(16).hex()
        self._seeds[hash_of_seed(seed)] = seed
        return hash_of_seed(seed)

    def reveal(self, state, seat):
        return do.Reveal(seat, self._seeds[state.players[seat].seed_hash], self.new_hash())


def random_lobby_command(rng, state, sealed):
    """Fills the table and starts it, with seals, missed ready checks and outages on the way."""
    luck, seats = rng.random(), range(len(state.players))
    if luck < 0.05:
        return do.Extend()
    if check := state.ready_check:
        seat = rng.choice(check.waiting_for)
        if luck > 0.8 and state.terms.rules_version >= 3:
            return do.Reveal(seat, None, sealed.new_hash()) if luck > 0.85 else do.Leave(rng.choice(seats))
        return do.Expire() if luck < 0.2 else sealed.reveal(state, seat)
    seed_hash = sealed.new_hash() if state.terms.options.ready_check and rng.random() < 0.6 else None
    if luck < 0.2 and seed_hash:
        return do.SealSeed(rng.choice(seats), seed_hash)
    if len(seats) == state.terms.max_players:
        return do.Start(rng.choice([None, 0]))
    absent = next(name for name in map("player{}".format, range(5)) if state.seat_of(name) is None)
    return do.Join(absent, seed_hash=seed_hash)


def random_quick_match_command(rng, state, sealed):
    """Fills the table with strangers or bots, and calls the roll."""
    luck, seat = rng.random(), rng.randrange(len(state.players))
    if state.ready_check:
        return random_lobby_command(rng, state, sealed)
    if state.check_in:
        return rng.choice(
            [do.Expire(), do.Extend(), do.Join(state.players[state.check_in.waiting_for[0]].id)]
        )
    if state.full:
        return do.CallRoll((seat,) * (luck < 0.4))
    if bots_due_ms(state) is not None:
        return do.Join(f"bot{state.version}", bot=True)
    if luck < 0.3 and state.players[seat].bots_after_ms is None:
        return do.RequestBots(seat, 0) if luck > 0.03 else do.Requeue()
    return do.Join(f"player{state.version}", quick_match=True, seed_hash=sealed.new_hash())


def random_quick_match(seed):
    rng = random.Random(seed)
    options, seats = Options(ready_check=True), rng.randint(2, 4)
    terms = do.Create((Entrant("player0"),), seats, Visibility.PUBLIC, options, auto_start=True)
    return _played_out(rng, SealedSeeds(rng), terms, random_quick_match_command)


def random_game_2(seed):
    """Like `random_game`, under rules 2 or 3 and with a mix of their options. A few are never dealt."""
    rng = random.Random(seed)
    sealed = SealedSeeds(rng)
    options = Options(
        early_close=rng.random() < 0.8,
        deal=rng.choice(list(Deal)),
        grace_ms=rng.choice([0, 300, 2_000]),
        ready_check=rng.random() < 0.7,
    )
    terms = do.Create(
        (Entrant("player0"),),
        rng.randint(2, 5),
        options=options,
        auto_start=rng.random() < 0.5,
        rules_version=2 + seed % 2,
        seed_hash=sealed.new_hash() if options.ready_check and rng.random() < 0.5 else None,
    )
    return _played_out(rng, sealed, terms, random_lobby_command)


def _played_out(rng, sealed, terms, lobby_command):
    drafts = [create(rng.randbytes(10).hex(), rng.randbytes(32).hex(), terms, 1_798_166_400_000)]
    while not (state := drafts[-1].state).over:
        in_lobby = state.status is Status.LOBBY
        command = lobby_command(rng, state, sealed) if in_lobby else random_command(rng, state)
        received_ms = min(state.at_ms + rng.randint(0, 900), state.deadline_ms)
        if isinstance(command, do.Expire | do.Extend):
            received_ms = state.deadline_ms + rng.randint(0, 50)
        elif isinstance(command, do.Act):
            if rng.random() < 0.2:
                received_ms = max(received_ms, state.deadline_ms - rng.randint(0, terms.options.grace_ms))
            if received_ms > state.prompt.deadline_ms or rng.random() < 0.5:
                command = do.Act(
                    command.seat, Answer(command.answer.action, rng.randint(0, state.prompt.length_ms))
                )
        drafts.append(decide(state, command, received_ms, received_ms + rng.randint(0, 2)))
    return drafts


def random_tournament_game(seed):
    """A tournament's table, at which players may come, leave, stay away or be made to forfeit."""
    rng = random.Random(seed)
    sealed, players = SealedSeeds(rng), tuple(Entrant(f"player{seat}") for seat in range(rng.randint(2, 5)))
    stakes = StakesSet(rng.random() < 0.5, None, "tournament", 1, "organiser", 30_000)
    terms = do.Create(players, len(players), options=Options(ready_check=True), stakes=stakes)
    drafts = [create(rng.randbytes(10).hex(), rng.randbytes(32).hex(), terms, 1_798_166_400_000)]
    while not (state := drafts[-1].state).over:
        luck = rng.random()
        if state.check_in and luck < 0.75:
            player = state.players[rng.choice(state.check_in.waiting_for)]
            seeds = rng.choice([{}, {"seed": rng.randbytes(16).hex()}, {"seed_hash": sealed.new_hash()}])
            command = do.Join(player.id, **seeds)
        elif state.check_in:
            command = rng.choice([do.Expire(), do.Extend(), do.Leave(rng.randrange(len(state.players)))])
        elif state.ready_check:
            command = random_lobby_command(rng, state, sealed)
        elif luck < 0.02 and state.status is Status.PLAYING:
            command = do.Forfeit(rng.choice(state.living), "organiser")
        else:
            command = random_command(rng, state)
        by_the_clock = isinstance(command, do.Expire | do.Extend)
        received_ms = state.deadline_ms if by_the_clock else min(state.at_ms + 300, state.deadline_ms)
        drafts.append(decide(state, command, received_ms, received_ms + rng.randint(0, 2)))
    return drafts


def record_from(game_id, timed_events, signer=SIGNER):
    """Seal and sign `(at_ms, event)` pairs, as the server would."""
    entries = seal(game_id, EMPTY, timed_events, random.Random(game_id).randbytes)
    receipt = signer.sign(ReceiptKind.GAME, game_id, entries[-1])
    return with_public_keys(record_of(entries, receipt, {"events": [], "receipt": None}), [signer.public_key])


def random_record(seed, seats=None):
    drafts = random_game(seed, seats)
    return record_from(drafts[0].state.id, [timed for draft in drafts for timed in draft.events])
