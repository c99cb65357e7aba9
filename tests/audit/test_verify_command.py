import json
import subprocess
import sys

import pytest
from rich.console import Console

from ninelives.events.signing import Signer
from ninelives.service.audit.terminal import printable
from ninelives.service.cli.verify import verify
from tests.audit.records import forged, history, honest, receipt_at, run, saved, with_annex
from tests.support.pure_games import SIGNER, record_from

STRANGER = Signer("22" * 32)
KEY = ("--public-key", SIGNER.public_key)
NASTY = "\x1b[2J\x9b\r\n\x7f\u202e\u2066\u2028[red]x[/]"


@pytest.fixture
def game(tmp_path):
    return saved(tmp_path / "game.json", with_annex(honest()))


def test_a_sound_game_is_told_with_what_rests_on_the_servers_word(game):
    result = run(verify, game, *KEY)
    assert result.exit_code == 0
    assert result.output == (
        f"{game}: game 3a5e4842fab428f7e282: sound. 218 events, won by seat 1; "
        f"signed by the key {SIGNER.key_id}; no seat sealed a seed, so a fair deal is the operator's word; "
        "on the server's word: "
        "a prompt extended after an outage at event 123, the result VOIDED by a ruling. "
        "No move is signed, so who made each is the server's word.\n"
    )


def test_the_keys_that_a_record_brings_are_used_and_named_in_full(game, tmp_path):
    forgery = saved(tmp_path / "forgery", record_from(*history(1), STRANGER))
    result = run(verify, game, forgery)
    assert result.exit_code == 0 and "Those 2 keys came with the files" in result.output
    assert SIGNER.public_key in result.output and STRANGER.public_key in result.output
    assert run(verify, forgery, *KEY).exit_code == 1


@pytest.mark.parametrize(
    "chain", [lambda record: record, lambda record: record["annex"]], ids=["log", "annex"]
)
@pytest.mark.parametrize(
    ("public_keys", "expected"),
    [
        ([SIGNER.public_key], (1, "unsound", True)),
        ([STRANGER.public_key], (2, "not_proved", False)),
        ([7, "abc"], (2, "not_proved", False)),
        (None, (2, "not_proved", False)),
    ],
)
def test_a_signature_of_zeros_is_never_sound(chain, public_keys, expected, game, tmp_path):
    record = with_annex(honest()) | {"public_keys": public_keys}
    chain(record)["receipt"]["signature"] = "0" * 128
    # Nor is it a harmless copy of a sound record.
    result = run(verify, game, saved(tmp_path / "zeros", record), "--json")
    line = json.loads(result.output.splitlines()[-1])
    assert (result.exit_code, line["result"], line["signer_checked"], line["sound"]) == (*expected, False)


def test_a_forger_with_a_key_of_their_own_cannot_put_the_blame_on_a_kept_receipt(tmp_path):
    kept = ("--receipt", saved(tmp_path / "kept", receipt_at(honest(), 9)))
    game_id, timed = history(0)
    rewritten = record_from(game_id, [(at_ms + 1, event) for at_ms, event in timed], STRANGER)
    assert "UNSOUND" in run(verify, saved(tmp_path / "game", rewritten), *kept).output
    result = run(verify, saved(tmp_path / "game", record_from(game_id, timed, STRANGER)), *kept)
    assert result.exit_code == 2 and "not proved" in result.output


@pytest.mark.parametrize("option", ["--public-key", "--signing-keys", "--keys"])
def test_keys_from_a_saved_reply_get_their_ids_worked_out(option, game, tmp_path):
    wrong = {"key_id": SIGNER.key_id, "public_key": STRANGER.public_key}
    right = {"key_id": "anything", "public_key": SIGNER.public_key}
    assert run(verify, game, option, saved(tmp_path / "keys", {"keys": [right, wrong]})).exit_code == 0
    assert run(verify, game, option, saved(tmp_path / "keys", {"keys": [wrong]})).exit_code == 1


