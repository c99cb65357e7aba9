from ninelives.events.game import CancelReason
from ninelives.projections.summary import summary_of
from ninelives.service.rules import commands as do
from tests.support.table import Table


def places(table):
    shown = [player["place"] for player in table.view(None)["players"]]
    assert list(map(summary_of(table.state).place_of, range(len(shown)))) == shown
    return shown


def test_places_follow_the_order_of_going_out():
    table = Table("", "", "", pile="kitten kitten")
    assert places(table) == [None, None, None]
    table.concede(1)
    assert places(table) == [None, 3, None]
    table.draw(0)
    assert places(table) == [2, 3, 1]
    from_an_earlier_release = summary_of(table.state)._replace(places=None)
    assert list(map(from_an_earlier_release.place_of, range(3))) == [None, None, 1]


def test_a_cancelled_game_places_only_those_who_were_out():
    table = Table("", "", "")
    table.concede(2)
    table.send(do.Cancel(CancelReason.OPERATOR, "op"))
    assert places(table) == [None, None, 3]
