from tests.support.table import Table


def foreseen(hand, other="", pile="skip attack favor nope kitten"):
    table = Table(f"future {hand}", other, pile=pile)
    table.resolve(0, "future")
    return table


def test_they_come_from_see_the_future_for_that_seat_alone():
    table = foreseen("")
    assert (table.known(0), table.known(1)) == ({0: "skip", 1: "attack", 2: "favor"}, {})


def test_they_follow_everyones_draws():
    table = foreseen("")
    table.draw(0)
    table.draw(1)
    assert table.known(0) == {0: "favor"}


def test_they_gain_and_follow_the_seats_own_placement():
    table = foreseen("defuse", pile="kitten skip attack nope")
    table.draw(0)
    table.place(0, 1)
    assert table.known(0) == {0: "skip", 1: "kitten", 2: "attack"}


def test_a_placement_that_timed_out_is_known_too():
    table = Table("defuse", "", pile="kitten skip attack nope")
    table.draw(0)
    table.time_out()
    assert table.known(0) == {table.pile.split().index("kitten"): "kitten"}


def test_a_look_at_the_top_keeps_what_is_known_further_down():
    table = Table("defuse future", "skip", pile="kitten skip attack favor nope")
    table.draw(0)
    table.place(0, 4)
    table.resolve(1, "skip")
    table.resolve(0, "future")
    assert table.known(0) == {0: "skip", 1: "attack", 2: "favor", 4: "kitten"}


def test_a_shuffle_empties_them():
    table = foreseen("skip", other="shuffle")
    table.resolve(0, "skip")
    table.resolve(1, "shuffle")
    assert table.known(0) == {}


def test_a_cancelled_shuffle_leaves_them():
    table = foreseen("shuffle", other="nope")
    table.play(0, "shuffle")
    table.nope(1)
    table.close_window()
    assert table.known(0) == {0: "skip", 1: "attack", 2: "favor"}


def test_another_seats_placement_empties_them_even_one_at_the_bottom():
    table = foreseen("skip", other="defuse", pile="kitten skip attack nope")
    table.resolve(0, "skip")
    table.draw(1)
    table.place(1, 3)
    assert table.known(0) == {}
