"""Stored games must open for good, so a published type and version never changes."""

import pytest

from ninelives.events import annex, game
from ninelives.events.chain import EMPTY, follow
from tests.events.samples import CODECS, current, name_of, published


@pytest.mark.parametrize("sample", current(), ids=name_of)
def test_each_type_has_its_published_fields_secrets_audience_and_hash(sample):
    listed = {name_of(each): each for each in published()}
    assert name_of(sample) in listed, "publish it with `python -m tests.events.samples`"
    assert sample == listed[name_of(sample)], "a new shape needs a new V and an upcaster"


@pytest.mark.parametrize("sample", published(), ids=name_of)
def test_everything_ever_published_still_verifies_and_decodes(sample):
    assert follow("game", EMPTY, [sample["entry"]]).hash == sample["entry"]["hash"]
    assert sample["type"] == CODECS[sample["chain"]].decode(sample["entry"]).TYPE


@pytest.mark.parametrize(("chain", "module"), [("game", game), ("annex", annex)])
def test_every_event_class_is_in_its_codec_under_a_name_of_its_own(chain, module):
    defined = {kind for kind in vars(module).values() if isinstance(kind, type) and hasattr(kind, "TYPE")}
    assert defined == set(CODECS[chain].types.values())
