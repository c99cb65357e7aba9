from dataclasses import replace

from tests.support.round_trips import round_trips_of_a_move


def test_a_move_takes_one_round_trip_and_one_more_when_its_players_have_left_the_cache(service):
    assert round_trips_of_a_move(replace(service.wired.settings, rate_limits=True)) == (1, 2)
