from tests.support.table import QUIET_PILE, Table


def attacked(hand, pile=QUIET_PILE):
    """Seat 1 holds `hand` and owes two turns. Seat 2 holds an Attack."""
    table = Table("attack", hand, "attack", pile=pile)
    table.resolve(0, "attack")
    return table


def test_a_skip_ends_the_turn_without_a_draw():
    table = Table("skip", "", pile="kitten")
    table.resolve(0, "skip")
    assert (table.turn, table.pile) == ((1, 1, False), "kitten")


def test_an_attack_on_an_ordinary_turn_ends_it_without_a_draw_and_the_next_player_owes_2():
    table = attacked("", pile="kitten kitten")
    assert (table.turn, table.pile) == ((1, 2, True), "kitten kitten")


def test_an_attack_on_the_first_of_two_owed_turns_gives_4():
    table = attacked("attack")
    table.resolve(1, "attack")
    assert table.turn == (2, 4, True)


def test_an_attack_on_the_second_of_two_owed_turns_gives_3():
    table = attacked("attack")
    table.draw(1)
    table.resolve(1, "attack")
    assert table.turn == (2, 3, True)


def test_an_attack_on_the_first_of_four_owed_turns_gives_6():
    table = attacked("attack")
    table.resolve(1, "attack")
    table.resolve(2, "attack")
    assert table.turn == (0, 6, True)


def test_once_the_owed_turns_are_taken_the_next_attack_gives_2_again():
    table = attacked("")
    table.draw(1)
    table.draw(1)
    assert table.turn == (2, 1, False)
    table.resolve(2, "attack")
    assert table.turn == (0, 2, True)


def test_an_attack_passes_over_the_eliminated():
    table = Table("attack", "", "")
    table.concede(1)
    table.resolve(0, "attack")
    assert table.turn == (2, 2, True)


def test_a_skip_ends_exactly_one_owed_turn():
    table = attacked("skip")
    table.resolve(1, "skip")
    assert table.turn == (1, 1, True)


def test_a_draw_ends_exactly_one_owed_turn():
    table = attacked("")
    table.draw(1)
    assert table.turn == (1, 1, True)


def test_a_defused_kitten_ends_exactly_one_owed_turn():
    table = attacked("defuse", pile="kitten kitten")
    table.draw(1)
    table.place(1, 0)
    assert table.turn == (1, 1, True)


def test_other_plays_end_no_owed_turn():
    table = attacked("shuffle")
    table.resolve(1, "shuffle")
    assert table.turn == (1, 2, True)
