"""What the writer enters, on a real Redis and a real archive."""

from contextlib import suppress
from unittest.mock import patch

import pytest

from ninelives.events.actions import Action, ActionType, Answer
from ninelives.events.signing import Signer
from ninelives.events.store import keys
from ninelives.events.store.errors import Unavailable
from ninelives.events.store.feeds import Feeds
from ninelives.events.store.node import Node
from ninelives.service.ledger import scanner
from ninelives.service.ledger.archiving import archive_tiles
from ninelives.service.ledger.formats.entries import Kind, LedgerEntry, entries_for
from ninelives.service.ledger.formats.merkle import leaf_hash, root_of
from ninelives.service.ledger.formats.notes import checkpoint_of
from ninelives.service.ledger.formats.tiles import Tile, hashes_in, unbundled
from ninelives.service.ledger.queue import FEEDS, QUEUE
from ninelives.service.ledger.stored import LEASE, LEASE_MS, STATE, LedgerDamaged, tile_key
from ninelives.service.refusals import Refusal
from tests.ledger.keeping import entries, kinds, ledger_faults, settle
from tests.storage.world import conceded, context, dispute, lobby, play_out, sign_up, started

WHOLE = ["created", "dealt", "over"]


@pytest.fixture
def wired(new_store, tmp_path):
    wired = new_store(archive_url=tmp_path / "archive")
    settle(wired)
    return wired


def refuse(wired, player, game_id, prompt=1):
    with suppress(Refusal):
        wired.playing.act(player, game_id, Answer(Action(ActionType.NOPE, prompt)), wired.clock.now_ms())


def trim_all(wired):
    """As if a failover had taken the ledger's checkpoints back to before a trim."""
    feeds = Feeds(wired.store)
    feeds.trim(feeds.ends(wired.meta.partitions))


def test_each_step_of_a_game_is_entered_once_and_moves_read_no_game(wired, monkeypatch):
    players = sign_up(wired, 2)
    game_id = lobby(wired, players)
    assert (settle(wired).checkpoint.size, kinds(wired, game_id)) == (1, ["created"])
    wired.lobbies.start(players[0], game_id, 0, wired.clock.now_ms())
    settle(wired)
    prompt = wired.games.get(game_id).state.prompt.id
    wired.playing.act(players[0], game_id, Answer(Action(ActionType.DRAW, prompt)), wired.clock.now_ms())
    read = []
    with monkeypatch.context() as patched:
        patched.setattr(scanner.LedgerScanner, "_chains", lambda _, *game: read.append(game))
        assert (settle(wired).size, read) == (2, [])
    play_out(wired, game_id)
    settle(wired)
    assert entries(wired) == list(entries_for(game_id, wired.log.load(game_id).events, []))
    wired.store.call("DEL", FEEDS)
    assert settle(wired).size == 3


def test_an_idle_step_only_reads_and_a_checkpoint_takes_no_more_commands_for_more_games(new_store):
    wired = new_store()
    players = sign_up(wired, 2)

    def sent_in_a_step():
        with patch.object(Node, "exchange", autospec=True, side_effect=Node.exchange) as exchange:
            wired.ledger_writer.step()
        return [
            each[0]
            for call in exchange.call_args_list
            for each in call.args[1]
            if "{ledger}" in str(each[1:4])
        ]

    settle(wired)
    assert sent_in_a_step()[1:] == ["ZRANGEBYSCORE", "HGET"]
    sent = []
    for games in (1, 4):
        for _ in range(games):
            conceded(wired, players)
        wired.feeds.step(wired.ledger_queue)
        # A feed's first entry calls for a sweep.
        wired.store.call("HDEL", FEEDS, "gap")
        sent.append(len(sent_in_a_step()))
    assert sent[0] == sent[1] and wired.stored_ledger.state().checkpoint.size == 15


def test_an_annex_is_entered_only_from_the_end_on_and_then_at_every_change(wired):
    players = sign_up(wired, 2)
    game_id = started(wired, players)
    refuse(wired, players[1], game_id)
    dispute(wired, players[1], game_id)
    settle(wired)
    assert kinds(wired, game_id) == ["created", "dealt"]
    wired.playing.concede(players[1], game_id, wired.clock.now_ms())
    settle(wired)
    refuse(wired, players[0], game_id)
    settle(wired)
    assert wired.archiver.archive_game(game_id)
    dispute(wired, players[0], game_id)
    settle(wired)
    heads = [(each.seq, each.hash) for each in entries(wired) if each.kind is Kind.ANNEX]
    assert heads == [(each["seq"], each["hash"]) for each in wired.log.annex(game_id)[0]["events"][1:]]
    assert len(heads) == 3