def test_several_keys_in_either_case(game):
    keys = ("--public-key", SIGNER.public_key.upper(), "--public-key", STRANGER.public_key)
    assert run(verify, game, *keys).exit_code == 0


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("--keys", {"keys": []}, "no public key"),
        ("--keys", {"keys": [{"public_key": "abc"}]}, "not 64 hex digits"),
        ("--keys", {"name": "Lina"}, "not a reply from /v1/signing-keys"),
        ("--receipt", {"receipt": None}, "no receipt"),
        ("--receipt", {"receipt": {"seq": 1}}, "missing required field `kind`"),
        ("--receipt", {"name": "Lina"}, "not a receipt or an Update"),
    ],
)
def test_unusable_keys_or_receipts_stop_it_before_any_verdict(option, content, cause, game, tmp_path):
    result = run(verify, game, option, saved(tmp_path / "other", content))
    [line] = result.output.splitlines()
    assert result.exit_code == 2
    assert cause in line


@pytest.mark.parametrize("key", ["", SIGNER.public_key[:-1], "a" * 5_000])
def test_a_mistyped_key(key, game):
    result = run(verify, game, "--public-key", key)
    assert result.exit_code == 2
    assert "neither a public key of 64 hex digits nor the name of a file" in result.output


def test_receipts_in_every_form(game, tmp_path):
    record = with_annex(honest())
    a, b, c = (receipt_at(record, seq) for seq in (3, 20, 40))
    files = [[a], [[a, b]], [b, c], [{"events": [], "view": {}, "receipt": c}], [record["annex"]["receipt"]]]
    options = [
        word for n, values in enumerate(files) for word in ("--receipt", saved(tmp_path / str(n), *values))
    ]
    result = run(verify, game, *KEY, *options)
    assert result.exit_code == 0
    assert "agrees with 7 kept receipts" in result.output


def test_a_receipt_is_held_against_its_own_game_of_an_export(tmp_path):
    export = saved(tmp_path / "export", honest(1), honest(0))
    kept = saved(tmp_path / "kept", receipt_at(forged(0, 1, lobby_idle_ms=9), 1))
    result = run(verify, export, *KEY, "--receipt", kept, "--json")
    lines = [json.loads(line) for line in result.output.splitlines()]
    assert result.exit_code == 1
    assert [(each["result"], each["line"], each["seq"]) for each in lines] == [
        ("sound", 1, None),
        ("unsound", 2, 1),
    ]


def test_a_receipt_for_no_given_game_does_not_pass(game, tmp_path):
    result = run(verify, game, *KEY, "--receipt", saved(tmp_path / "kept", honest(1)["receipt"]))
    assert result.exit_code == 2
    assert f"game {honest(1)['game_id']}: 1 kept receipt left unchecked" in result.output


def test_a_badly_signed_receipt_is_named_as_the_fault(game, tmp_path):
    kept = saved(tmp_path / "kept", receipt_at(honest(), 9) | {"hash": "0" * 64})
    result = run(verify, game, *KEY, "--receipt", kept)
    assert result.exit_code == 1
    assert "BAD RECEIPT" in result.output
    assert "No fault was found in the record" in result.output


def test_unsound_outranks_unchecked_which_outranks_sound(game, tmp_path):
    unsound = saved(tmp_path / "unsound", honest() | {"server_seed": "ab" * 32})
    later = saved(tmp_path / "later", honest() | {"format": "ninelives-record/2"})
    assert run(verify, later, game).exit_code == 2
    result = run(verify, tmp_path / "none", unsound, later, game)
    assert result.exit_code == 1
    assert "UNSOUND at event 1: " in result.output
    assert "In all: 1 sound, 1 unsound, 1 of an unknown version, 1 unreadable." in result.output


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_text_from_files_cannot_drive_the_terminal(options, tmp_path):
    record = record_from("\x1b]0;title\x07\x7f", history(0)[1])
    path = saved(tmp_path / "\x1b[2J\u202e", record, {"status": 500, "code": NASTY, "detail": NASTY})
    lines = run(verify, path, *options).output.removesuffix("\n").split("\n")
    assert len(lines) == (2 if options else 3)
    assert all(line.isprintable() for line in lines)


def test_printable_keeps_words_and_disarms_the_rest():
    assert printable("Zoë 猫 🐱 [1, 2]") == "Zoë 猫 🐱 [1, 2]"
    shown = Console().render_str(printable(NASTY + "\ud800"), highlight=False)
    assert shown.plain == r"\x1b[2J\x9b\r\n\x7f\u202e\u2066\u2028[red]x[/]\ud800"
    assert not shown.spans


def test_the_offline_commands_load_neither_redis_nor_flask():
    code = "import sys, ninelives.service.cli.replay; print({'redis', 'flask', 'rq'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
