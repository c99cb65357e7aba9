"""`verify --ledger`, and proofs that come with a record, against a server that cheats."""

import gzip
import json

import pytest

from ninelives.events.signing import Signer
from ninelives.service.audit.annex_receipts import annex_receipt
from ninelives.service.cli.replay import replay
from ninelives.service.cli.report import report
from ninelives.service.cli.verify import verify
from tests.audit.ledgers import (
    KEY,
    Cosigning,
    checkpoint_over,
    entries_of,
    judged,
    other_history,
    proof_of,
    saved_ledger,
)
from tests.audit.records import ANNEX, honest, run, saved, with_annex
from tests.audit.stand_in import StandIn, serving
from tests.support.pure_games import SIGNER

VOIDED = with_annex(honest(0))
GAMES = [VOIDED, honest(1), honest(2)]
IDS = [each["game_id"] for each in GAMES]
ENTRIES = entries_of(*GAMES)
ONE, TWO = Cosigning("one.example"), Cosigning("two.example")


@pytest.fixture
def audit(tmp_path):
    def results(records, *options, entries=ENTRIES, **ledger):
        source = saved_ledger(tmp_path / "ledger", entries, **ledger)
        status, lines = judged(saved(tmp_path / "games", *records), "--ledger", source, *options)
        return status, [each for each in lines if each["result"] not in ("sound", "ledger")]

    return results


def named(lines):
    return [(each["result"], each.get("game_id")) for each in lines]


def test_a_whole_export_is_complete_and_the_ledger_is_described(tmp_path):
    running = [entry._replace(late=True) for entry in entries_of(honest(3))[:2]]
    source = saved_ledger(tmp_path / "ledger", [*ENTRIES, *running])
    result = run(verify, saved(tmp_path / "games", *GAMES), "--ledger", source, "--complete", *KEY)
    assert result.exit_code == 0
    for words in ("has 12 entries", "2 entered late", "1 game dealt and not ended", "ending is entry 6 of"):
        assert words in result.output


def test_a_game_that_is_left_out_is_missing_even_behind_a_duplicate(audit):
    assert audit(GAMES[:2]) == (0, [])
    status, lines = audit([*GAMES[:2], GAMES[1]], "--complete")
    assert (status, named(lines)) == (1, [("duplicate", IDS[1]), ("missing", IDS[2])])


@pytest.mark.parametrize("nothing", [b"", gzip.compress(b""), b"[]"], ids=["plain", "gzip", "array"])
def test_an_export_of_a_period_with_no_games_is_complete(nothing, tmp_path):
    (export := tmp_path / "games").write_bytes(nothing)
    options = (export, "--ledger", saved_ledger(tmp_path / "ledger", ENTRIES), "--complete")
    assert run(verify, *options, "--until", "2020-01-01").exit_code == 0
    assert "In all: 3 missing." in run(verify, *options).output


def test_games_that_were_not_given_are_counted_even_without_complete(tmp_path):
    result = run(
        verify, saved(tmp_path / "game", VOIDED), "--ledger", saved_ledger(tmp_path / "ledger", ENTRIES)
    )
    assert "also has the ending of 2 other games" in result.output


@pytest.mark.parametrize(
    ("signer", "brings_key", "status"), [("11", True, 0), ("11", False, 0), ("22", True, 1), ("22", False, 2)]
)
def test_a_ledgers_signature_is_checked_with_no_key_given(signer, brings_key, status, tmp_path):
    checkpoint = checkpoint_over(ENTRIES, signer=Signer(signer * 32))
    ledger = saved_ledger(tmp_path / "ledger", ENTRIES, checkpoint, public_keys=KEY[1:] * brings_key)
    assert run(verify, saved(tmp_path / "games", *GAMES), "--ledger", ledger).exit_code == status


@pytest.mark.parametrize("prefix", ["", "/mirrors/games", "/v1/ledger"])
def test_a_mirror_may_be_anywhere_and_may_compress_its_tiles(prefix, tmp_path):
    with serving(StandIn()) as mirror:
        mirror.entries, mirror.prefix, mirror.account = ENTRIES, prefix, None
        result = run(verify, saved(tmp_path / "games", *GAMES), "--ledger", mirror.url + prefix, "--complete")
    assert (result.exit_code, "In all: 3 sound." in result.output) == (0, True)


