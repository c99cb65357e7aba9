"""A file that is not a sound backup gets one line, and nothing is written."""

import gzip
import hashlib
import json
import re
from collections import Counter
from typing import get_args

import pytest
from click.testing import CliRunner

from ninelives.service.backup.lines import EndLine, Line
from ninelives.service.cli.main import main
from tests.storage.samples import SETS

PACKED = (SETS[0] / "backup.ndjson.gz").read_bytes()
PLAIN = gzip.decompress(PACKED)
LINES = PLAIN.splitlines(keepends=True)
RECORD = next((SETS[0] / "archive").rglob("*.json.gz")).read_bytes()


def resealed(change):
    """Changed, and then given the trailer that docs/storage.md describes."""
    lines = [json.loads(line) for line in LINES[:-1]]
    change(lines)
    body = "".join(json.dumps(line) + "\n" for line in lines).encode()
    counts = Counter(line["type"] for line in lines[1:])
    return (
        body
        + json.dumps({"type": "end", "counts": counts, "sha256": hashlib.sha256(body).hexdigest()}).encode()
    )


def first(lines, kind):
    return next(line for line in lines if line.get("type") == kind)


def game(lines):
    return next(line["record"] for line in lines if line.get("record", {}).get("texts"))


def pretty(**options):
    return "\n".join(json.dumps(json.loads(line), indent=2, **options) for line in LINES).encode()


BAD = {
    "empty": (b"", "it is empty"),
    "text": (b"hello\n", "it is not"),
    "binary": (bytes(range(256)), "it is not"),
    "endless first line": (gzip.compress(b"0" * (33 << 20), 1), "it is not"),
    "endless line": (LINES[0] + b"0" * (2 << 20), "line 2 is over 1 MiB"),
    "blank lines": (gzip.compress(LINES[0] + b"\n" * 2**22), "blank lines in a row"),
    "pretty-printed and sorted": (pretty(sort_keys=True), "it was reformatted"),
    "a record": (RECORD, "it holds game records"),
    "zip": (b"PK\x03\x04 and so on", "Cannot restore"),
    "later": (PLAIN.replace(b"backup/1", b"backup/2"), "upgrade Nine Lives"),
    "gzip cut": (PACKED[: len(PACKED) // 2], "it is cut short"),
    "gzip end cut": (PACKED[:-1], "it is cut short"),
    "gzip flipped": (PACKED[:-8] + bytes([PACKED[-8] ^ 1]) + PACKED[-7:], "gzip data is damaged"),
    "line cut": (PLAIN[: len(PLAIN) // 2], "it is cut short: line"),
    "no trailer": (b"".join(LINES[:-1]), "the checksum, is missing"),
    "line dropped": (b"".join([*LINES[:-3], *LINES[-2:]]), "checksum or counts are wrong"),
    "line garbled": (b"".join([*LINES[:2], b"[]\n", *LINES[2:]]), "line 3 is not one that this"),
    "line torn": (b"".join([*LINES[:2], b"{\n", *LINES[2:]]), "line 3 is not JSON"),
    "nested": (
        b"".join([LINES[0], b'{"type":"game","record":' + b'{"a":' * 10**5, b"\n", LINES[1]]),
        "line 2",
    ),
    "name edited": (PLAIN.replace(b'"Ann"', b'"Eve"'), "checksum or counts are wrong"),
    "two joined": (PACKED + PACKED, "goes on after its last line"),
    "event edited": (resealed(lambda lines: game(lines)["events"][3].update(at_ms=1)), "in its log, event 4"),
    "event dropped": (resealed(lambda lines: game(lines)["events"].pop()), "does not end at its receipt"),
    "annex cut": (resealed(lambda lines: game(lines)["annex"]["events"].pop()), "its annex does not end"),
    "forged": (
        resealed(lambda lines: game(lines)["receipt"].update(signature="00" * 64)),
        "not signed by a known",
    ),
    "no key": (
        resealed(lambda lines: lines.remove(first(lines, "signing_key"))),
        "not signed by a known key",
    ),
    "no events": (resealed(lambda lines: game(lines).update(events=None)), "its log cannot be read"),
    "bad id": (resealed(lambda lines: game(lines).update(game_id="../x")), "has no game id"),
    "twice": (resealed(lambda lines: lines.append(first(lines, "game"))), "is there twice"),
    "bad role": (resealed(lambda lines: first(lines, "account").update(role="root")), "'root' - at `$.role`"),
    "bad token": (resealed(lambda lines: first(lines, "account").update(tokens=[1])), "at `$.tokens[0]`"),
    "unknown type": (
        resealed(lambda lines: lines.append({"type": "\x1b[2J"})),
        "not one that this release knows",
    ),
}
SOUND = {
    "as written": PACKED,
    "unpacked": PLAIN,
    "through Notepad": b"\xef\xbb\xbf" + PLAIN.replace(b"\n", b"\r\n") + b"\r\n",
    "through PowerShell": PLAIN.decode().encode("utf-16"),
    "pretty-printed": pretty(),
    "as one array": b"[" + b",".join(LINES) + b"]",
    "written by another program": resealed(lambda lines: None),
}


def run(tmp_path, *arguments):
    arguments = ["restore", "--data-dir", tmp_path / "data", *arguments]
    result = CliRunner().invoke(
        main, list(map(str, arguments)), env={"REDIS_URL": None}, catch_exceptions=False
    )
    assert not (tmp_path / "data").exists()
    assert result.output.count("\n") == 1 and result.output[:-1].isprintable()
    return result


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr("ninelives.service.backup.file.MAX_LINE_BYTES", 1 << 20)
    content, words = BAD[name]
    (tmp_path / "file").write_bytes(content)
    result = run(tmp_path, tmp_path / "file")
    assert result.exit_code == 1 and words in result.output


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_file_passes_the_check(name, tmp_path):
    (tmp_path / "file").write_bytes(SOUND[name])
    result = run(tmp_path, "--check", tmp_path / "file")
    assert result.exit_code == 0 and "It holds 5 games, 7 accounts, 1 webhook." in result.output


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    assert "No such file" in run(tmp_path, tmp_path / "nothing").output
    assert "Is a directory" in run(tmp_path, tmp_path).output


def test_the_storage_page_lists_every_field_of_every_line(request):
    page = (request.config.rootpath / "docs/storage.md").read_text().partition("## The backup's format")[2]
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*) \|$", page, re.MULTILINE))
    for line in get_args(Line | EndLine):
        row = rows[line.__struct_config__.tag]
        assert [name for name in line.__struct_fields__ if f"`{name}`" not in row] == []
