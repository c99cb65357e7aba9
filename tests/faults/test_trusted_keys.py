"""Whoever can write to Redis can list a key there. With pins, nothing is built on what it signs."""

import pytest

from ninelives.events.signing import Signer
from ninelives.events.store.errors import Damaged
from ninelives.service.processes.data_folder import DataFolder
from ninelives.service.settings import CannotStart, Settings, read_settings
from ninelives.service.wiring import Services
from tests.faults.staging import started
from tests.support.http_games import Match
from tests.support.processes import SIGNING_KEY, ninelives
from tests.support.serving import Serve

INTRUDER, RETIRED = "66" * 32, "22" * 32


def process(stack, url, signing_key, **variables):
    wired = Services(read_settings({"REDIS_URL": url, "NINELIVES_SIGNING_KEY": signing_key, **variables}))
    stack.append(wired.store.close)
    wired.check_in()
    return wired


@pytest.fixture
def closing():
    calls = []
    yield calls
    for call in calls:
        call()


def test_a_setting_pins_the_keys(redis, closing):
    old, forged = (started(process(closing, redis.url, key)) for key in (RETIRED, INTRUDER))
    assert process(closing, redis.url, SIGNING_KEY).games.get(forged.id)

    pinned = process(
        closing, redis.url, SIGNING_KEY, NINELIVES_PUBLIC_KEYS=Signer(RETIRED).public_key.upper()
    )
    assert pinned.games.get(old.id)
    with pytest.raises(Damaged, match="known key"):
        pinned.games.get(forged.id)
    assert pinned.keyring.public_keys().keys() == {Signer(key).key_id for key in (RETIRED, SIGNING_KEY)}


def test_a_mistyped_pin_stops_the_process():
    with pytest.raises(CannotStart, match="NINELIVES_PUBLIC_KEYS must be"):
        read_settings({"NINELIVES_PUBLIC_KEYS": "ab" * 31})
    assert read_settings({}) == Settings()


@pytest.mark.slow
def test_serve_pins_its_own_keys_through_a_rotation_and_a_restore(tmp_path, closing):
    first, second = tmp_path / "first", tmp_path / "second"
    serve = Serve(first, tmp_path / "log")
    closing.append(serve.kill)
    match = Match.started(serve.players(2))
    assert ninelives("backup", tmp_path / "backup", "--data-dir", first).returncode == 0

    intruder = process(closing, DataFolder(first).redis_url, INTRUDER)
    forged = f"/v1/games/{started(intruder).id}"
    assert ninelives("signing-key", "--rotate", "--data-dir", first).returncode == 0
    serve.stop()
    serve.start()
    assert match.players[0].refused("GET", forged)["code"] == "game_damaged"
    assert match.concede_to(0).view()["winner"] == 0

    restored = Serve(second, tmp_path / "log")
    closing.append(restored.kill)
    assert ninelives("restore", tmp_path / "backup", "--data-dir", second).returncode == 0
    assert match.players[0].on(restored).get(match.path)["status"] == "playing"
