"""Writes that depend on what was read."""

import pytest

from ninelives.events.store.claims import Claims
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.write_if import field_is, write_if

HASH, TEXT = "nl:{t}:hash", "nl:{t}:text"
BYTES = bytes(range(256))


def test_nothing_is_written_unless_every_condition_holds(new_store):
    store = new_store().store
    writes = [("HSET", HASH, "n", 1), ("SET", TEXT, BYTES), ("GET", "nl:{t}:absent"), ("GET", TEXT)]
    is_new = [field_is(HASH, "n", None), (("EXISTS", TEXT), 0)]
    assert write_if(store, is_new, writes) == [1, b"OK", None, BYTES]
    holding = [field_is(HASH, "n", 1), (("GET", TEXT), BYTES)]
    for failing in is_new:
        assert write_if(store, [*holding, failing], [("DEL", HASH)]) is None
    assert write_if(store, holding, [("DEL", HASH)]) == [1]


def test_only_derived_data_is_written_to_a_full_redis(new_store):
    store = new_store().store
    store.call("CONFIG", "SET", "maxmemory", 1)
    with pytest.raises(Unavailable):
        write_if(store, [], [("HSET", HASH, "n", 1)])
    assert write_if(store, [], [("HSET", HASH, "n", 1)], derived=True) == [1]


def test_a_claim_is_swapped_once(new_store):
    claims = Claims(new_store().store, "test")
    swaps = [("lapsed", "first"), ("first", "second"), ("first", "third")]
    assert [claims.swap("name", *each, 60_000) for each in swaps] == ["first", "second", "second"]
