"""What `verify` makes of several records with no ledger, and of an auditor's slips."""

import json
import shutil

import pytest

from ninelives.events.signing import Signer
from ninelives.service.audit.annex_receipts import annex_receipt
from ninelives.service.cli.verify import verify
from ninelives.service.ledger.formats.notes import log_key
from tests.audit.ledgers import KEY, judged, other_history
from tests.audit.records import ANNEX, FIXTURES, honest, receipt_at, run, saved, with_annex
from tests.support.pure_games import SIGNER

GAME, VOIDED = honest(), with_annex(honest())
REFUSAL = annex_receipt(SIGNER, GAME["game_id"], VOIDED["annex"]["events"][0])


def test_a_duplicate_is_named_and_counted_once(tmp_path):
    path = saved(tmp_path / "games", GAME, honest(1), GAME)
    result = run(verify, path, *KEY)
    assert result.exit_code == 0
    assert f"duplicate, counted once: the same game is at {path} line 1" in result.output
    assert result.output.endswith("In all: 2 sound, 1 repeated.\n")


def test_two_histories_of_one_game_are_refused_where_they_part(tmp_path):
    rival = other_history(GAME)
    assert judged(saved(tmp_path / "rival", rival))[0] == 0
    status, [_, second] = judged(saved(tmp_path / "games", GAME), tmp_path / "rival")
    assert (status, second["result"], second["seq"]) == (1, "unsound", len(rival["events"]))
    assert f"two histories: the record at {tmp_path / 'games'} line 1" in second["reason"]


def test_an_annex_may_grow_between_copies_but_not_change(tmp_path):
    status, lines = judged(saved(tmp_path / "games", GAME, VOIDED, with_annex(GAME, ANNEX[:3])))
    assert (status, [each["result"] for each in lines]) == (0, ["sound", "duplicate", "duplicate"])
    assert "4 events fewer and lacks the ruling that VOIDED it" in lines[1]["reason"]
    assert "line 2, whose annex has 1 event more" in lines[2]["reason"]
    status, lines = judged(saved(tmp_path / "games", GAME, VOIDED, with_annex(GAME, [ANNEX[0], ANNEX[2]])))
    assert (status, lines[2]["chain"], lines[2]["seq"]) == (1, "annex", 2)


def test_a_folder_stands_for_the_records_under_it(tmp_path):
    shutil.copytree(FIXTURES, tmp_path / "december" / "week 1")
    for name, content in {"README.md": "# Games", ".DS_Store": "\0", "seats.csv": "a,b"}.items():
        (tmp_path / name).write_text(content)
    keys = ("--keys", FIXTURES / "signing-keys.json")
    result = run(verify, tmp_path, *keys)
    count = len(list(FIXTURES.glob("*.json*"))) - 1
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, f"In all: {count} sound.")
    (tmp_path / "lost.json").write_text('{"status": 404, "detail": "No such game."}')
    result = run(verify, tmp_path, *keys)
    assert result.exit_code == 2 and "lost.json: unreadable: at line 1 the server sent" in result.output


@pytest.mark.parametrize("option", ["--public-key", "--signing-keys"])
@pytest.mark.parametrize(
    "text",
    [
        f"{SIGNER.public_key}\r\n",
        f'"{SIGNER.public_key.upper()}"',
        f"0x{SIGNER.public_key}",
        str(log_key("games.example", SIGNER.public_key)),
    ],
)
def test_a_key_as_pasted_or_in_a_file_of_its_own(option, text, tmp_path):
    game = saved(tmp_path / "game", GAME)
    (tmp_path / "key").write_text(text, encoding="utf-16")
    for given in (text, tmp_path / "key"):
        result = run(verify, game, option, given, "--json")
        assert (result.exit_code, json.loads(result.output)["signer_checked"]) == (0, True)


@pytest.mark.parametrize(("key", "cause"), [("11" * 32, "PRIVATE key"), (SIGNER.key_id, "a `key_id`")])
def test_the_wrong_half_of_a_key_does_not_make_a_forgery(key, cause, tmp_path):
    result = run(verify, saved(tmp_path / "game", GAME), "--public-key", key)
    assert result.exit_code == 2 and cause in result.output


def test_a_record_that_powershell_abridged_is_not_called_forged(tmp_path):
    events = [entry | {"data": "@{seat=0; prompt=8}"} for entry in GAME["events"]]
    status, [line] = judged(saved(tmp_path / "game", GAME | {"events": events}))
    assert status == 2 and "abridged by the program that saved it" in line["reason"]


def test_receipts_from_a_saved_stream(tmp_path):
    updates = [{"events": [], "view": {}, "receipt": receipt_at(GAME, seq)} for seq in (3, 9)]
    stream = "".join(f"id: 3\nevent: update\ndata: {json.dumps(each)}\n\n: beat\n\n" for each in updates)
    (tmp_path / "kept").write_text(f"retry: 1000\n\n{stream}")
    status, [line] = judged(saved(tmp_path / "game", GAME), "--receipt", tmp_path / "kept")
    assert (status, line["receipts_checked"]) == (0, 2)


def test_a_saved_refusal_shows_that_an_annex_was_emptied_or_changed(tmp_path):
    refusals = [{"status": 409, "detail": "Too late.", "annex_receipt": each} for each in (REFUSAL, None)]
    kept = ("--receipt", saved(tmp_path / "kept", *refusals))
    status, [line] = judged(saved(tmp_path / "game", VOIDED), *kept)
    assert (status, line["receipts_checked"]) == (0, 1)
    for record in (GAME, with_annex(GAME, ANNEX[1:])):
        status, [line] = judged(saved(tmp_path / "game", record), *kept)
        assert (status, line["result"], line["chain"]) == (1, "unsound", "annex")
        assert 'lacks the event "action_refused"' in line["reason"]


@pytest.mark.parametrize(
    "false",
    [
        REFUSAL | {"data": REFUSAL["data"] | {"late_by_ms": None}},
        annex_receipt(Signer("22" * 32), GAME["game_id"], VOIDED["annex"]["events"][0]),
    ],
)
def test_a_false_annex_receipt_is_the_fault_and_the_record_is_not(false, tmp_path):
    status, [line] = judged(saved(tmp_path / "game", GAME), "--receipt", saved(tmp_path / "kept", false))
    assert (status, line["result"]) == (1, "bad_receipt")
