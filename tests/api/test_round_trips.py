from dataclasses import replace

from tests.support.round_trips import round_trips_of_a_move


def test_a_move_takes_one_round_trip_however_long_its_player_thought(service):
    assert round_trips_of_a_move(replace(service.wired.settings, rate_limits=True)) == (1, 1)
