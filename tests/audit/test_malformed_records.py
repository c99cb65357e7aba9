"""No JSON value, in any place, makes the verifier or the timeline raise."""

import contextlib
import json
import random

import pytest

from ninelives.service.audit.saved_files import records_in
from ninelives.service.audit.verifier import verify
from ninelives.service.cli.replay import replay
from tests.audit.records import FIXTURES, FIXTURES_3, KEYS, resigned, run

GONE = object()
ODD = [
    GONE,
    None,
    True,
    0,
    -1,
    1,
    7,
    2**53 - 1,
    2**70,
    0.5,
    "",
    "nope",
    "deadline",
    "\ud800",
    [],
    [[]],
    {},
    {"a": 1},
]
PATHS = [FIXTURES / "disputed.json.gz", FIXTURES_3 / "signed.json.gz", FIXTURES_3 / "quick-match.json.gz"]


def paths_in(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from paths_in(value[key], (*path, key))


def mutants(file, count):
    """Copies of a record with one value changed; each sort of place is as likely as any other."""
    [(_, record)] = records_in(str(file))
    for uncovered in ("texts", "public_keys", "key_claims"):
        record.pop(uncovered, None)
    text, rng = json.dumps(record), random.Random(file.name)
    sorts = {tuple(key for key in path if isinstance(key, str)): [] for path in paths_in(record)}
    for path in paths_in(record):
        sorts[tuple(key for key in path if isinstance(key, str))].append(path)
    for _ in range(count):
        *parents, last = rng.choice(rng.choice(list(sorts.values())))
        holder = mutant = json.loads(text)
        for key in parents:
            holder = holder[key]
        if (odd := rng.choice(ODD)) is GONE:
            del holder[last]
        else:
            holder[last] = json.loads(json.dumps(odd))
        if json.dumps(mutant) != text:
            yield mutant


@pytest.mark.parametrize("file", PATHS, ids=lambda path: path.name)
def test_any_change_is_noticed(file):
    for mutant in mutants(file, 100):
        verdict = verify(mutant, KEYS)
        assert not verdict.sound
        assert verdict.reason


@pytest.mark.parametrize("file", PATHS, ids=lambda path: path.name)
def test_any_change_that_is_signed_again_gets_an_answer(file):
    for mutant in mutants(file, 50):
        # Some changes leave nothing that could be hashed.
        with contextlib.suppress(TypeError, KeyError):
            resigned(mutant)
        verdict = verify(mutant, KEYS)
        assert verdict.sound == (verdict.reason is None)
        assert (run(replay, "-", stdin=json.dumps(mutant)).exit_code == 0) == verify(mutant).faultless


@pytest.mark.parametrize("value", [*ODD[1:], {"format": "ninelives-record/1"}])
def test_what_is_no_record_at_all(value):
    assert not verify(value, KEYS, [value]).sound
