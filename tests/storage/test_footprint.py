"""What an archived four-player game leaves in Redis, in all. `-s` prints the figures."""

import pytest

from ninelives.service.ledger.archiving import archive_tiles
from ninelives.service.workers.feeding import trim_feeds
from tests.ledger.keeping import settle
from tests.storage import world

pytestmark = pytest.mark.slow
# Their entries fill whole tiles, so the ledger's last tile is as long afterwards as before.
GAMES = 256
# A large store has outgrown the compact form of a small hash, so these do without.
LARGE_STORE = ("--hash-max-listpack-entries", 0)
# So has the list of a player with over 128 games.
LONG_HISTORIES = ("--zset-max-listpack-entries", 0)


def bytes_each(wired, tables):
    """Summed key by key, since `used_memory` swings by megabytes with buffers and Lua's garbage."""

    def after(tables):
        for seated in tables:
            assert wired.archiver.archive_game(world.conceded(wired, seated))
        wired.projector.catch_up()
        while wired.feeds.step(wired.outbox):
            pass
        archive_tiles(wired.stored_ledger, settle(wired))
        trim_feeds(wired)
        [redis] = wired.store.topology.primaries()
        return sum(redis.exchange([("MEMORY", "USAGE", key, "SAMPLES", 0) for key in redis.ask("KEYS", "*")]))

    before = after(tables[:-GAMES])
    left = (after(tables[-GAMES:]) - before) // GAMES
    print(f"\n{left} bytes a game")
    return left


def test_among_recurring_players_it_leaves_under_1_kb(new_store, tmp_path):
    wired = new_store(*LARGE_STORE, archive_url=tmp_path / "archive")
    assert 0 < bytes_each(wired, [world.sign_up(wired, 4) for _ in range(10)] * (GAMES // 10 + 3)) < 1_000


def test_among_players_with_long_histories_it_leaves_about_1_kb(new_store, tmp_path):
    wired = new_store(*LARGE_STORE, *LONG_HISTORIES, archive_url=tmp_path / "archive")
    assert 0 < bytes_each(wired, [world.sign_up(wired, 4)] * (GAMES + 30)) < 1_300


def test_a_first_game_also_starts_the_history_and_statistics_of_each_player(new_store, tmp_path):
    wired = new_store(*LARGE_STORE, archive_url=tmp_path / "archive")
    assert 0 < bytes_each(wired, [world.sign_up(wired, 4) for _ in range(GAMES + 30)]) < 1_000 + 4 * 200
