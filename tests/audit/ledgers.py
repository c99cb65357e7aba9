"""Ledgers made by hand, as an honest or a dishonest server would."""

import hashlib
import json
from base64 import b64encode

from ninelives.events import game as ev
from ninelives.events.signing import Signer
from ninelives.service.audit.ledger_sources import write_ledger
from ninelives.service.cli.verify import verify
from ninelives.service.ledger.formats import merkle, notes, tiles
from ninelives.service.ledger.formats.entries import entries_for
from ninelives.service.ledger.formats.proofs import LedgerCopy, Proof
from tests.audit.records import history, run
from tests.support.pure_games import SIGNER, record_from

ORIGIN = "games.example/v1/ledger"
KEY = ("--public-key", SIGNER.public_key)


def tree_of(leaves):
    levels = [[merkle.leaf_hash(leaf) for leaf in leaves]]
    while len(below := levels[-1]) >= 256:
        levels.append([merkle.root_of(below[at - 256 : at]) for at in range(256, len(below) + 1, 256)])
    return tiles.tiled_tree(lambda level, number: levels[level][number * 256 :][:256])


class Cosigning:
    """A witness's key."""

    def __init__(self, name):
        self._signer = Signer(hashlib.sha256(name.encode()).hexdigest())
        self.key = notes.NoteKey(name, b"\x04", bytes.fromhex(self._signer.public_key))

    def line(self, checkpoint, time_s=1_798_166_400):
        signature = self._signer.sign_bytes(f"cosignature/v1\ntime {time_s}\n{checkpoint.body}".encode())
        return f"— {self.key.name} {b64encode(self.key.id + time_s.to_bytes(8) + signature).decode()}"

    def cosigned(self, checkpoint):
        return checkpoint.with_signatures([self.line(checkpoint)])


def entries_of(*records):
    return [
        entry
        for record in records
        for entry in entries_for(record["game_id"], record["events"], record["annex"]["events"])
    ]


def checkpoint_over(entries, origin=ORIGIN, signer=SIGNER):
    root = merkle.root_of([merkle.leaf_hash(entry.leaf) for entry in entries])
    return notes.checkpoint_of(origin, len(entries), root).signed(signer)


def saved_ledger(path, entries, checkpoint=None, witnessed=(), public_keys=(SIGNER.public_key,)):
    with path.open("wb") as file:
        leaves = [entry.leaf for entry in entries]
        write_ledger(
            LedgerCopy(checkpoint or checkpoint_over(entries), list(witnessed), leaves, public_keys), file
        )
    return path


def proof_of(entries, place, checkpoint=None):
    hashes = merkle.inclusion_proof(tree_of([entry.leaf for entry in entries]), place, len(entries))
    return str(Proof(entries[place].leaf, place, hashes, checkpoint or checkpoint_over(entries)))


def other_history(record):
    """Sound by itself: an operator cancels the game straight after the deal."""
    game_id, timed = next(each for each in map(history, range(9)) if each[0] == record["game_id"])
    dealt = next(seq for seq, (_, event) in enumerate(timed, 1) if isinstance(event, ev.TurnOpened))
    cancelled = ev.GameCancelled(ev.CancelReason.OPERATOR, "operator1")
    return record_from(game_id, [*timed[:dealt], (timed[dealt - 1][0], cancelled)])


def judged(*arguments):
    result = run(verify, *arguments, *KEY, "--json")
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]
