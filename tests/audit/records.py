"""Honest records, and the tools of a forger who holds the server's key."""

import json
import random
from dataclasses import replace
from functools import cache
from pathlib import Path

from click.testing import CliRunner

from ninelives.events.actions import Action, ActionType
from ninelives.events.annex import ActionRefused, DisputeOpened, DisputeRuled, Outcome, SecretsRead
from ninelives.events.canonical import digest
from ninelives.events.chain import EMPTY, entry_hash
from ninelives.events.game import StakesSet
from ninelives.events.record import record_of
from ninelives.events.sealing import seal
from ninelives.events.seeds import hash_of_seed
from ninelives.events.signing import ReceiptKind
from ninelives.events.terms import Options
from ninelives.projections.history import clock_changes
from ninelives.service.audit.verifier import verify
from ninelives.service.rules import commands as do
from tests.support.pure_games import SIGNER, random_game, record_from
from tests.support.table import Game

FIXTURES = Path(__file__).parents[1] / "fixtures" / "records"
FIXTURES_2, FIXTURES_3 = FIXTURES.with_name("records-2"), FIXTURES.with_name("records-3")
KEYS = {SIGNER.key_id: SIGNER.public_key}
ANNEX = (
    ActionRefused(
        1,
        20,
        prompt=12,
        code="too_late",
        received_ms=1_798_166_409_000,
        late_by_ms=40,
        action=Action(ActionType.NOPE, 12),
    ),
    SecretsRead(game_seq=25, staff_id="auditor1", seq=25, seat=None),
    DisputeOpened(1, game_seq=30, dispute_id="d1", player_id="player1", seq=20),
    DisputeRuled(game_seq=40, dispute_id="d1", staff_id="auditor1", outcome=Outcome.UPHELD, voided=True),
)


@cache
def history(seed):
    """A game's id and its `(at_ms, event)` pairs."""
    drafts = random_game(seed)
    return drafts[0].state.id, tuple(timed for draft in drafts for timed in draft.events)


def honest(seed=0):
    return record_from(*history(seed))


def missed_reveal():
    """A tournament's table, at which p1 checks in with a sealed seed and is gone by the ready check."""
    stakes, seeds = StakesSet(False, None, "tournament", 1, "organiser", 30_000), ("a" * 32, "b" * 32)
    game = Game(2, game_id="missed-reveal", max_players=2, options=Options(ready_check=True), stakes=stakes)
    game.send(do.Join("p0", seed_hash=hash_of_seed(seeds[0])))
    game.send(do.Join("p1", seed_hash="1" * 64))
    game.send(do.Reveal(0, seeds[0], hash_of_seed(seeds[1])))
    game.time_out()
    game.send(do.Reveal(0, seeds[1], "2" * 64))
    game.concede(1)
    return record_from(game.state.id, game.timed)


def first(kind, **fields):
    """The seed of the first random game with such an event, and that event's seq."""
    for seed in range(100):
        for seq, (_, event) in enumerate(history(seed)[1], 1):
            if type(event) is kind and all(getattr(event, name) == value for name, value in fields.items()):
                return seed, seq
    raise LookupError(f"no game has a {kind.TYPE} with {fields}")


def event_at(seed, seq):
    return history(seed)[1][seq - 1][1]


def forged(seed, seq, /, event=None, at_ms=None, **changes):
    """The game with one event changed, then sealed, hashed and signed afresh."""
    game_id, timed = history(seed)
    real_ms, real = timed[seq - 1]
    fake = (at_ms or real_ms, replace(event or real, **changes))
    return record_from(game_id, [*timed[: seq - 1], fake, *timed[seq:]])


def rehashed(record, chain=None):
    """Makes edited entries into a good chain again, and leaves its receipt as it was."""
    prev = None
    for seq, entry in enumerate((chain or record)["events"], 1):
        entry["seq"] = seq
        entry["sealed"] = entry["secret"] and digest(entry["secret"])
        entry["hash"] = prev = entry_hash(record["game_id"], prev, entry)
    return record


def resigned(record):
    for chain, kind in ((record, ReceiptKind.GAME), (record["annex"], ReceiptKind.ANNEX)):
        if chain["events"]:
            rehashed(record, chain)
            chain["receipt"] = SIGNER.sign(kind, record["game_id"], chain["events"][-1])
    return record


def late_nope(log, game_seq=20, late_by_ms=40):
    """The annex's first event, with a prompt and a time that are true of this log."""
    clocks = {prompt: allowed for _, prompt, allowed in clock_changes(log[:game_seq])}
    prompt = max(prompt for prompt, allowed in clocks.items() if allowed)
    received_ms = clocks[prompt].deadline_ms + late_by_ms
    return ActionRefused(
        1, game_seq, prompt, "too_late", received_ms, late_by_ms, Action(ActionType.NOPE, prompt)
    )


def with_annex(record, events=ANNEX, signer=SIGNER):
    game_id, log = record["game_id"], record["events"]
    events = [late_nope(log) if event is ANNEX[0] else event for event in events]
    timed = [(log[min(event.game_seq, len(log)) - 1]["at_ms"], event) for event in events]
    entries = seal(game_id, EMPTY, timed, random.Random(0).randbytes)
    annex = {"events": entries, "receipt": signer.sign(ReceiptKind.ANNEX, game_id, entries[-1])}
    return record | record_of(log, record["receipt"], annex)


def receipt_at(record, seq, signer=SIGNER):
    return signer.sign(ReceiptKind.GAME, record["game_id"], record["events"][seq - 1])


def assert_unsound(record, seq, words, chain="game", receipts=()):
    verdict = verify(record, KEYS, receipts)
    assert (verdict.sound, verdict.unknown_version, verdict.chain, verdict.seq) == (False, False, chain, seq)
    assert words in verdict.reason


def saved(path, *values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values))
    return path


def run(command, *arguments, stdin=None):
    return CliRunner().invoke(command, list(map(str, arguments)), input=stdin, catch_exceptions=False)
