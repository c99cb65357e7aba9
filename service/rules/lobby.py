"""The lobby, and the deal that ends it."""

from ninelives.events import game as ev
from ninelives.events.seeds import commitment_to
from ninelives.projections.reducer import begin
from ninelives.projections.state import State, Status
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules import ready, stakes, turns
from ninelives.service.rules.chance import Purpose
from ninelives.service.rules.commands import Create, Join
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.rule_sets import VERSION_1, rules_of
from ninelives.service.rules.terms import check_terms as check_terms
from ninelives.service.rules.terms import rules_for

# Those of a game that asks for nothing newer. The rules themselves read the game's own rule set.
RULES_VERSION = VERSION_1.version
MIN_PLAYERS, MAX_PLAYERS = VERSION_1.min_players, VERSION_1.max_players
MAX_LOBBY_EVENTS = VERSION_1.max_lobby_events
MIN_PROMPT_MS, MAX_PROMPT_MS = VERSION_1.min_prompt_ms, VERSION_1.max_prompt_ms


def create(game_id: str, server_seed: str, command: Create, now_ms: int) -> Draft:
    check_terms(command)
    rules = rules_for(command)
    created = ev.GameCreated(
        rules_version=rules.version,
        random_version=rules.shapes.random_version,
        seed_commitment=commitment_to(server_seed),
        visibility=command.visibility,
        max_players=command.max_players,
        options=command.options,
        players=command.players,
        app_id=command.app_id,
        hosted_by_app=command.hosted_by_app,
        auto_start=command.auto_start,
        rematch_of=command.rematch_of,
        lobby_idle_ms=command.lobby_idle_ms,
        server_seed=server_seed,
        seed_hash=command.seed_hash,
    )
    created = rules.shapes.written(created)
    draft = Draft(begin(game_id, created, now_ms), now_ms, now_ms)
    draft.events.append((now_ms, created))
    if command.stakes != ev.NO_STAKES:
        draft.emit(command.stakes)
    _start_if_full(draft)
    return draft


def join(draft: Draft, command: Join) -> None:
    state, seed_hash = draft.state, command.seed_hash
    if (seat := state.seat_of(command.player_id)) is not None:
        if state.check_in and seat in state.check_in.waiting_for:
            _check_in(draft, seat, command)
        # It may be a retry, which must succeed however far the table has got.
        elif seed_hash is not None and _is_open(state) and seed_hash not in state.spent_hashes:
            seal_seed(draft, seat, seed_hash)
        return
    stakes.require_open_to(state, command)
    if command.player_id in state.removed:
        raise Refusal(Code.FORBIDDEN, "The host removed you from this game.")
    if state.terms.hosted_by_app and not command.bot and not state.seated_by_app(command.player_id):
        raise Refusal(Code.FORBIDDEN, "This table is only for the players that its app seated.")
    if command.bot and (command.seed, seed_hash) != (None, None):
        raise invalid("/seed", "A bot brings no seed.")
    require_lobby(state)
    if len(state.players) == state.terms.max_players:
        raise Refusal(Code.GAME_FULL, f"All {state.terms.max_players} seats are taken.")
    _require_room_in_log(state)
    seat, seed = len(state.players), _new_seed(state, command)
    draft.emit(ev.PlayerJoined(seat, command.player_id, command.bot, command.quick_match, seed, seed_hash))
    _start_if_full(draft)


def _check_in(draft: Draft, seat: int, command: Join) -> None:
    draft.emit(
        ev.PlayerCheckedIn(seat, command.player_id, _new_seed(draft.state, command), command.seed_hash)
    )
    start_if_all_here(draft)


def _new_seed(state: State, command: Join) -> str | None:
    """Someone who comes back with the seed that they added before does not add it twice."""
    seed = None if (command.player_id, command.seed) in state.seeds else command.seed
    if seed is not None:
        _require_unseeded(state, command.player_id)
    if command.seed_hash is not None:
        ready.require_sealable(state, command.player_id, command.seed_hash)
    return seed


def close_check_in(draft: Draft) -> None:
    state = draft.state
    assert state.check_in
    missing = state.check_in.waiting_for
    draft.emit(ev.CheckInClosed(missing, tuple(state.players[seat].id for seat in missing)))
    start_if_all_here(draft)


def start_if_all_here(draft: Draft) -> None:
    """A tournament's table goes on with whoever is left, once it waits for nobody."""
    state = draft.state
    if not state.stakes.tournament_id or state.check_in or state.over:
        return
    if len(state.players) >= rules_of(state).min_players:
        _check_or_deal(draft, None, automatic=True)
    else:
        reason = ev.CancelReason.NO_OPPONENT if state.players else ev.CancelReason.EMPTY
        draft.emit(ev.GameCancelled(reason, staff_id=None))


