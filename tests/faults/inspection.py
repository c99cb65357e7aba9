"""Looking inside a store, once its games are over."""

from ninelives.events.store import keys
from ninelives.events.store.client import pairs
from ninelives.projections.stored.generation import GENERATIONS, current_generation


def stored_signatures(wired, game_id):
    """By the seq of the event that each one signs."""
    return {
        int(position.split(b"-")[0]): pairs(fields)["signed"].split()[1].decode()
        for position, fields in wired.store.call("XRANGE", keys.game(game_id), "-", "+")
    }


def read_models(wired):
    generation, models = current_generation(wired.store), {}
    prefix = f"{GENERATIONS}{generation.name}:"
    for key in set(wired.store.scan(prefix + "*")) - {generation.state}:
        if wired.store.call("TYPE", key) == b"hash":
            models[key.removeprefix(prefix)] = pairs(wired.store.call("HGETALL", key))
        else:
            models[key.removeprefix(prefix)] = wired.store.call("ZRANGE", key, 0, -1)
    return models


def check_equal_to_a_rebuild(wired, game_ids):
    followed = read_models(wired)
    assert followed.get("summaries", {}).keys() == set(game_ids), (
        "the read models do not list the games played"
    )
    _, damaged = wired.projector.rebuild()
    assert not damaged, damaged
    rebuilt = read_models(wired)
    different = [name for name in followed.keys() | rebuilt.keys() if followed.get(name) != rebuilt.get(name)]
    assert not different, f"the read models differ from a rebuild in {sorted(different)}"
