"""Opening a game and taking a seat in it, within each player's bound on open games."""

from dataclasses import replace

from ninelives.events.seeds import SEED_BYTES, invite_code_of
from ninelives.events.store import keys
from ninelives.events.store.errors import Damaged
from ninelives.projections.state import State
from ninelives.service.context import Context
from ninelives.service.games.games import Game, Intent
from ninelives.service.refusals import Code, Refusal
from ninelives.service.rules import commands as do
from ninelives.service.rules import lobby

# A place that was asked for this long ago and is not taken belongs to a request that died.
_UNTAKEN_MS = 30_000


def new_game_id(ctx: Context) -> str:
    return keys.new_game_id(ctx.meta.own_partitions, ctx.entropy)


def open_game(ctx: Context, game_id: str, terms: do.Create) -> Game:
    """Create the game, unless one has this id already."""
    if game := ctx.games.find(game_id):
        ctx.log.replicate(game_id)
        return game
    terms = replace(terms, lobby_idle_ms=ctx.settings.lobby_idle_ms)
    lobby.check_terms(terms)
    _hold_places(ctx, [each.player_id for each in terms.players if not each.bot], game_id)
    while True:
        server_seed = ctx.entropy(SEED_BYTES).hex()
        # Another game has the code about once in a million, with a million lobbies open.
        if claim_invite(ctx, invite_code_of(server_seed), game_id, terms.lobby_idle_ms):
            return ctx.games.create(lobby.create(game_id, server_seed, terms, ctx.clock.now_ms()))


def claim_invite(ctx: Context, code: str, game_id: str, lobby_idle_ms: int) -> bool:
    """The claim lasts as long as a lobby can."""
    return (
        ctx.invites.claim(code, game_id, lobby_idle_ms * (lobby.MAX_LOBBY_EVENTS + lobby.MAX_PLAYERS))
        == game_id
    )


def take_seat(ctx: Context, player_id: str, game_id: str, join: Intent, received_ms: int) -> Game:
    held = False

    def intent(state: State) -> do.Command | None:
        nonlocal held
        command = join(state)
        if not held and state.seat_of(player_id) is None:
            _hold_place(ctx, player_id, game_id)
            held = True
        return command

    try:
        return ctx.games.run(game_id, intent, received_ms)
    except Refusal:
        if held:
            ctx.open_games.release(player_id, game_id)
        raise


def _hold_places(ctx: Context, player_ids: list[str], game_id: str) -> None:
    """All or none."""
    for place, player_id in enumerate(player_ids):
        try:
            _hold_place(ctx, player_id, game_id)
        except Refusal:
            for each in player_ids[:place]:
                ctx.open_games.release(each, game_id)
            raise


def _hold_place(ctx: Context, player_id: str, game_id: str) -> None:
    now_ms, most = ctx.clock.now_ms(), ctx.settings.max_open_games
    if ctx.open_games.hold(player_id, game_id, now_ms, most):
        return
    held = ctx.open_games.held(player_id)
    ctx.open_games.release(
        player_id, *(each for each in held if _is_done(ctx, player_id, each, now_ms - held[each]))
    )
    if not ctx.open_games.hold(player_id, game_id, now_ms, most):
        detail = f"A player may be in {most} open games at once. Player {player_id} must finish or leave one."
        raise Refusal(Code.LIMIT_REACHED, detail)


def _is_done(ctx: Context, player_id: str, game_id: str, asked_ms_ago: int) -> bool:
    try:
        game = ctx.games.find(game_id)
    except Damaged:
        return True
    if game is None:
        return asked_ms_ago > _UNTAKEN_MS
    if (seat := game.state.seat_of(player_id)) is None:
        return player_id in game.state.former or asked_ms_ago > _UNTAKEN_MS
    return game.state.over or not game.state.players[seat].alive
