from ninelives.events import game as ev
from ninelives.projections.visibility import ALL_CARDS, shown_entries
from tests.support.table import Table


def test_the_sizes_of_hands_and_of_the_draw_pile_are_public():
    view = Table("skip nope", "defuse", pile="skip attack kitten").view(None)
    assert ([player["cards"] for player in view["players"]], view["draw_pile"]) == ([2, 1], 3)


def test_a_spectator_is_shown_no_cards_and_no_invite_code():
    view = Table("skip", "defuse").view(None)
    assert (view["you"], view["revealed"], view["invite_code"]) == (None, None, None)


def test_every_play_is_public():
    table = Table("favor", "")
    table.play(0, "favor", target=1)
    assert {"cards": ["favor"], "target": 1}.items() <= table.shown(None, ev.CardsPlayed)["data"].items()


def test_that_a_kitten_was_drawn_and_defused_is_public():
    table = Table("defuse", "", pile="kitten")
    table.draw(0)
    assert table.shown(None, ev.KittenDefused)["data"]["seat"] == 0


def test_the_card_named_by_a_triple_and_whether_it_hit_are_public():
    table = Table("skip skip skip", "defuse")
    table.resolve(0, "skip skip skip", target=1, named="defuse")
    assert table.shown(None, ev.CardDemanded)["data"] == {
        "seat": 0,
        "target": 1,
        "named": "defuse",
        "hit": True,
    }


def test_the_card_moved_by_a_favor_is_known_to_the_two_players_only():
    table = Table("favor", "", "skip")
    table.resolve(0, "favor", target=2)
    table.give(2, "skip")
    assert table.who_sees(ev.CardGiven) == [0, 2]
    assert "skip" not in str(table.shown(1, ev.CardGiven))


def test_the_card_moved_by_a_pair_is_known_to_the_two_players_only():
    table = Table("tacocat tacocat", "", "skip")
    table.resolve(0, "tacocat tacocat", target=2)
    assert table.who_sees(ev.CardStolen) == [0, 2]
    assert "skip" not in str(table.shown(1, ev.CardStolen))


def test_a_hand_is_known_to_its_player_only():
    table = Table("skip", "defuse")
    assert table.who_sees(ev.HandDealt) == [1]
    assert table.view(1)["you"]["hand"] == ("defuse",)
    assert "defuse" not in str(table.view(0) | {"options": None})


def test_a_drawn_card_is_known_to_its_player_only():
    table = Table("", "")
    table.draw(0)
    assert table.who_sees(ev.CardDrawn) == [0]


def test_what_see_the_future_showed_is_known_to_its_player_only():
    table = Table("future", "")
    table.resolve(0, "future")
    assert table.who_sees(ev.FutureSeen) == [0]


def test_where_a_kitten_was_put_is_known_to_its_player_only():
    table = Table("defuse", "", pile="kitten skip")
    table.draw(0)
    table.place(0, 1)
    assert table.who_sees(ev.KittenPlaced) == [0]
    assert "position" not in str(table.shown(1, ev.KittenPlaced))


def test_no_player_knows_the_order_of_the_pile_or_the_servers_seed_not_even_the_one_who_shuffled():
    table = Table("shuffle", "")
    table.resolve(0, "shuffle")
    assert [table.who_sees(kind) for kind in (ev.GameCreated, ev.PileDealt, ev.PileShuffled)] == [[], [], []]


def test_the_servers_seed_is_kept_even_from_those_who_see_all_cards_until_the_game_ends():
    table = Table("", "")
    assert shown_entries(table.log, ALL_CARDS, table.state.over)[0]["secret"] is None
    table.concede(0)
    assert shown_entries(table.log, ALL_CARDS, table.state.over) == table.log
