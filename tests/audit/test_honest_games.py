"""Honest games pass, and the records of past releases pass for good."""

import json
from collections import Counter

import pytest

from ninelives.events import game as ev
from ninelives.events.codec import ANNEX, GAME
from ninelives.service.audit.evidence import records_in
from ninelives.service.audit.verifier import verify
from ninelives.service.cli.verify import verify as verify_command
from tests.audit.records import FIXTURES, KEYS, run
from tests.support.pure_games import random_game, record_from

# These files stand for records that people hold. Add to them, and never write them again.
KEPT = {
    "cancelled.json": ("cancelled", 18, None, False),
    "timeouts-only.json.gz": ("finished", 91, 1, False),
    "disputed.json.gz": ("finished", 108, 1, True),
    "three-players.json.gz": ("finished", 259, 2, False),
    "five-players.json.gz": ("finished", 217, 4, False),
}


def test_a_thousand_random_games():
    seen = Counter()
    for seed in range(1_000):
        drafts = random_game(seed)
        end, timed = drafts[-1].state, [timed for draft in drafts for timed in draft.events]
        verdict = verify(record_from(end.id, timed), KEYS)
        assert verdict.sound, (seed, verdict)
        assert (verdict.winner, verdict.events) == (end.winner, end.version)
        assert verdict.seeded_by == tuple(dict(end.seeds))
        for seqs, kind in ((verdict.pauses, ev.GamePaused), (verdict.extensions, ev.PromptExtended)):
            assert list(seqs) == [seq for seq, (_, event) in enumerate(timed, 1) if type(event) is kind]
        seen.update("timeout" if getattr(e, "by", None) is ev.By.DEADLINE else e.TYPE for _, e in timed)
    assert min(seen[what] for what in ("timeout", "player_conceded", "game_paused", "prompt_extended")) > 100


@pytest.mark.parametrize("name", KEPT)
def test_a_kept_record(name):
    result = run(verify_command, FIXTURES / name, "--keys", FIXTURES / "signing-keys.json", "--json")
    verdict = json.loads(result.output)
    assert (result.exit_code, verdict["sound"], verdict["signer_checked"]) == (0, True, True)
    assert (verdict["status"], verdict["events"], verdict["winner"], verdict["voided"]) == KEPT[name]


def test_the_kept_records_hold_every_type_of_event():
    assert {path.name for path in FIXTURES.iterdir()} == {*KEPT, "signing-keys.json"}
    records = [record for name in KEPT for _, record in records_in(str(FIXTURES / name))]
    assert {entry["type"] for record in records for entry in record["events"]} == set(GAME.types)
    assert {entry["type"] for record in records for entry in record["annex"]["events"]} == set(ANNEX.types)


def test_a_kept_record_has_a_seed_given_with_a_join():
    [(_, record)] = records_in(str(FIXTURES / "five-players.json.gz"))
    seeds = [
        (each["type"], each["data"]["player_id"]) for each in record["events"] if each["data"].get("seed")
    ]
    assert seeds == [("seed_added", "player2"), ("player_joined", "player4")]
    assert verify(record, KEYS).seeded_by == ("player2", "player4")
