"""Looking inside a store, once its games are over."""

from ninelives.events.store import keys
from ninelives.events.store.client import pairs
from ninelives.projections.stored.generation import GENERATIONS, current_generation
from ninelives.service.usecases import projecting


def stored_signatures(ctx, game_id):
    """By the seq of the event that each one signs."""
    return {
        int(position.split(b"-")[0]): pairs(fields)["signed"].split()[1].decode()
        for position, fields in ctx.store.call("XRANGE", keys.game(game_id), "-", "+")
    }


def read_models(ctx):
    generation, models = current_generation(ctx.store), {}
    prefix = f"{GENERATIONS}{generation.name}:"
    for key in set(ctx.store.scan(prefix + "*")) - {generation.state}:
        if key in (generation.summaries, generation.tallies):
            models[key.removeprefix(prefix)] = pairs(ctx.store.call("HGETALL", key))
        else:
            models[key.removeprefix(prefix)] = ctx.store.call("ZRANGE", key, 0, -1)
    return models


def check_equal_to_a_rebuild(ctx, game_ids):
    followed = read_models(ctx)
    assert followed.get("summaries", {}).keys() == set(game_ids), (
        "the read models do not list the games played"
    )
    _, damaged = projecting.rebuild(ctx)
    assert not damaged, damaged
    rebuilt = read_models(ctx)
    different = [name for name in followed.keys() | rebuilt.keys() if followed.get(name) != rebuilt.get(name)]
    assert not different, f"the read models differ from a rebuild in {sorted(different)}"
