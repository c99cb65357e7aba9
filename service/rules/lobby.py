"""The lobby: seats and seeds."""

from ninelives.events import game as ev
from ninelives.events.seeds import commitment_to
from ninelives.projections.reducer import begin
from ninelives.projections.state import State, Status
from ninelives.service.refusals import Code, Refusal, invalid
from ninelives.service.rules import quick_tables, ready, stakes
from ninelives.service.rules.commands import Create, Join
from ninelives.service.rules.draft import Draft
from ninelives.service.rules.rule_sets import VERSION_1, calls_roll, rules_of
from ninelives.service.rules.starting import require_lobby, start_if_all_here, start_if_full
from ninelives.service.rules.terms import check_terms, rules_for

# The bounds that every rule set shares, for the API's schemas. The rules read the game's own rule set.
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
    start_if_full(draft)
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
    if state.full:
        raise Refusal(Code.GAME_FULL, f"All {state.terms.max_players} seats are taken.")
    if command.bot:
        quick_tables.require_bots_due(draft)
    require_room_in_log(state)
    seat, seed = len(state.players), _new_seed(state, command)
    draft.emit(ev.PlayerJoined(seat, command.player_id, command.bot, command.quick_match, seed, seed_hash))
    start_if_full(draft)


def _check_in(draft: Draft, seat: int, command: Join) -> None:
    draft.emit(
        ev.PlayerCheckedIn(seat, command.player_id, _new_seed(draft.state, command), command.seed_hash)
    )
    start_if_all_here(draft)


def _new_seed(state: State, command: Join) -> str | None:
    """Checks a newcomer's seeds, and gives the open one unless they added it at an earlier stay."""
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
    draft.emit(ev.CheckInClosed(missing, state.ids_at(missing)))
    if calls_roll(state):
        _cancel_if_empty(draft)
    start_if_all_here(draft)


def add_seed(draft: Draft, seat: int, seed: str) -> None:
    state = draft.state
    player_id = state.players[seat].id
    if (player_id, seed) in state.seeds:
        return
    require_lobby(state)
    _require_unseeded(state, player_id)
    require_room_in_log(state)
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
    require_room_in_log(state)
    draft.emit(ev.SeedSealed(seat, player.id, seed_hash))


def unseat(draft: Draft, seat: int, how: type[ev.PlayerLeft | ev.PlayerRemoved]) -> None:
    state = draft.state
    if how is ev.PlayerRemoved:
        stakes.require_casual(state, "remove a player")
        stakes.require_hostable(state, "remove a player")
    require_lobby(state, even_frozen=rules_of(state).unseats_in_check)
    draft.emit(how(seat, state.players[seat].id))
    if state.ready_check:
        ready.fail_check(draft, unseated=())
    else:
        _cancel_if_empty(draft)
    start_if_all_here(draft)


def _cancel_if_empty(draft: Draft) -> None:
    if not draft.state.people:
        draft.emit(ev.GameCancelled(ev.CancelReason.EMPTY, staff_id=None))


def _is_open(state: State) -> bool:
    return state.status is Status.LOBBY and state.ready_check is None


def _require_unseeded(state: State, player_id: str) -> None:
    if player_id in dict(state.seeds):
        raise Refusal(Code.ALREADY_SEEDED, "You have added another seed, and each player adds one only.")


def require_room_in_log(state: State) -> None:
    if state.version >= (most := rules_of(state).max_lobby_events):
        detail = f"This lobby has had its {most} events. It can still be started or left."
        raise Refusal(Code.LIMIT_REACHED, detail)
