"""Moving a game that is over out of Redis. Every step is safe to repeat, and the deletion comes last."""

from ninelives.events.archive import BLANK
from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.stored_game import head_of
from ninelives.service.context import Context
from ninelives.service.games.games import game_from


def archive_game(ctx: Context, game_id: str) -> bool:
    assert ctx.log.archive
    stored = ctx.log.load(game_id)
    state = game_from(stored).state if stored and stored.edition is None else None
    if stored is None or state is None or not state.over:
        ctx.log.unschedule(
            game_id, head_of(stored and stored.receipt), keys.ended(keys.partition_of(game_id))
        )
        return False
    # A copy written where the disk should be mounted would be hidden once it is.
    if ctx.log.archive.is_blank() and ctx.log.has_archived(ctx.meta.partitions):
        raise Unavailable(BLANK)
    edition = ctx.log.archive.write(stored)
    if ctx.invites.get(state.invite_code) == game_id:
        ctx.invites.drop(state.invite_code)
    for player_id in {*state.former, *(player.id for player in state.players if not player.bot)}:
        ctx.open_games.release(player_id, game_id)
    return ctx.log.evict(stored, edition)
