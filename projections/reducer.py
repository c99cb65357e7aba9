"""The reducer: applies the outcomes that events record, and decides nothing."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ninelives.events import game as ev
from ninelives.events.cards import Card, Cards
from ninelives.events.chain import Entry
from ninelives.events.codec import GAME, Undecodable
from ninelives.events.seeds import invite_code_of
from ninelives.projections.state import (
    CheckIn,
    Play,
    Player,
    Prompt,
    PromptKind,
    ReadyCheck,
    State,
    Status,
    Turn,
)

E = TypeVar("E", bound=ev.GameEvent)
# A table rather than a `match`, which would try thirty classes in turn for every event.
STEPS: dict[type, Callable[[State, Any], State]] = {}


def begin(game_id: str, created: ev.GameCreated, at_ms: int) -> State:
    state = State(
        id=game_id,
        terms=created,
        invite_code=invite_code_of(created.server_seed),
        created_ms=at_ms,
        at_ms=at_ms,
        players=tuple(
            Player(each.player_id, each.bot, seated_ms=at_ms, heard_ms=at_ms) for each in created.players
        ),
    )
    return _seal(state, 0, created.seed_hash)


def evolve(state: State, event: ev.GameEvent, at_ms: int) -> State:
    return STEPS[type(event)](state._replace(version=state.version + 1, at_ms=at_ms), event)


def fold(game_id: str, entries: Iterable[Entry], state: State | None = None) -> State:
    """Apply unfiltered entries to `state`, or build a state from the first entry on.

    Raises TooNew or Undecodable for an entry that cannot be read. Any other error is a bug here.
    """
    for entry in entries:
        event = GAME.decode(entry)
        if state is not None:
            state = evolve(state, event, entry["at_ms"])
        elif isinstance(event, ev.GameCreated):
            state = begin(game_id, event, entry["at_ms"])
        else:
            break
    if state is None:
        raise Undecodable("a log begins with game_created")
    return state


def _on(kind: type[E]) -> Callable[[Callable[[State, E], State]], None]:
    def register(step: Callable[[State, E], State]) -> None:
        STEPS[kind] = step

    return register


# The lobby


@_on(ev.StakesSet)
def _(state: State, event: ev.StakesSet) -> State:
    if event.check_in_ms is not None:
        seats = tuple(range(len(state.players)))
        state = state._replace(check_in=CheckIn(seats, state.at_ms + event.check_in_ms, state.at_ms))
    return state._replace(stakes=event)


@_on(ev.PlayerCheckedIn)
def _(state: State, event: ev.PlayerCheckedIn) -> State:
    assert state.check_in
    state = state._replace(
        players=_changed(state, event.seat, heard_ms=state.at_ms),
        check_in=_awaiting(state.check_in, _not(event.seat, state.check_in.waiting_for)),
        seeds=state.seeds if event.seed is None else (*state.seeds, (event.player_id, event.seed)),
    )
    return _seal(state, event.seat, event.seed_hash)


@_on(ev.CheckInClosed)
def _(state: State, event: ev.CheckInClosed) -> State:
    for seat in reversed(event.seats):
        state = _unseat(state, seat)
    return state


@_on(ev.RollCalled)
def _(state: State, event: ev.RollCalled) -> State:
    return state._replace(check_in=_awaiting(CheckIn((), event.deadline_ms, state.at_ms), event.waiting_for))


@_on(ev.BotsRequested)
def _(state: State, event: ev.BotsRequested) -> State:
    players = _changed(state, event.seat, bots_after_ms=event.after_ms, heard_ms=state.at_ms)
    return state._replace(players=players)


@_on(ev.PlayerJoined)
def _(state: State, event: ev.PlayerJoined) -> State:
    player = Player(
        event.player_id, event.bot, event.quick_match, seated_ms=state.at_ms, heard_ms=state.at_ms
    )
    state = state._replace(
        players=(*state.players, player),
        last_join_ms=state.at_ms,
        seeds=state.seeds if event.seed is None else (*state.seeds, (event.player_id, event.seed)),
    )
    return _seal(state, event.seat, event.seed_hash)


@_on(ev.SeedAdded)
def _(state: State, event: ev.SeedAdded) -> State:
    players = _changed(state, event.seat, heard_ms=state.at_ms)
    return state._replace(players=players, seeds=(*state.seeds, (event.player_id, event.seed)))


@_on(ev.PlayerLeft)
def _(state: State, event: ev.PlayerLeft) -> State:
    return _unseat(state, event.seat)


@_on(ev.PlayerRemoved)
def _(state: State, event: ev.PlayerRemoved) -> State:
    return _unseat(state, event.seat)._replace(removed=(*state.removed, event.player_id))


@_on(ev.SeedSealed)
def _(state: State, event: ev.SeedSealed) -> State:
    return _seal(state, event.seat, event.seed_hash)


@_on(ev.ReadyCheckOpened)
def _(state: State, event: ev.ReadyCheckOpened) -> State:
    frozen = [player.seed_hash for player in state.players if player.seed_hash is not None]
    check = ReadyCheck(event.waiting_for, event.deadline_ms, state.at_ms, event.first_seat, event.automatic)
    return state._replace(ready_check=check, spent_hashes=(*state.spent_hashes, *frozen))


@_on(ev.SeedRevealed)
def _(state: State, event: ev.SeedRevealed) -> State:
    check = state.ready_check
    assert check
    check = check._replace(waiting_for=_not(event.seat, check.waiting_for), revealed=(*check.revealed, event))
    players = _changed(state, event.seat, heard_ms=state.at_ms)
    state = state._replace(players=players, ready_check=check, reveals=(*state.reveals, event))
    if check.waiting_for or check.withheld:
        return state
    # By seat, since the order of the answers could be chosen once the seeds are known.
    seeds = [(each.player_id, each.seed) for each in sorted(check.revealed, key=lambda each: each.seat)]
    return state._replace(seeds=(*state.seeds, *seeds))


@_on(ev.SeedWithheld)
def _(state: State, event: ev.SeedWithheld) -> State:
    check = state.ready_check
    assert check
    check = check._replace(waiting_for=_not(event.seat, check.waiting_for), withheld=(*check.withheld, event))
    return state._replace(ready_check=check, withholdings=(*state.withholdings, event))


@_on(ev.RevealMissed)
def _(state: State, event: ev.RevealMissed) -> State:
    return _fail_check(state)


@_on(ev.ReadyCheckFailed)
def _(state: State, event: ev.ReadyCheckFailed) -> State:
    for seat in reversed(event.seats):
        state = _unseat(state, seat)
    return _fail_check(state)


@_on(ev.LobbyExtended)
def _(state: State, event: ev.LobbyExtended) -> State:
    # An idle lobby's clock runs from its last event, which this now is.
    check, check_in = state.ready_check, state.check_in
    return state._replace(
        ready_check=check and check._replace(deadline_ms=event.deadline_ms, since_ms=state.at_ms),
        check_in=check_in and check_in._replace(deadline_ms=event.deadline_ms, since_ms=state.at_ms),
    )


@_on(ev.GameStarted)
def _(state: State, event: ev.GameStarted) -> State:
    return state._replace(status=Status.PLAYING, started_ms=state.at_ms, ready_check=None)


@_on(ev.HandDealt)
def _(state: State, event: ev.HandDealt) -> State:
    return state._replace(players=_changed(state, event.seat, hand=event.cards))


@_on(ev.PileDealt)
def _(state: State, event: ev.PileDealt) -> State:
    return state._replace(draw_pile=event.cards)


# Plays and Nopes


@_on(ev.TurnOpened)
def _(state: State, event: ev.TurnOpened) -> State:
    turn = Turn(event.seat, event.turns_left, event.under_attack)
    return with_prompt(state, PromptKind.TURN, (event.seat,), event.deadline_ms, turn=turn, play=None)


@_on(ev.CardsPlayed)
def _(state: State, event: ev.CardsPlayed) -> State:
    state = _discard(answered(state, event), event.seat, event.cards)
    return state._replace(play=Play(event.seat, event.cards, event.target, event.named), prompt=None)


@_on(ev.NopeWindowOpened)
def _(state: State, event: ev.NopeWindowOpened) -> State:
    return with_prompt(state, PromptKind.NOPE, event.waiting_for, event.deadline_ms)


@_on(ev.NopePlayed)
def _(state: State, event: ev.NopePlayed) -> State:
    assert state.play
    play = state.play._replace(nopes=state.play.nopes + 1)
    return _discard(answered(state, event), event.seat, (Card.NOPE,))._replace(play=play, prompt=None)


@_on(ev.PlayAllowed)
def _(state: State, event: ev.PlayAllowed) -> State:
    assert state.prompt
    prompt = state.prompt._replace(
        waiting_for=_not(event.seat, state.prompt.waiting_for), allowed=(*state.prompt.allowed, event.seat)
    )
    return answered(state, event)._replace(prompt=prompt)


@_on(ev.NopeWindowClosed)
def _(state: State, event: ev.NopeWindowClosed) -> State:
    return state._replace(prompt=None)


# What plays do


@_on(ev.PileShuffled)
def _(state: State, event: ev.PileShuffled) -> State:
    players = tuple(player._replace(known=()) for player in state.players)
    return state._replace(draw_pile=event.cards, players=players, chances=state.chances + 1)


@_on(ev.FutureSeen)
def _(state: State, event: ev.FutureSeen) -> State:
    known = dict(state.players[event.seat].known) | dict(enumerate(event.cards))
    return state._replace(players=_changed(state, event.seat, known=tuple(sorted(known.items()))))


@_on(ev.FavorAsked)
def _(state: State, event: ev.FavorAsked) -> State:
    return with_prompt(state, PromptKind.FAVOR, (event.target,), event.deadline_ms)


@_on(ev.CardGiven)
def _(state: State, event: ev.CardGiven) -> State:
    state = _move(answered(state, event), event.card, giver=event.seat, taker=event.to)
    return state._replace(prompt=None, chances=state.chances + (event.by is ev.By.DEADLINE))


@_on(ev.CardStolen)
def _(state: State, event: ev.CardStolen) -> State:
    return _move(state, event.card, giver=event.target, taker=event.seat)._replace(chances=state.chances + 1)


@_on(ev.CardDemanded)
def _(state: State, event: ev.CardDemanded) -> State:
    return _move(state, event.named, giver=event.target, taker=event.seat) if event.hit else state


@_on(ev.PlayFizzled)
def _(state: State, event: ev.PlayFizzled) -> State:
    return state


# Draws and Kittens


@_on(ev.CardDrawn)
def _(state: State, event: ev.CardDrawn) -> State:
    state = answered(state, event)
    kitten = event.card is Card.EXPLODING_KITTEN
    players = tuple(
        player._replace(known=tuple((at - 1, card) for at, card in player.known if at > 0))
        if player.known
        else player
        for player in state.players
    )
    state = state._replace(players=players, draw_pile=state.draw_pile[1:], kitten_out=kitten, prompt=None)
    return state if kitten else _gain(state, event.seat, event.card)


@_on(ev.KittenDefused)
def _(state: State, event: ev.KittenDefused) -> State:
    state = _discard(state, event.seat, (Card.DEFUSE,))
    return with_prompt(state, PromptKind.PLACE_KITTEN, (event.seat,), event.deadline_ms)


@_on(ev.KittenPlaced)
def _(state: State, event: ev.KittenPlaced) -> State:
    state, position = answered(state, event), event.position
    shifted = [(at + (at >= position), card) for at, card in state.players[event.seat].known]
    known = tuple(sorted([*shifted, (position, Card.EXPLODING_KITTEN)]))
    return state._replace(
        players=tuple(
            player._replace(known=known if seat == event.seat else ())
            for seat, player in enumerate(state.players)
        ),
        draw_pile=(*state.draw_pile[:position], Card.EXPLODING_KITTEN, *state.draw_pile[position:]),
        kitten_out=False,
        prompt=None,
        chances=state.chances + (event.by is ev.By.DEADLINE),
    )


@_on(ev.PlayerExploded)
def _(state: State, event: ev.PlayerExploded) -> State:
    return _eliminate(state, event.seat, event.cards, conceded=False)


# Absence, pauses and endings


@_on(ev.PlayerConceded)
def _(state: State, event: ev.PlayerConceded) -> State:
    return _eliminate(_excuse(state, event.seat), event.seat, event.cards, conceded=True)


@_on(ev.PlayerForfeited)
def _(state: State, event: ev.PlayerForfeited) -> State:
    state = _eliminate(_excuse(state, event.seat), event.seat, event.cards, conceded=False)
    return state._replace(players=_changed(state, event.seat, forfeited=True))


@_on(ev.MoveSigned)
def _(state: State, event: ev.MoveSigned) -> State:
    return state


@_on(ev.PlayerWentAway)
def _(state: State, event: ev.PlayerWentAway) -> State:
    return state._replace(players=_changed(state, event.seat, away=True))


@_on(ev.PlayerReturned)
def _(state: State, event: ev.PlayerReturned) -> State:
    players = _changed(state, event.seat, away=False, timeouts_in_a_row=0, on_notice=event.on_notice)
    return state._replace(players=players)


@_on(ev.PromptExtended)
def _(state: State, event: ev.PromptExtended) -> State:
    return _restart_clock(state, event.deadline_ms, length_ms=event.deadline_ms - state.at_ms)


@_on(ev.GamePaused)
def _(state: State, event: ev.GamePaused) -> State:
    assert state.prompt
    # While paused, the prompt shows the deadline that it will have if the pause runs out.
    prompt = state.prompt._replace(deadline_ms=event.until_ms + state.prompt.deadline_ms - state.at_ms)
    return state._replace(status=Status.PAUSED, paused_until_ms=event.until_ms, prompt=prompt)


@_on(ev.GameResumed)
def _(state: State, event: ev.GameResumed) -> State:
    return _restart_clock(state, event.deadline_ms)._replace(status=Status.PLAYING, paused_until_ms=None)


@_on(ev.GameFinished)
def _(state: State, event: ev.GameFinished) -> State:
    return _end(state, Status.FINISHED)._replace(
        winner=event.winner, players=_changed(state, event.winner, place=1)
    )


@_on(ev.GameCancelled)
def _(state: State, event: ev.GameCancelled) -> State:
    return _end(state, Status.CANCELLED)


def _changed(state: State, seat: int, **changes: Any) -> tuple[Player, ...]:
    players = list(state.players)
    players[seat] = players[seat]._replace(**changes)
    return tuple(players)


def _seal(state: State, seat: int, seed_hash: str | None) -> State:
    if seed_hash is None:
        return state
    sealings = (*state.sealings, state.players[seat].id)
    players = _changed(state, seat, seed_hash=seed_hash, heard_ms=state.at_ms)
    return state._replace(players=players, sealings=sealings)


def _fail_check(state: State) -> State:
    """Ends a ready check, spending its seals. Those who answered have their next, and the rest none."""
    check = state.ready_check
    assert check
    nexts = {each.player_id: each.next_seed_hash for each in check.withheld}
    nexts |= {each.player_id: each.next_seed_hash for each in check.revealed}
    players = tuple(player._replace(seed_hash=nexts.get(player.id)) for player in state.players)
    return state._replace(players=players, ready_check=None, failed_checks=state.failed_checks + 1)


def _unseat(state: State, seat: int) -> State:
    players, check_in = state.players, state.check_in
    if check_in:
        others = _not(seat, check_in.waiting_for)
        check_in = _awaiting(check_in, tuple(other - (other > seat) for other in others))
    return state._replace(
        players=players[:seat] + players[seat + 1 :],
        former=(*state.former, players[seat].id),
        check_in=check_in,
    )


def _awaiting(check_in: CheckIn, seats: tuple[int, ...]) -> CheckIn | None:
    return check_in._replace(waiting_for=seats) if seats else None


def _excuse(state: State, seat: int) -> State:
    assert state.prompt
    return state._replace(prompt=state.prompt._replace(waiting_for=_not(seat, state.prompt.waiting_for)))


def _not(seat: int, seats: tuple[int, ...]) -> tuple[int, ...]:
    return tuple([other for other in seats if other != seat])


def with_prompt(
    state: State, kind: PromptKind, waiting_for: tuple[int, ...], deadline_ms: int, **changes: Any
) -> State:
    seq, now_ms = state.version, state.at_ms
    prompt = Prompt(seq, kind, waiting_for, deadline_ms, now_ms, seq, (), deadline_ms - now_ms)
    return state._replace(prompt=prompt, **changes)


def _restart_clock(state: State, deadline_ms: int, **changes: Any) -> State:
    assert state.prompt
    prompt = state.prompt._replace(
        deadline_ms=deadline_ms, since_ms=state.at_ms, since_seq=state.version, **changes
    )
    return state._replace(prompt=prompt)


def answered(state: State, event: ev.Answered) -> State:
    """Counts the seat's timeouts in a row."""
    player = state.players[event.seat]
    if event.by is ev.By.DEADLINE:
        return state._replace(
            players=_changed(state, event.seat, timeouts_in_a_row=player.timeouts_in_a_row + 1)
        )
    if player.timeouts_in_a_row or player.on_notice:
        return state._replace(players=_changed(state, event.seat, timeouts_in_a_row=0, on_notice=False))
    return state


