import pytest

from ninelives.events.terms import Entrant, Options, Visibility
from ninelives.service.refusals import Code
from ninelives.service.rules.commands import Create
from ninelives.service.rules.terms import check_terms
from tests.support.table import Game, refused

WEEK_MS = 7 * 24 * 3_600_000


def test_the_defaults():
    assert Game().view(None)["options"] == {
        "nope_ms": 5_000,
        "turn_ms": 60_000,
        "choice_ms": 20_000,
        "special_combos": True,
        "early_close": True,
        "deal": "one_defuse",
        "grace_ms": 0,
        "ready_check": False,
    }


@pytest.mark.parametrize(
    ("visibility", "name", "least_ms"),
    [
        ("private", "nope_ms", 100),
        ("private", "turn_ms", 100),
        ("private", "choice_ms", 100),
        ("public", "nope_ms", 2_000),
        ("public", "turn_ms", 10_000),
        ("public", "choice_ms", 5_000),
    ],
)
def test_each_time_has_a_least_value_and_is_at_most_7_days(visibility, name, least_ms):
    def create(ms):
        return Game(visibility=Visibility(visibility), options=Options(**{name: ms}))

    for ms in (least_ms, WEEK_MS):
        assert create(ms).view(None)["options"][name] == ms
    for ms in (least_ms - 1, WEEK_MS + 1):
        with refused(Code.INVALID_REQUEST) as caught:
            create(ms)
        assert f"/options/{name}" in caught.value.detail
        assert f"from {least_ms} to {WEEK_MS}" in caught.value.detail


@pytest.mark.parametrize("max_players", [1, 6])
def test_a_game_has_2_to_5_seats(max_players):
    with refused(Code.INVALID_REQUEST):
        Game(1, max_players=max_players)


@pytest.mark.parametrize("names", ["", "aa", "abc"], ids=["nobody", "one player twice", "too many"])
def test_a_game_is_created_with_different_players_who_fit_its_seats(names):
    with refused(Code.INVALID_REQUEST):
        check_terms(Create(tuple(map(Entrant, names)), max_players=2))