def add_seed(draft: Draft, seat: int, seed: str) -> None:
    state = draft.state
    player_id = state.players[seat].id
    if (player_id, seed) in state.seeds:
        return
    require_lobby(state)
    _require_unseeded(state, player_id)
    _require_room_in_log(state)
    draft.emit(ev.SeedAdded(seat, player_id, seed))


def seal_seed(draft: Draft, seat: int, seed_hash: str) -> None:
    state = draft.state
    player = state.players[seat]
    if player.seed_hash == seed_hash:
        return
    require_lobby(state)
    if player.bot:
        raise invalid("/seed_hash", "A bot brings no seed.")
    ready.require_sealable(state, player.id, seed_hash)
    _require_room_in_log(state)
    draft.emit(ev.SeedSealed(seat, player.id, seed_hash))


def reveal(draft: Draft, seat: int, seed: str, next_seed_hash: str) -> None:
    ready.reveal(draft, seat, seed, next_seed_hash)
    if (check := draft.state.ready_check) and not check.waiting_for:
        _deal(draft, check.first_seat, automatic=True)


def unseat(draft: Draft, seat: int, how: type[ev.PlayerLeft | ev.PlayerRemoved]) -> None:
    if how is ev.PlayerRemoved:
        stakes.require_casual(draft.state, "remove a player")
    require_lobby(draft.state)
    draft.emit(how(seat, draft.state.players[seat].id))
    if all(player.bot for player in draft.state.players):
        draft.emit(ev.GameCancelled(ev.CancelReason.EMPTY, staff_id=None))
    start_if_all_here(draft)


def start(draft: Draft, first_seat: int | None) -> None:
    state = draft.state
    if state.started_ms is not None or state.ready_check:
        return
    require_lobby(state)
    if state.stakes.tournament_id or first_seat is not None:
        stakes.require_casual(state, "start early" if first_seat is None else "pick who begins")
    if len(state.players) < (least := rules_of(state).min_players):
        raise Refusal(Code.NOT_ENOUGH_PLAYERS, f"A game needs at least {least} players.")
    if first_seat is not None and first_seat not in range(len(state.players)):
        raise invalid("/first_seat", f"Must be a taken seat, from 0 to {len(state.players) - 1}.")
    _check_or_deal(draft, first_seat, automatic=False)


def _start_if_full(draft: Draft) -> None:
    if draft.state.auto_start and len(draft.state.players) == draft.state.terms.max_players:
        _check_or_deal(draft, None, automatic=True)


def _check_or_deal(draft: Draft, named_seat: int | None, automatic: bool) -> None:
    if not ready.open_check(draft, named_seat, automatic):
        _deal(draft, named_seat, automatic)


def _deal(draft: Draft, named_seat: int | None, automatic: bool) -> None:
    seats = len(draft.state.players)
    first_seat = draft.chance(Purpose.FIRST_SEAT).below(seats) if named_seat is None else named_seat
    draft.emit(ev.GameStarted(first_seat, named_seat is not None, automatic))
    rules = rules_of(draft.state)
    hands, pile = rules.deals[draft.state.terms.options.deal](rules.deck, seats, draft.chance)
    for seat, hand in enumerate(hands):
        draft.emit(ev.HandDealt(seat, len(hand), hand))
    draft.emit(ev.PileDealt(len(pile), pile))
    turns.open_turn(draft, first_seat)


def require_lobby(state: State) -> None:
    if state.status is not Status.LOBBY:
        raise Refusal(
            Code.NOT_IN_LOBBY, f"This is possible only in the lobby, and the game is {state.status}."
        )
    if state.ready_check:
        raise Refusal(Code.NOT_IN_LOBBY, "Seats and seeds are frozen until the ready check ends.")


def _is_open(state: State) -> bool:
    return state.status is Status.LOBBY and state.ready_check is None


def _require_unseeded(state: State, player_id: str) -> None:
    if player_id in dict(state.seeds):
        raise Refusal(Code.ALREADY_SEEDED, "You have added another seed, and each player adds one only.")


def _require_room_in_log(state: State) -> None:
    if state.version >= (most := rules_of(state).max_lobby_events):
        detail = f"This lobby has had its {most} events. It can still be started or left."
        raise Refusal(Code.LIMIT_REACHED, detail)