def test_games_from_before_the_ledger_are_entered_late_wherever_they_are(new_store, stack, tmp_path):
    old = new_store(archive_url=tmp_path / "archive")
    players = sign_up(old, 2)
    archived, ended, running = conceded(old, players), conceded(old, players), started(old, players)
    waiting = lobby(old, players)
    dispute(old, players[0], archived)
    old.archiver.archive_game(archived)
    trim_all(old)
    old.store.call("HSET", STATE, "began_ms", old.clock.now_ms() + 1)
    settle(old)
    late = [f"{kind}-late" for kind in (*WHOLE, "annex")]
    assert [kinds(old, each) for each in (archived, ended, running, waiting)] == [
        late[:n] for n in (4, 3, 2, 1)
    ]


def test_entries_that_were_trimmed_unread_are_made_up_for(new_store, tmp_path):
    wired = new_store(archive_url=tmp_path / "archive", partitions=1)
    players = sign_up(wired, 2)
    lobby(wired, players)
    settle(wired)
    archived, ended = conceded(wired, players), conceded(wired, players)
    wired.archiver.archive_game(archived)
    lobby(wired, players)
    trim_all(wired)
    settle(wired)
    assert kinds(wired, archived) == kinds(wired, ended) == WHOLE
    refuse(wired, players[0], ended)
    lobby(wired, players)
    trim_all(wired)
    settle(wired)
    assert kinds(wired, ended) == [*WHOLE, "annex"]


def test_a_stopped_ledger_keeps_three_tasks_for_a_game_however_long_it_is(wired):
    game_id = started(wired, sign_up(wired, 2))
    play_out(wired, game_id)
    while wired.feeds.step(wired.ledger_queue):
        pass
    assert wired.store.call("ZCARD", QUEUE) == 3
    settle(wired)
    assert (kinds(wired, game_id), wired.store.call("ZCARD", QUEUE)) == (WHOLE, 0)


def test_an_ending_is_entered_only_once_the_replicas_hold_it_and_holds_up_no_other_partition(wired):
    players, replicate = sign_up(wired, 2), wired.store.replicate
    games = {keys.partition_of(each): each for each in (conceded(wired, players) for _ in range(8))}
    (partition, held), (_, other), *_ = games.items()

    def lagging(key):
        if key == keys.feed(partition):
            raise Unavailable("too few replicas")
        replicate(key)

    with patch.object(wired.store, "replicate", lagging):
        settle(wired)
    assert (kinds(wired, held), kinds(wired, other)) == ([], WHOLE)
    wired.clock.catch_up(wired.clock.now_ms() + scanner.AWAY_RETRY_MS + 1_000)
    settle(wired)
    assert kinds(wired, held) == WHOLE


def test_a_damaged_game_holds_up_no_other_and_is_entered_once_it_is_mended(new_store):
    wired = new_store(partitions=1)
    players = sign_up(wired, 2)
    damaged, sound = conceded(wired, players), conceded(wired, players)
    whole = wired.store.call("DUMP", keys.game(damaged))
    wired.store.call("XDEL", keys.game(damaged), "2-0")
    settle(wired)
    assert (kinds(wired, damaged), kinds(wired, sound)) == ([], WHOLE)
    wired.store.call("RESTORE", keys.game(damaged), 0, whole, "REPLACE")
    wired.clock.catch_up(wired.clock.now_ms() + scanner.UNREADABLE_RETRY_MS + 1_000)
    assert (settle(wired).size, wired.store.call("ZCARD", QUEUE)) == (6, 0)


