"""Honest games pass, and the records of past releases pass for good."""

import json
from collections import Counter
from itertools import pairwise

import pytest

from ninelives.events import game as ev
from ninelives.events.codec import ANNEX, GAME
from ninelives.service.audit.findings import finding
from ninelives.service.audit.saved_files import records_in
from ninelives.service.audit.verifier import verify
from ninelives.service.cli.report import report
from ninelives.service.cli.verify import verify as verify_command
from tests.audit.records import FIXTURES, FIXTURES_2, FIXTURES_3, KEYS, missed_reveal, run
from tests.support.pure_games import random_game, random_game_2, record_from

# These files stand for records that people hold. Add to them, and never write them again.
KEPT = {
    FIXTURES / "cancelled.json": ("cancelled", 18, None, False),
    FIXTURES / "timeouts-only.json.gz": ("finished", 91, 1, False),
    FIXTURES / "disputed.json.gz": ("finished", 108, 1, True),
    FIXTURES / "three-players.json.gz": ("finished", 259, 2, False),
    FIXTURES / "five-players.json.gz": ("finished", 217, 4, False),
    FIXTURES_2 / "sealed.json.gz": ("finished", 228, 0, False),
    FIXTURES_2 / "never-ready.json.gz": ("cancelled", 17, None, False),
    FIXTURES_2 / "tournament.json.gz": ("finished", 41, 0, False),
    FIXTURES_3 / "signed.json.gz": ("finished", 100, 0, False),
    FIXTURES_3 / "quick-match.json.gz": ("finished", 19, 1, False),
    FIXTURES_3 / "requeued.json.gz": ("cancelled", 2, None, False),
    FIXTURES_3 / "missed-reveal.json.gz": ("finished", 16, 0, False),
}


@pytest.mark.parametrize("games", [40, pytest.param(1_000, marks=pytest.mark.slow)])
def test_random_games(games):
    seen = Counter()
    for seed in range(games):
        drafts = random_game(seed)
        end, timed = drafts[-1].state, [timed for draft in drafts for timed in draft.events]
        verdict = verify(record_from(end.id, timed), KEYS)
        assert verdict.sound, (seed, verdict)
        assert (verdict.winner, verdict.events) == (end.winner, end.version)
        assert verdict.seeded_by == tuple(dict(end.seeds))
        for seqs, kind in ((verdict.pauses, ev.GamePaused), (verdict.extensions, ev.PromptExtended)):
            assert list(seqs) == [seq for seq, (_, event) in enumerate(timed, 1) if type(event) is kind]
        seen.update("timeout" if getattr(e, "by", None) is ev.By.DEADLINE else e.TYPE for _, e in timed)
    rare = ("timeout", "player_conceded", "game_paused", "prompt_extended")
    assert min(seen[what] for what in rare) > games / 10


def test_random_games_with_ready_checks_and_grace():
    seen = Counter()
    for seed in range(50):
        drafts = random_game_2(seed)
        end = drafts[-1].state
        verdict = verify(record_from(end.id, [timed for draft in drafts for timed in draft.events]), KEYS)
        assert (verdict.sound, verdict.events) == (True, end.version), (seed, verdict)
        in_grace = [
            d
            for before, d in pairwise(drafts)
            if before.state.prompt
            and before.state.prompt.deadline_ms < d.received_ms < before.state.deadline_ms
        ]
        seen.update(sealed=bool(verdict.sealed_by), failed=verdict.failed_checks, in_grace=len(in_grace))
    assert min(seen.values()) > 5


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.name)
def test_a_kept_record(path):
    result = run(verify_command, path, "--keys", FIXTURES / "signing-keys.json", "--json")
    verdict = json.loads(result.output)
    assert (result.exit_code, verdict["sound"], verdict["signer_checked"]) == (0, True, True)
    assert (verdict["status"], verdict["events"], verdict["winner"], verdict["voided"]) == KEPT[path]


def test_the_kept_records_hold_every_version_of_every_event():
    assert set(FIXTURES.parent.glob("records*/*")) == {*KEPT, FIXTURES / "signing-keys.json"}
    records = [record for path in KEPT for _, record in records_in(str(path))]
    held = {(e["type"], e["v"]) for record in records for e in record["events"] + record["annex"]["events"]}
    kinds = (GAME.types | ANNEX.types).values()
    assert held == {(kind.TYPE, v) for kind in kinds for v in range(1, kind.V + 1)}


def test_forfeits_and_missed_check_ins_are_on_the_servers_word():
    result = run(verify_command, FIXTURES_2 / "tournament.json.gz", "--keys", FIXTURES / "signing-keys.json")
    told = result.output.partition("on the server's word")[2]
    assert "check-in missed by player0, player2, player4" in told and "forfeit by staff at event 40" in told


def test_a_missed_reveal_at_a_tournaments_table_is_listed_and_leaves_that_seat_unsealed():
    verdict = verify(missed_reveal())
    assert (verdict.sound, verdict.missed_reveals, verdict.failed_checks) == (True, ("p1",), 1)
    assert (verdict.sealed_seats, verdict.unsealed_seats) == ((0,), (1,))
    assert "a missed reveal cost p1 a sealed seed, and not the seat" in finding(verdict)
    found = json.loads(run(report, "-", "--json", stdin=json.dumps(missed_reveal())).stdout)
    assert [(each["by"], each["count"]) for each in found["failed_checks"]] == [("p1", 1)]


def test_a_kept_record_has_a_seed_given_with_a_join():
    [(_, record)] = records_in(str(FIXTURES / "five-players.json.gz"))
    seeds = [
        (each["type"], each["data"]["player_id"]) for each in record["events"] if each["data"].get("seed")
    ]
    assert seeds == [("seed_added", "player2"), ("player_joined", "player4")]
    assert verify(record, KEYS).seeded_by == ("player2", "player4")