def test_only_the_games_that_ended_in_the_period_must_be_there(audit):
    ended_ms = GAMES[2]["events"][-1]["at_ms"]
    assert audit(GAMES[:2], "--complete", "--until", ended_ms)[0] == 0
    assert audit(GAMES[:2], "--complete", "--since", ended_ms + 1)[0] == 0
    assert audit(GAMES[:2], "--complete", "--since", ended_ms, "--until", ended_ms + 1)[0] == 1


@pytest.mark.parametrize(("kept", "seq"), [(0, 1), (3, 4)])
def test_an_annex_that_is_emptied_or_cut_is_caught_unless_a_later_copy_is_there(audit, kept, seq):
    short = with_annex(honest(0), ANNEX[:kept]) if kept else honest(0)
    status, [line] = audit([short])
    assert (status, line["game_id"], line["chain"], line["seq"]) == (1, IDS[0], "annex", seq)
    for records in ([short, VOIDED], [VOIDED, short]):
        status, lines = audit(records)
        assert (status, named(lines)) == (0, [("duplicate", IDS[0])])


def test_another_history_or_another_annex_is_caught_with_no_true_copy_at_hand(audit):
    for record, chain in (
        (other_history(GAMES[1]), "game"),
        (with_annex(honest(0), [ANNEX[0]] * 4), "annex"),
    ):
        status, [line] = audit([record])
        assert (status, line["game_id"], line["chain"]) == (1, record["game_id"], chain)


def test_an_ending_that_is_dated_out_of_its_period_is_caught(audit):
    status, lines = audit(GAMES, entries=[*ENTRIES[:-1], ENTRIES[-1]._replace(at_ms=5)])
    assert (status, named(lines)) == (1, [("unsound", IDS[2])])


def test_two_endings_are_caught_with_no_record_of_that_game(audit):
    status, [line] = audit(GAMES[:1], entries=[*ENTRIES, entries_of(other_history(GAMES[1]))[-1]])
    assert (status, line["result"], line["game_id"]) == (1, "bad_ledger", IDS[1])


def test_a_game_that_the_ledger_lacks_is_a_fault_only_if_the_ledger_went_on(audit):
    ended_ms = GAMES[2]["events"][-1]["at_ms"]
    for newest_ms, expected in ((ended_ms + 60_000, (2, "not_proved")), (ended_ms + 60_001, (1, "unsound"))):
        status, [line] = audit(GAMES[2:], entries=[ENTRIES[0]._replace(at_ms=newest_ms)])
        assert (status, line["result"]) == expected


@pytest.mark.parametrize(
    ("checkpoint", "words"),
    [
        (checkpoint_over(ENTRIES[::-1]), "not those that its checkpoint was signed for"),
        (checkpoint_over(ENTRIES, signer=Signer("22" * 32)), "not signed by any of the keys"),
    ],
)
def test_a_ledger_that_does_not_match_its_checkpoint_condemns_no_record(audit, checkpoint, words):
    status, [line] = audit(GAMES, checkpoint=checkpoint)
    assert (status, line["result"]) == (1, "bad_ledger") and words in line["reason"]


def test_a_ledger_must_carry_on_from_what_was_kept_in_any_form(audit, tmp_path):
    early, path = ENTRIES[:7], tmp_path / "kept"
    note = str(checkpoint_over(early))
    forms = [
        note.encode(),
        f"HTTP/1.1 200 OK\nServer: x\n\n{note}".replace("\n", "\r\n").encode("utf-16"),
        f"{checkpoint_over(early[:2])}\n{note}".strip().encode(),
        note.encode().decode("cp437").encode("utf-16"),
        note.replace("—", "-").encode(),
        proof_of(early, 2).encode(),
        json.dumps({"ending": proof_of(early, 2), "annex": None}).encode(),
        gzip.compress(saved_ledger(path, early).read_bytes()),
    ]
    for form in forms:
        path.write_bytes(form)
        assert audit(GAMES, "--checkpoint", path) == (0, [])
        status, [line] = audit(GAMES[::2], "--checkpoint", path, entries=entries_of(*GAMES[::2]))
        assert status == 1 and "it was rewritten: its first 7 entries" in line["reason"]
    assert "cut back" in audit(GAMES[:1], "--checkpoint", path, entries=ENTRIES[:4])[1][0]["reason"]