@pytest.mark.parametrize("crash_at", range(4))
@pytest.mark.parametrize("applied", [False, True])
def test_a_crash_at_any_write_adds_no_entry_twice_and_loses_none(
    wired, stack, monkeypatch, crash_at, applied
):
    players, writes = sign_up(wired, 2), iter(range(100))

    def crashing(write):
        def call(*arguments):
            if next(writes) != crash_at:
                return write(*arguments)
            if applied:
                write(*arguments)
            raise Unavailable("killed")

        return call

    first = conceded(wired, players)
    monkeypatch.setattr(wired.log.archive, "create_file", crashing(wired.log.archive.create_file))
    monkeypatch.setattr(wired.stored_ledger, "write_if", crashing(wired.stored_ledger.write_if))
    seen = []
    with pytest.raises(Unavailable, match="killed"):
        for _ in range(2):
            seen.append(settle(wired).checkpoint)
            conceded(wired, players)
    conceded(wired, players)
    successor = context(stack, wired.settings.redis_url, archive_url=wired.settings.archive_url)
    settle(successor)
    assert (ledger_faults(successor, seen), kinds(successor, first)) == ([], WHOLE)


def test_only_the_holder_of_the_lease_writes_and_a_new_key_signs_on(wired, stack):
    rotated = context(
        stack, wired.settings.redis_url, archive_url=wired.settings.archive_url, signing_key="22" * 32
    )
    players = sign_up(wired, 2)
    conceded(wired, players)
    rotated.feeds.step(rotated.ledger_queue)
    rotated.ledger_writer.step()
    assert wired.stored_ledger.state().size == 0
    before = settle(wired).checkpoint
    after = settle(rotated).checkpoint
    assert after.body == before.body
    assert all(after.is_signed_by_any([each.signer.public_key]) for each in (wired, rotated))
    conceded(rotated, players)
    assert settle(rotated).checkpoint.is_signed_by_any([rotated.signer.public_key])
    assert ledger_faults(rotated, [before, after]) == []


def test_a_clock_set_back_does_not_prolong_a_dead_writers_lease(wired):
    wired.store.call("SET", LEASE, "dead", "PX", 3_600_000)
    holding, _ = wired.stored_ledger.visit("next")
    assert not holding and 0 < wired.store.call("PTTL", LEASE) <= LEASE_MS


@pytest.mark.parametrize("change", ["entry", "checkpoint"])
def test_what_was_changed_in_redis_is_not_signed(wired, stack, change):
    conceded(wired, sign_up(wired, 2))
    last = settle(wired).checkpoint
    if change == "entry":
        wired.store.call("SETRANGE", tile_key(None, 0), 12, "9")
    else:
        last = checkpoint_of(*last[:3]).signed(Signer("33" * 32))
        wired.store.call("HSET", STATE, "checkpoint", str(last))
    conceded(wired, sign_up(wired, 2))
    state = settle(context(stack, wired.settings.redis_url, archive_url=wired.settings.archive_url))
    assert state.checkpoint == last and "do not carry on from its last checkpoint" in state.stopped


@pytest.mark.parametrize("archived", [True, False])
def test_full_tiles_are_served_from_wherever_they_are(new_store, tmp_path, monkeypatch, archived):
    wired = new_store(**{"archive_url": tmp_path / "archive"} if archived else {})
    made = [LedgerEntry(Kind.CREATED, f"{n:020x}", 1, "ab" * 32, 2**50) for n in range(600)]
    for start in range(0, 600, 100):
        found = scanner.Found(made[start : start + 100], [], "none", behind=False)
        monkeypatch.setattr(scanner.LedgerScanner, "scan", lambda *_, found=found: found)
        archive_tiles(wired.stored_ledger, settle(wired))
    hashes = [leaf_hash(entry.leaf) for entry in made]
    assert (entries(wired), wired.ledger.checkpoint().root) == (made, root_of(hashes))
    assert unbundled(wired.ledger.tile(Tile(None, 1, 44))) == [entry.leaf for entry in made[256:300]]
    assert hashes_in(wired.ledger.tile(Tile(0, 1))) == hashes[256:512]
    assert hashes_in(wired.ledger.tile(Tile(1, 0, 2))) == [root_of(hashes[:256]), root_of(hashes[256:512])]
    assert wired.ledger.tile(Tile(0, 2, 89)) is wired.ledger.tile(Tile(0, 2)) is None
    assert wired.store.call("EXISTS", *(tile_key(None, n) for n in range(3))) == (1 if archived else 3)
    if archived:
        files = {path.stem: path for path in tmp_path.rglob("*.entries")}
        assert files.keys() == {"0", "256", "512"}
        files["0"].write_bytes(files["256"].read_bytes())
        with pytest.raises(LedgerDamaged, match="from 0 are missing or altered"):
            wired.ledger.tile(Tile(None, 0))
