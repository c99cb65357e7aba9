"""Keeping what is derived from the logs up to date, and deriving it afresh."""

from collections.abc import Callable, Iterable
from functools import partial

from ninelives.events.store.errors import Damaged, Unavailable
from ninelives.events.store.stored_game import head_of
from ninelives.projections.state import State
from ninelives.projections.stored.generation import current_generation
from ninelives.projections.stored.rebuild import Rebuild, RebuildRefused
from ninelives.projections.stored.runner import Runner
from ninelives.projections.summary import Facts, facts_of
from ninelives.service.context import Context
from ninelives.service.deadlines.due import due_of
from ninelives.service.games.failures import report_damage
from ninelives.service.games.games import game_from
from ninelives.service.games.seating import claim_invite

# Wraps the ids of the games to go through, as a progress bar does.
Track = Callable[[list[str]], Iterable[str]]


def runner_of(ctx: Context) -> Runner:
    return Runner(
        ctx.store, ctx.meta, (ctx.game_lists, ctx.standings, ctx.dispute_lists), partial(facts_from_log, ctx)
    )


def facts_from_log(ctx: Context, game_id: str) -> Facts | None:
    try:
        stored = ctx.log.load(game_id)
        return stored and facts_of(game_from(stored).state, stored.annex)
    except Damaged as damage:
        report_damage(damage)
        return None


def catch_up(ctx: Context) -> None:
    """For an export, which must hold every game that had ended when it began, with or without workers."""
    if generation := current_generation(ctx.store):
        runner_of(ctx).catch_up(generation)
        return
    try:
        rebuild(ctx)
    except RebuildRefused as refusal:
        raise Unavailable(f"the list of games is not ready: {refusal}") from None


def rebuild(ctx: Context, track: Track = iter) -> tuple[int, list[Damaged]]:
    """Rebuild the read models, deadlines and invite codes. Gives the number of games, and the damaged."""
    damaged: list[Damaged] = []

    def from_log(game_id: str) -> Facts | None:
        try:
            if (stored := ctx.log.load(game_id)) is None:
                return None
            state = game_from(stored).state
            if stored.edition is None:
                ctx.log.reschedule(game_id, head_of(stored.receipt), due_of(state, ctx.settings.bot_delay_ms))
                _reopen(ctx, state)
            return facts_of(state, stored.annex)
        except Damaged as damage:
            report_damage(damage)
            damaged.append(damage)
            return None

    with Rebuild(ctx.store, ctx.meta, (ctx.game_lists, ctx.standings, ctx.dispute_lists), from_log) as fresh:
        game_ids = fresh.listed(ctx.log.game_ids(ctx.meta.partitions))
        fresh.run(track(game_ids))
    return len(game_ids), damaged


def _reopen(ctx: Context, state: State) -> None:
    if state.over:
        return
    claim_invite(ctx, state.invite_code, state.id, state.terms.lobby_idle_ms)
    for player in state.players:
        if player.alive and not player.bot:
            ctx.open_games.hold(player.id, state.id, state.created_ms, ctx.settings.max_open_games)