def _without(hand: Cards, cards: Cards) -> Cards:
    rest = list(hand)
    for card in cards:
        rest.remove(card)
    return tuple(rest)


def _discard(state: State, seat: int, cards: Cards) -> State:
    players = _changed(state, seat, hand=_without(state.players[seat].hand, cards))
    return state._replace(players=players, discard_pile=state.discard_pile + cards)


def _gain(state: State, seat: int, card: Card) -> State:
    hand = tuple(sorted((*state.players[seat].hand, card)))
    return state._replace(players=_changed(state, seat, hand=hand))


def _move(state: State, card: Card, giver: int, taker: int) -> State:
    players = _changed(state, giver, hand=_without(state.players[giver].hand, (card,)))
    return _gain(state._replace(players=players), taker, card)


def _eliminate(state: State, seat: int, cards: Cards, conceded: bool) -> State:
    return state._replace(
        players=_changed(
            state, seat, hand=(), alive=False, away=False, conceded=conceded, place=len(state.living)
        ),
        discard_pile=state.discard_pile + cards,
        kitten_out=state.kitten_out and Card.EXPLODING_KITTEN not in cards,
    )


def _end(state: State, status: Status) -> State:
    return state._replace(
        status=status,
        turn=None,
        play=None,
        prompt=None,
        paused_until_ms=None,
        ready_check=None,
        check_in=None,
    )
