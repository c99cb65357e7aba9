import gzip
import json
import random
import time
from itertools import islice

import orjson
import pytest

from ninelives.service.api.compression import gzipped
from tests.clients.steps import updates
from tests.support.client import HTTP
from tests.support.http_games import Match


def opened(player, match, encoding="gzip", **params):
    headers = {"Authorization": f"Bearer {player.token}", "Accept-Encoding": encoding}
    return HTTP.stream("GET", f"{player.url}{match.path}/stream", headers=headers, params=params)


def test_each_update_of_a_compressed_stream_can_be_read_before_the_next_move(service):
    players = [service.player('Zoë "name":"\\ 🐈'), service.player(web=1)]
    match, rng = Match.started(players), random.Random(1)
    with players[1].stream(match.path) as plain, players[1].stream(match.path, compress=True) as packed:
        for expected, update in islice(zip(updates(plain), updates(packed), strict=True), 12):
            expected["view"]["server_time_ms"] = update["view"]["server_time_ms"]
            assert update == expected
            if update["view"]["status"] == "playing":
                match.move(update["view"], rng)


def test_a_compressed_stream_that_ends_is_a_whole_gzip_file(service):
    match = Match.started(service.players(2)).concede_to(0)
    with opened(match.players[0], match, compress=True) as response:
        assert response.headers["Content-Encoding"] == "gzip"
        text = gzip.decompress(b"".join(response.iter_raw()))
    assert json.loads(text.partition(b"data: ")[2])["events"] == match.events()


@pytest.mark.parametrize(("encoding", "compress"), [("identity", True), ("gzip;q=0", True), ("gzip", False)])
def test_a_stream_is_plain_unless_the_client_both_asks_for_gzip_and_takes_it(service, encoding, compress):
    match = Match.lobby(service.players(1))
    with opened(match.players[0], match, encoding, compress=compress) as response:
        assert "Content-Encoding" not in response.headers
        assert next(response.iter_raw()).startswith(b"retry: ")


def test_a_name_that_guesses_a_secret_compresses_no_better_than_one_that_misses():
    def saved(field):
        right, wrong = (
            len(b"".join(gzipped([orjson.dumps({field: guess, "hand": ["hairy_potato_cat"]})])))
            for guess in ("hairy_potato_cat", "tac_otatop_yriah")
        )
        return wrong - right

    # The two names alone can differ by a few bits. Text that is not guarded shows what a match would save.
    assert abs(saved("name")) <= 1
    assert saved("unguarded") >= 5


@pytest.mark.slow
def test_a_client_may_ask_for_heartbeats_sooner_than_the_servers_and_not_later(service, tight):
    for server, asked_ms in ((service, 1_000), (tight, 60_000)):
        match, began_s = Match.lobby(server.players(1)), time.monotonic()
        with match.players[0].stream(match.path, heartbeat_ms=asked_ms, compress=True) as stream:
            assert list(islice(stream, 1, 3)) == [{"": "heartbeat"}] * 2
        # At the slower rate the second would come after 20 s at the soonest.
        assert time.monotonic() - began_s < 15


@pytest.mark.parametrize("query", [{"heartbeat_ms": 999}, {"heartbeat_ms": "1s"}, {"compress": "gzip"}])
def test_a_bad_option_of_a_stream_is_named(service, query):
    match = Match.lobby(service.players(1))
    problem = match.players[0].refused("GET", f"{match.path}/stream", **query)
    assert [each["pointer"] for each in problem["errors"]] == [f"/{name}" for name in query]
