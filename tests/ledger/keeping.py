"""Driving a ledger's writer by hand, and judging what a ledger has published."""

import io
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from unittest.mock import patch

from click.testing import CliRunner

from ninelives.events.store.errors import Unavailable
from ninelives.projections.history import is_over
from ninelives.service.backup.restore import check_backup
from ninelives.service.cli.ledger import ledger
from ninelives.service.ledger import ownership
from ninelives.service.ledger.formats.entries import Kind, entry_in
from ninelives.service.ledger.formats.merkle import Frontier, leaf_hash
from ninelives.service.ledger.stored import LEASE
from ninelives.service.ledger.writer import STEP_MS
from ninelives.service.refusals import Refusal
from tests.storage import world
from tests.storage.traffic import eventually


def settle(wired):
    """Takes the lease at once, runs the writer until it rests, and gives the state."""
    wired.store.call("DEL", LEASE)
    for _ in range(1_000):
        if not wired.feeds.step(wired.ledger_queue) and wired.ledger_writer.step() == STEP_MS:
            return wired.stored_ledger.state()
    raise AssertionError("the writer never rested")


def backup_of(wired):
    file = io.BytesIO()
    assert wired.backup.back_up(file)[1] == []
    return file


def restored(wired, backup):
    assert wired.restore.restore(backup, check_backup(backup)) == []
    return wired


def outwait(copy):
    """Lets a copy wait for as long as it would for an answer to its roll call."""
    for _ in range(ownership.SILENT_LOOKS + 2):
        copy.ownership.step()
    return copy


def command(wired, *arguments):
    """Runs `ninelives ledger` on the store, with a short wait for an answer to the roll call."""
    environ = {"REDIS_URL": wired.settings.redis_url, "NINELIVES_ARCHIVE_URL": wired.settings.archive_url}
    with patch.object(ownership, "OPERATORS_WAIT_MS", 100):
        return CliRunner().invoke(ledger, list(map(str, arguments)), env=environ, catch_exceptions=False)


def entries(wired, game_id=None):
    found = map(entry_in, wired.ledger.leaves(wired.stored_ledger.state().checkpoint))
    return [entry for entry in found if game_id in (None, entry.game_id)]


def kinds(wired, game_id):
    return [entry.kind + "-late" * entry.late for entry in entries(wired, game_id)]


def published(wired):
    """The latest checkpoint, or None if there is none to be had. Keep each for `ledger_faults`."""
    try:
        return wired.stored_ledger.state().checkpoint
    except Unavailable:
        return None


def ledger_faults(wired, checkpoints, undone=()):
    """Empty if each game that is over has exactly one ending, its own, and every checkpoint agrees.

    It is for a store at rest with a worker running. `undone` are games that a restore took back to an earlier
    event: the ledger rightly keeps what it was first told of those.
    """
    copy, tree, endings = wired.ledger.copy(), Frontier(), Counter()
    roots, heads = {0: tree.root()}, {}
    for leaf in copy.leaves:
        tree.add(leaf_hash(leaf))
        roots[tree.size] = tree.root()
        if (entry := entry_in(leaf)).kind is Kind.OVER:
            endings[entry.game_id] += 1
            heads[entry.game_id] = entry.hash
    faults = [f"the ledger has stopped: {reason}"] if (reason := wired.stored_ledger.state().stopped) else []
    keys = wired.keyring.public_keys().values()
    for each in {copy.checkpoint, *filter(None, checkpoints)}:
        if (each.origin, each.root) != (copy.checkpoint.origin, roots.get(each.size)):
            faults.append(f"the checkpoint of {each.size} entries conflicts with the ledger")
        if not each.is_signed_by_any(keys):
            faults.append(f"the checkpoint of {each.size} entries is not signed")
    for game_id in {*wired.log.game_ids(wired.meta.partitions), *endings}:
        game = wired.log.load(game_id)
        ending = game.receipt["hash"] if game and is_over(game.events) else None
        if endings[game_id] > 1 or (ending and not endings[game_id]):
            faults.append(f"game {game_id} has {endings[game_id]} endings in the ledger")
        elif heads.get(game_id) != ending and game_id not in undone:
            faults.append(f"game {game_id} did not end as the ledger says")
    return faults


@contextmanager
def ending_games(wired, kept):
    """Games begin and end all through the block, and every checkpoint seen goes into `kept`."""
    players, done = eventually(lambda: world.sign_up(wired, 2), "two players"), threading.Event()

    def play():
        while not done.wait(0.03):
            # A game that a fault leaves half made stays so, and has no ending.
            with suppress(Unavailable, Refusal):
                wired.check_in()
                world.conceded(wired, players)
            if latest := published(wired):
                kept.add(latest)

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play)
        try:
            yield
        finally:
            done.set()
        playing.result()


def wait_to_grow(wired, by=1, beyond=0):
    size = max(eventually(lambda: published(wired), "a checkpoint").size, beyond)
    eventually(lambda: wired.stored_ledger.state().checkpoint.size >= size + by, "the ledger to grow")


def wait_to_be_whole(wired, kept, undone=()):
    with suppress(AssertionError):
        eventually(lambda: not ledger_faults(wired, kept, undone), "every ending")
    assert ledger_faults(wired, kept, undone) == []