def test_required_witnesses(audit):
    whole, early = checkpoint_over(ENTRIES), checkpoint_over(ENTRIES[:7])
    both = ("--witness", ONE.key, "--witness", TWO.key)
    assert audit(GAMES, *both, checkpoint=ONE.cosigned(TWO.cosigned(whole))) == (0, [])
    status, lines = audit(GAMES, *both, checkpoint=ONE.cosigned(whole))
    assert (status, lines[0]["reason"]) == (1, "fewer than 2 of the witnesses given have cosigned it")
    behind = {"checkpoint": ONE.cosigned(whole), "witnessed": [TWO.cosigned(early)]}
    status, lines = audit(GAMES, *both, **behind)
    assert (status, named(lines)) == (2, [("not_proved", IDS[2])])
    assert audit(GAMES, *both, "--quorum", 1, **behind) == (0, [])
    fork = ONE.cosigned(checkpoint_over(ENTRIES[::-1]))
    assert audit(GAMES, "--witness", ONE.key, witnessed=[fork])[0] == 1


def test_a_record_with_its_proof(tmp_path):
    def result(record, ending, annex, *options):
        bundle = saved(tmp_path / "bundle", record | {"proof": {"ending": ending, "annex": annex}})
        return judged(bundle, *options)[1][0]["result"]

    ending, annex = proof_of(ENTRIES, 2), proof_of(ENTRIES, 3)
    assert result(VOIDED, ending, annex) == "sound"
    assert result(honest(0), ending, annex) == "unsound"
    stranger = checkpoint_over(ENTRIES, signer=Signer("22" * 32))
    for false in (
        annex,
        proof_of(ENTRIES, 6),
        ending.replace("index 2", "index 1"),
        proof_of(ENTRIES, 2, stranger),
    ):
        assert result(VOIDED, false, None) == "unsound"
    assert result(VOIDED, "cut", None) == "not_proved"
    assert result(VOIDED, ending, None, "--witness", ONE.key) == "not_proved"
    cosigned = proof_of(ENTRIES, 2, ONE.cosigned(checkpoint_over(ENTRIES)))
    assert result(VOIDED, cosigned, None, "--witness", ONE.key) == "sound"


@pytest.mark.parametrize("command", [verify, replay, report], ids=lambda command: command.name)
@pytest.mark.parametrize("evidence", ["proof", "receipts"])
def test_every_command_holds_a_bundle_to_what_came_with_it(command, evidence, tmp_path):
    brought = {
        "proof": {"ending": proof_of(ENTRIES, 2), "annex": proof_of(ENTRIES, 3)},
        "receipts": [annex_receipt(SIGNER, VOIDED["game_id"], VOIDED["annex"]["events"][0])],
    }
    extras = {evidence: brought[evidence], "public_keys": [SIGNER.public_key]}
    assert run(command, saved(tmp_path / "whole", VOIDED | extras)).exit_code == 0
    emptied = run(command, saved(tmp_path / "emptied", honest(0) | extras))
    assert emptied.exit_code == 1 and "UNSOUND" in emptied.output


def test_a_ledger_that_is_saved_another_way_works_or_gets_its_cause(tmp_path):
    games, path = saved(tmp_path / "games", *GAMES), saved_ledger(tmp_path / "ledger", ENTRIES)
    lines = path.read_text().splitlines()
    path.write_text(json.dumps([json.loads(line) for line in lines], indent=1), encoding="utf-16")
    assert judged(games, "--ledger", path, "--complete")[0] == 0
    for cause, content in {
        "it has 9 of the 10 entries": "\n".join(lines[:-1]),
        "it goes on after": "\n".join(lines * 2),
        "goes after --checkpoint": str(checkpoint_over(ENTRIES)),
        'of the format "ninelives-record/1"': games.read_text(),
    }.items():
        path.write_text(content)
        status, [line] = judged(games, "--ledger", path)
        assert status == 2 and cause in line["reason"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--complete"], "needs --ledger"),
        (["--ledger", "x", "--since", "2026-12-01"], "period of --complete"),
        (["--ledger", "x", "--complete", "--since", "2027-01-01", "--until", "2026-01-01"], "is after"),
        (["--ledger", "games.example"], "begins with http"),
        (["--signing-keys", "https://games.example/v1/signing-keys"], "it is a URL"),
        (["--witness", "one.example"], "neither a witness's key"),
        (["--witness", ONE.key, "--quorum", 2], "--witness names 1"),
    ],
)
def test_options_that_do_not_go_together(options, cause):
    result = run(verify, "games", *options)
    assert result.exit_code == 2 and cause in result.output
