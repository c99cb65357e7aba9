"""`canonical` is orjson with sorted keys. The rfc8785 library is the oracle."""

import hashlib
import string

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from ninelives.events.canonical import canonical
from tests.events.samples import published
from tests.support.pure_games import random_record

LARGEST = 2**53 - 1
EVENT_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-LARGEST, LARGEST) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(string.printable), inner, max_size=4),
    max_leaves=12,
)


def sha256(value):
    return hashlib.sha256(rfc8785.dumps(value)).hexdigest()


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(EVENT_VALUES)
def test_it_agrees_with_rfc_8785_on_the_kinds_of_value_that_events_hold(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_it_agrees_on_every_escape_and_on_the_largest_integers():
    value = ["".join(map(chr, range(0x100))) + "\u2028\U0001f408", LARGEST, -LARGEST]
    assert canonical(value) == rfc8785.dumps(value)


def test_it_agrees_on_real_records_and_on_every_published_type():
    for value in [*map(random_record, range(5)), *published()]:
        assert canonical(value) == rfc8785.dumps(value)


def test_a_client_with_any_rfc_8785_library_gets_the_same_seals_and_hashes():
    record, prev = random_record(0), None
    for entry in record["events"]:
        assert entry["sealed"] == (entry["secret"] and sha256(entry["secret"]))
        covered = {name: entry[name] for name in ("seq", "type", "v", "at_ms", "data", "sealed")}
        prev = sha256(covered | {"game_id": record["game_id"], "prev": prev})
        assert entry["hash"] == prev


@pytest.mark.parametrize("number", [LARGEST + 1, -LARGEST - 1])
def test_an_integer_that_rfc_8785_cannot_hold_is_refused(number):
    with pytest.raises(TypeError):
        canonical(number)
