"""Seeded leagues of 30 players, played through the pure rules, with or without cheats."""

import random
from typing import NamedTuple

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.cards import Card
from ninelives.events.terms import Entrant
from ninelives.projections.state import PromptKind
from ninelives.service.rules import commands as do
from ninelives.service.rules.decide import decide
from ninelives.service.rules.lobby import create
from ninelives.service.rules.turns import next_seat
from tests.support.pure_games import random_action, record_from

PLAYERS = [f"player{number:02}" for number in range(30)]
START_MS = 1_798_166_400_000


class Style(NamedTuple):
    nopes: float
    gives_defuse: float
    # Nopes only what is aimed at them, or hands them the turn.
    selfish: bool = False
    # In any one game, either always Nopes and keeps Defuses, or does neither.
    moody: bool = False
    # Always robs the first opponent by name, so that one player meets them in other situations than the rest.
    bully: bool = False
    concedes: float = 0
    dozes: float = 0


STYLES = [
    Style(0.3, 0),
    Style(0, 0),
    Style(1, 0),
    Style(0.2, 1),
    Style(0.5, 0.3),
    Style(0.9, 0, selfish=True),
    Style(0.5, 0.5, moody=True),
    Style(0.3, 0.1, bully=True),
    Style(0.3, 0.1, concedes=0.1),
    Style(0.3, 0.1, dozes=0.2),
]


def dealt(rng, players, **terms):
    command = do.Create(tuple(map(Entrant, players)), max_players=len(players), auto_start=True, **terms)
    return create(rng.randbytes(10).hex(), rng.randbytes(32).hex(), command, START_MS)


def recorded(drafts):
    return record_from(drafts[0].state.id, [timed for draft in drafts for timed in draft.events])


def played(rng, opening, favours=()):
    """`favours` holds (by, to) for each player who helps another."""
    drafts, styles = [opening], []
    for player in opening.state.players:
        style = STYLES[PLAYERS.index(player.id) % len(STYLES)]
        mood = rng.randrange(2)
        styles.append(Style(mood, 1 - mood) if style.moody else style)
    while not (state := drafts[-1].state).over:
        seat = rng.choice(state.prompt.waiting_for)
        friends = [state.seat_of(to) for by, to in favours if by == state.players[seat].id]
        command = _command(rng, state, seat, styles[seat], friends)
        at_ms = state.deadline_ms + 1 if command == do.Expire() else state.at_ms + 10
        drafts.append(decide(state, command, at_ms, at_ms))
    return recorded(drafts)


def _command(rng, state, seat, style, friends):
    prompt, hand = state.prompt, state.players[seat].hand
    hurried = prompt.kind is PromptKind.NOPE and prompt.length_ms <= 1_000
    if rng.random() < (0.7 if hurried else style.dozes):
        return do.Expire()
    if len(state.living) == 2 and rng.random() < style.concedes:
        return do.Concede(seat)
    action = random_action(rng, state, seat)
    if prompt.kind is PromptKind.NOPE:
        play = state.play
        (laid_by,) = {*state.living} - {*prompt.waiting_for, *prompt.allowed, *_away(state)} or {play.seat}
        hurt = seat == (next_seat(state, play.seat) if play.target is None else play.target)
        wants = laid_by not in friends and (hurt or not style.selfish) and rng.random() < style.nopes
        action = Action(ActionType.NOPE if wants and Card.NOPE in hand else ActionType.ALLOW, prompt.id)
    elif prompt.kind is PromptKind.FAVOR:
        generous = state.turn.seat in friends or rng.random() < style.gives_defuse
        wanted = [card for card in hand if (card is Card.DEFUSE) == generous]
        action = Action(ActionType.GIVE, prompt.id, card=rng.choice(wanted or hand))
    elif prompt.kind is PromptKind.TURN:
        if rng.random() < 0.4:
            action = Action(ActionType.DRAW, prompt.id)
        elif action.target is not None:
            others = sorted({*state.living} - {seat}, key=lambda other: state.players[other].id)
            asked = [other for other in others if other in friends and action.cards == (Card.FAVOR,)]
            target = (asked or (others if style.bully else [action.target]))[0]
            action = Action(action.type, prompt.id, action.cards, target, action.named)
    return do.Act(seat, Answer(action))


def _away(state):
    return [seat for seat in state.living if state.players[seat].away]


def league(seed, games, favours=(), together=PLAYERS[:2]):
    """Those in `together` share one table in five, as friends would, honest or not."""
    rng = random.Random(seed)
    for number in range(games):
        regulars = list(together) if number % 5 == 0 else []
        others = [player for player in PLAYERS if player not in regulars]
        table = regulars + rng.sample(others, rng.randint(3, 5) - len(regulars))
        rng.shuffle(table)
        yield played(rng, dealt(rng, table), favours)


def ground(seed, games, score, tries, table=None, **terms):
    """Deals of an operator who tries some seeds and keeps the best. Each game is conceded at once."""
    rng = random.Random(seed)
    for _ in range(games):
        players = table(rng) if table else rng.sample([PLAYERS[0], *rng.sample(PLAYERS[1:], 3)], 4)
        drafts = [
            max((dealt(rng, players, **terms) for _ in range(tries)), key=lambda draft: score(draft.state))
        ]
        for seat in range(1, len(players)):
            drafts.append(decide(drafts[-1].state, do.Concede(seat), START_MS, START_MS))
        yield recorded(drafts)
