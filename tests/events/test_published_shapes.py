"""Stored games must open for good, so a published type and version never changes."""

import pytest

from ninelives.events import annex, game
from ninelives.events.chain import EMPTY, entry_hash, follow
from ninelives.events.shapes import SHAPES
from tests.events.samples import CODECS, current, name_of, published, sealed


def fits(was, now):
    """The same shape, but that an enum may gain members, which only a new rule set writes."""
    if isinstance(was, dict):
        return list(was) == list(now) and all(fits(was[name], now[name]) for name in was)
    return fits(*was, *now) if isinstance(was, list) else set(was.split("|")) <= set(now.split("|"))


def known_rules(entry):
    """The first sample of game_created names rules version 0, which no game has."""
    return (
        entry | {"data": entry["data"] | {"rules_version": 1}}
        if entry["data"].get("rules_version") == 0
        else entry
    )


@pytest.mark.parametrize("sample", current(), ids=name_of)
def test_each_type_has_its_published_fields_secrets_audience_and_hash(sample):
    listed = {name_of(each): each for each in published()}
    assert name_of(sample) in listed, "publish it with `python -m tests.events.samples`"
    was = listed[name_of(sample)]
    assert fits(was["shape"], sample["shape"]), "a new shape needs a new V and a Change"
    entry = known_rules(was["entry"])
    again = sealed(CODECS[sample["chain"]].decode(entry))
    assert again == entry | {"hash": entry_hash("game", None, entry)}


@pytest.mark.parametrize("sample", published(), ids=name_of)
def test_everything_ever_published_still_verifies_and_decodes(sample):
    assert follow("game", EMPTY, [sample["entry"]]).hash == sample["entry"]["hash"]
    assert sample["type"] == CODECS[sample["chain"]].decode(known_rules(sample["entry"])).TYPE


@pytest.mark.parametrize(("chain", "module"), [("game", game), ("annex", annex)])
def test_every_event_class_is_in_its_codec_under_a_name_of_its_own(chain, module):
    defined = {kind for kind in vars(module).values() if isinstance(kind, type) and hasattr(kind, "TYPE")}
    assert defined == set(CODECS[chain].types.values())


def test_the_rule_sets_write_every_version_of_every_type():
    written = {pair for shapes in SHAPES.values() for pair in shapes.versions.items()}
    kinds = [kind for codec in CODECS.values() for kind in codec.types.values()]
    assert written == {(kind.TYPE, v) for kind in kinds for v in range(1, kind.V + 1)}
    assert all(len(kind.CHANGES) == kind.V - 1 for kind in kinds)
