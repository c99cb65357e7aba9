from dataclasses import dataclass, is_dataclass, replace
from types import UnionType
from typing import get_args, get_origin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ninelives.events import game as ev
from ninelives.events.base import Change, SeatEvent, added, stored_fields
from ninelives.events.cards import Card
from ninelives.events.codec import GAME, Codec, TooNew, Undecodable, encode
from ninelives.events.shapes import SHAPES
from tests.events.samples import CODECS, sealed

PLAYED = ev.CardsPlayed(0, 7, ev.By.PLAYER, (Card.FAVOR,), 1, None)


def values(hint):
    if isinstance(hint, UnionType):
        return st.none() | values(get_args(hint)[0])
    if get_origin(hint) is tuple:
        return st.lists(values(get_args(hint)[0]), max_size=4).map(tuple)
    if is_dataclass(hint):
        return st.builds(hint, **{field.name: values(field.type) for field in stored_fields(hint)})
    return {int: st.integers(0, 2**53 - 1), str: st.text("0123456789abcdef")}.get(hint, st.from_type(hint))


@pytest.mark.parametrize(
    ("codec", "kind"),
    [pytest.param(codec, kind, id=name) for codec in CODECS.values() for name, kind in codec.types.items()],
)
@settings(max_examples=15, derandomize=True, database=None, deadline=None)
@given(st.data())
def test_every_event_comes_back_from_storage_as_it_went_in(codec, kind, data):
    event = replace(data.draw(values(kind)), v=kind.V)
    if kind is ev.GameCreated:
        event = replace(event, rules_version=max(SHAPES), random_version=1)
    # By repr, since a bare string equals its enum member and yet fails the rules' `is`.
    assert repr(codec.decode(sealed(event))) == repr(event)


def test_secret_fields_are_kept_out_of_the_public_data():
    placed = ev.KittenPlaced(1, 7, ev.By.PLAYER, position=0)
    assert encode(placed) == ({"seat": 1, "prompt": 7, "by": "player"}, {"position": 0})
    assert encode(PLAYED)[1] is None


@pytest.mark.parametrize(
    "change",
    [
        {"seat": True},
        {"seat": "0"},
        {"seat": 0.0},
        {"seat": None},
        {"cards": "favor"},
        {"cards": ["joker"]},
        {"by": []},
    ],
)
def test_a_value_of_the_wrong_kind_is_not_guessed_at(change):
    entry = sealed(PLAYED)
    with pytest.raises(Undecodable, match="cards_played is malformed"):
        GAME.decode(entry | {"data": entry["data"] | change})


def test_an_entry_without_its_secret_names_the_missing_field():
    with pytest.raises(Undecodable, match=r"card_drawn is malformed: .* `card`"):
        GAME.decode(sealed(ev.CardDrawn(0, 7, ev.By.PLAYER, Card.SKIP)) | {"secret": None})


@pytest.mark.parametrize(
    ("change", "raised"), [({"type": "card_juggled"}, TooNew), ({"v": 3}, TooNew), ({"v": 0}, Undecodable)]
)
def test_an_unknown_type_or_version_is_refused(change, raised):
    with pytest.raises(Undecodable, match="not an event type of this release") as caught:
        GAME.decode(sealed(PLAYED) | change)
    assert caught.type is raised


def test_an_earlier_version_is_read_in_the_newest_shape_and_written_back_as_it_was():
    timed = replace(PLAYED, think_ms=800)
    old, new = sealed(timed), sealed(replace(timed, v=2))
    assert new["data"] == old["data"] | {"think_ms": 800}
    assert (GAME.decode(old), GAME.decode(new)) == (PLAYED, timed)
    assert [sealed(GAME.decode(entry)) for entry in (old, new)] == [old, new]


@dataclass(frozen=True)
class Changing(SeatEvent):
    TYPE, V, SECRET = "peeked", 3, ("cards",)
    CHANGES = (
        Change(
            lambda old: {"seat": old["seat"], "cards": [old["card"]]},
            lambda new: {"seat": new["seat"], "card": new["cards"][0]},
            ("card",),
        ),
        added(count=1),
    )
    cards: tuple[Card, ...]
    count: int


def test_a_secret_that_was_renamed_stays_secret_in_each_version():
    stored = [sealed(Changing(1, (Card.SKIP,), 1, v=v)) for v in (1, 2, 3)]
    assert [(entry["data"], entry["secret"]["data"]) for entry in stored] == [
        ({"seat": 1}, {"card": "skip"}),
        ({"seat": 1}, {"cards": ["skip"]}),
        ({"seat": 1, "count": 1}, {"cards": ["skip"]}),
    ]
    assert {Codec([Changing]).decode(entry) for entry in stored} == {Changing(1, (Card.SKIP,), 1)}
